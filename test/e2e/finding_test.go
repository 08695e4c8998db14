package e2e

import (
	"fmt"
	"strings"
	"testing"

	"cairn/client"
	"cairn/model"
	h "cairn/test/harness"
)

func TestTheLargestGroupsComeFirstOnRequest(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	const games = "1 moves=1\n1 moves=2\n2 moves=2\n1 moves=9\n2 moves=9\n1..5 moves=9\n1 moves=3\n2 moves=3\n"
	batch := api.Finish(api.Submit("", games))
	for query, want := range map[string]string{
		"group_by=moves&top=2":                   "9:3 2:2",
		"group_by=moves&top=9&limit=1":           "9:3 2:2 3:2 1:1",
		"group_by=moves&top=1&batch=" + batch.ID: "9:3",
		"group_by=game&top=1":                    "stones:7",
	} {
		stats := h.Decode[model.Stats](api.Get("/v1/stats?"+query), 200)
		var groups []string
		for _, group := range stats.Groups {
			groups = append(groups, fmt.Sprint(group.Key, ":", group.Results))
		}
		h.Equal(t, query, strings.Join(groups, " "), want)
		h.Equal(t, "the total of "+query, stats.Results, 8)
		h.Equal(t, "the cursor of "+query, stats.Next, nil)
	}
	api.Get("/v1/stats?top=2").Refused(422, model.InvalidParameter)
	api.Get("/v1/stats?top=2&group_by=game&cursor=YQ").Refused(422, model.InvalidParameter)

	rows := strings.Fields(api.Cairn("stats", "--by", "moves", "--top", "1", "--format", "csv").Expect(t, 0).Stdout)
	h.Equal(t, "a heading and a row", len(rows), 2)
	h.Equal(t, "the largest group", rows[1][:4], "9,3,")
	h.Contains(t, api.Cairn("stats", "--top", "1").Expect(t, 2).Stderr, "--top needs --by")
	table := strings.Join(strings.Fields(api.Cairn("stats").Expect(t, 0).Stdout), " ")
	h.Contains(t, table, "none 1 12.5%")
}

func TestOneBatchIsSearchedByName(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	const games = `{"name":"a/Duel.in","stones":1} {"name":"other","stones":2} {"name":"duel.in","stones":-1}`
	api.Submit("", games)
	batch := api.Finish(api.Submit("", games))
	api.Submit("", games)
	service := client.New(api.URL, "")
	for filter, want := range map[client.ItemFilter][]int64{
		{Name: "duel.in"}:                  {0, 2},
		{Name: "du*", From: 1}:             {2},
		{Name: "du*", State: model.Solved}: {0},
		{Name: "duel"}:                     nil,
	} {
		var indexes []int64
		for item, err := range service.Items(t.Context(), batch.ID, filter) {
			h.Check(t, err)
			h.Equal(t, "the item's batch", item.Batch, "")
			indexes = append(indexes, item.Index)
		}
		h.Equal(t, filter.Encode(), indexes, want)
	}
	path := "/v1/batches/" + batch.ID + "/items?name=duel.in&limit=1"
	first := h.Decode[model.Page[model.Item]](api.Get(path), 200)
	second := h.Decode[model.Page[model.Item]](api.Get(path+"&cursor="+*first.Next), 200)
	h.Equal(t, "the second page", second.Data[0].Index, 2)
	h.Equal(
		t,
		"the answer",
		api.Cairn("items", batch.ID, "--name", "other", "--format", "text").Expect(t, 0).Stdout,
		"CY\n",
	)
}

func TestAKeyLearnsItsNameAndRole(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	key := c.NewKey("grader", "submit")
	guarded := c.GuardedAPI()
	guarded.Get("/v1/key").Refused(401, model.Unauthorized)
	h.Contains(t, guarded.As(key).Get("/v1/key").Body, `{"name":"grader","role":"submit"}`)
	h.Equal(t, "whoami", guarded.As(key).Cairn("whoami").Expect(t, 0).Stdout, "key       grader\nrole      submit\n")
	keyless := c.API().Cairn("whoami", "--format", "ndjson").Expect(t, 0).Stdout
	h.Equal(t, "without keys", keyless, `{"name":null,"role":"admin"}`+"\n")
}

func TestShowExplainsTheSumOfMisereNim(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	for heaps, want := range map[string][]string{
		"1,1": {"winners   1", "nim sum   0", "the usual rule is reversed"},
		"2,2": {"winners   2", "nim sum   0", "the usual rule holds"},
	} {
		job := h.Decode[model.Job](api.Post("/v1/jobs?wait=60s", "heaps="+heaps+" moves=any misere"), 200)
		h.Contains(t, api.Cairn("show", job.Hash).Expect(t, 0).Stdout, want...)
	}
}
