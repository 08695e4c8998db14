package e2e

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

func TestNoOutputCarriesAFormulaOrAnEscapeCode(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	const name = "x;=1+1\x1b[2J\u009b\u202e"
	batch := api.Submit(
		"?name=x%3B%3D1%2B1%1B%5B2J%C2%9B%E2%80%AE",
		`{"stones":5,"name":"x;=1+1\u001b[2J\u009b\u202e"}`,
	)
	items := "/v1/batches/" + batch.ID + "/items"
	printed := func(args ...string) string { return api.Cairn(args...).Expect(t, 0).Stdout }

	for _, csv := range []string{
		api.Get(items + "?format=csv").Body,
		printed("items", batch.ID, "--format", "csv"),
		printed("batches", "--format", "csv"),
	} {
		h.Contains(t, csv, `,x;'=1+1\x1b[2J\u009b\u202e,`)
	}
	lines := printed("items", batch.ID, "--format", "ndjson")
	for _, json := range []string{
		lines, api.Get(items).Body, api.Get(items + "?format=ndjson").Body, api.Get("/v1/batches/" + batch.ID).Body,
	} {
		h.Contains(t, json, `"name":"x;=1+1\u001b[2J\u009b\u202e"`)
	}
	h.Equal(t, "the name in JSON", model.Text(h.Lines[model.Item](t, lines)[0].Name), name)
}

func TestATimeInATableFindsItsRowInAnyZone(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	api.Verify(api.Submit("", board), []string{"6 3"})
	// At any hour, the date in one of these is not that of UTC.
	for _, zone := range []string{"Etc/GMT-14", "Etc/GMT+12"} {
		table := func(args ...string) string {
			cmd := api.Command(args...)
			cmd.Env = append(cmd.Env, "TZ="+zone)
			return h.Run(t, cmd).Expect(t, 0).Stdout
		}
		for _, list := range []string{"results", "batches"} {
			all := table(list)
			shown := regexp.MustCompile(`[\d-]{10} [\d:]{8} UTC`).FindString(all)
			moment := h.Must(time.Parse(time.DateTime+" MST", shown))(t)
			day, _, _ := strings.Cut(shown, " ")
			nextDay := moment.AddDate(0, 0, 1).Format(time.DateOnly)
			nextSecond := moment.Add(time.Second).Format(time.DateTime)
			h.Equal(t, list+" of its day", table(list, "--since", day, "--until", nextDay), all)
			h.Equal(t, list+" of its second", table(list, "--since", shown, "--until", nextSecond), all)
			h.Equal(t, list+" before it", strings.Contains(table(list, "--until", shown), shown), false)
		}
		h.Contains(t, table("stats", "--by", "day"), "DAY (UTC)")
	}
}
