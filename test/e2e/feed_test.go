package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"cairn/model"
	h "cairn/test/harness"
)

// follow reads the feed to its present end, and moves the cursor there.
func follow(api *h.API, cursor *string) (items []model.Item) {
	for {
		step := h.Decode[model.FeedPage](api.Get("/v1/feed?limit=333&after="+*cursor), 200)
		items = append(items, step.Data...)
		*cursor = step.Next
		if len(step.Data) == 0 {
			return items
		}
	}
}

func TestTheFeedMissesNothingWhateverCommitsAtTheSameTime(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	apis := []*h.API{c.API(), c.API()}
	api := apis[0]
	// This item gets the earliest time of ending, but its transaction commits last.
	late := api.Submit("", "5")
	holder := h.Must(pgx.Connect(t.Context(), c.DatabaseURL))(t)
	defer holder.Close(t.Context())
	const cancelAll = `BEGIN;
		UPDATE slices SET state = 'cancelled', lease_generation = lease_generation + 1, changed_at = now()`
	h.Must(holder.Exec(t.Context(), cancelAll))(t)
	c.Worker()
	c.Worker()

	const writers, rounds, n = 4, 3, 700
	var writing sync.WaitGroup
	for w := range uint64(writers) {
		writing.Go(func() {
			for round := range uint64(rounds) {
				h.Must(apis[w%2].Try("POST", "/v1/batches", strings.NewReader(h.Boards(n-1, 4, w+round)+broken)))(t)
				h.Must(api.Try("POST", "/v1/jobs", strings.NewReader(fmt.Sprint(100+10*w+round))))(t)
			}
		})
	}
	seen, cursor := map[string]int{}, ""
	see := func() {
		for _, item := range follow(api, &cursor) {
			seen[fmt.Sprint(item.Batch, " ", item.Index)]++
		}
	}
	h.Eventually(t, "the writers' items are seen", func() bool {
		see()
		return len(seen) >= writers*rounds*n
	})
	writing.Wait()
	h.Must(holder.Exec(t.Context(), `COMMIT`))(t)
	see()
	h.Equal(t, "items seen, and the late one", []int{len(seen), seen[late.ID+" 0"]}, []int{writers*rounds*n + 1, 1})
	for item, times := range seen {
		h.Equal(t, "times that "+item+" was seen", times, 1)
	}
}

func TestAFeedsCursorSurvivesRetriesPruningAndARestore(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	api.Submit("", "x")
	cursor := "now"
	h.Equal(t, "from now", len(follow(api, &cursor)), 0)
	batch := api.Submit("?label=a", "5\n6\n")
	api.Post("/v1/batches/"+batch.ID+"/cancel", "").Expect(200)
	h.Equal(t, "cancelled", states(follow(api, &cursor)), []model.State{model.Cancelled, model.Cancelled})

	awaitReply := api.Begin("GET", "/v1/feed?label=a&wait=60s&after="+cursor, nil)
	api.Submit("?label=b", "y")
	api.Post("/v1/batches/"+batch.ID+"/retry", "").Expect(200)
	worker := c.Worker()
	h.Equal(t, "retried",
		states(h.Decode[model.FeedPage](awaitReply(), 200).Data), []model.State{model.Solved, model.Solved})
	h.Equal(t, "with any label", states(follow(api, &cursor)), []model.State{model.Invalid, model.Solved, model.Solved})

	c.Cairn("prune", "--older-than", "0s").Expect(t, 0)
	worker.Stop(syscall.SIGTERM)
	api.Submit("", "7")
	twin := h.New(t)
	dumpAndRestore(t, c, twin)
	api.Submit("", "z")
	ahead := cursor
	h.Equal(t, "in the original, after the dump", len(follow(api, &ahead)), 1)
	twin.Worker()
	after := twin.API()
	for _, from := range []string{cursor, ahead} {
		h.Contains(t, after.Get("/v1/feed?wait=60s&after="+from).Body, hashOf("7\n"))
	}
	api.Get("/v1/feed?after=yesterday").Refused(422, model.InvalidParameter)
}

func TestAListRefusesTheCursorOfAnother(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	api.Finish(api.Submit("", "5\n6\n"))
	lists := []string{"/v1/results?limit=1&cursor=", "/v1/items?limit=1&cursor=", "/v1/feed?limit=1&after="}
	for _, giver := range lists {
		cursor := *h.Decode[model.Page[any]](api.Get(giver), 200).Next
		for _, taker := range lists {
			if taker == giver {
				h.Equal(t, taker, len(h.Decode[model.Page[any]](api.Get(taker+cursor), 200).Data), 1)
			} else {
				api.Get(taker+cursor).Refused(422, model.InvalidParameter)
			}
		}
	}
	h.Equal(t, "advice to go on from a refused cursor",
		strings.Contains(api.Cairn("feed", "--after", "zz").Expect(t, 2).Stderr, "go on"), false)
}

func TestAFollowersHeadingsStandOverItsFirstRows(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	follower := h.Start(t, api.Command("feed", "--follow", "--label", "late"))
	api.Finish(api.Submit("", "5\n")) // meanwhile it finds nothing
	follower.Await(api.Submit("?label=late", "6\n").ID)
	headings, row, _ := strings.Cut(follower.Log(), "\n")
	h.Equal(t, "the column of names", strings.Index(headings, "NAME"), strings.Index(row, "#1"))
}

func TestFollowersOnTheCommandLineAndInTheManual(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	first := api.Finish(api.Submit("", "5\n"))
	out := api.Cairn("feed").Expect(t, 0)
	h.Contains(t, out.Stdout, first.ID, "SK")
	advice := strings.Fields(out.Stderr)
	cursor := advice[len(advice)-1]
	follower := h.Start(t, api.Command("feed", "--follow", "--format", "ndjson", "--after", cursor))
	script := exec.CommandContext(t.Context(), "sh", "-c", manualBlock(t, "history.md", "/v1/feed"))
	script.Dir = t.TempDir()
	script.Env = append(script.Environ(), "CAIRN_URL="+api.URL)
	manual := h.Start(t, script)

	second := api.Submit("", "6\n")
	follower.Await(second.ID)
	manual.Await(first.ID + `(?s:.*)` + second.ID)
	h.Equal(t, "exit status", follower.Stop(syscall.SIGINT), 0)
	h.Equal(t, "the first is repeated", strings.Contains(follower.Log(), first.ID), false)
	h.Contains(t, follower.Log(), "cairn feed --after ")
	manual.Signal(syscall.SIGKILL)
	api.Kill() // which ends the script's last request
}
