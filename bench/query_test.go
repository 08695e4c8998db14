package bench

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"testing"
	"time"

	"cairn/internal/model"
	h "cairn/test/harness"
)

func BenchmarkQuery(b *testing.B) {
	row := newTable(b, "Queries over HTTP, median", "query\t100,000 results\t1,000,000\tratio")
	api, _ := isolated(b)
	small, _ := ingest(b, api, h.Boards(1000, side, 1))
	ingest(b, api, "5\n6 moves=1,3,4 misere\n")
	large, _ := ingest(b, api, h.Boards(99_000, side, 2))
	deep := h.Decode[model.Page[model.Job]](api.Get("/v1/results?limit=1000&batch="+small.ID), 200).Data[500].SolvedAt
	cursor := h.Decode[model.Page[model.Job]](api.Get("/v1/results?until="+url.QueryEscape(deep.Add(time.Microsecond).Format(time.RFC3339Nano))), 200).Next
	newest := large
	queries := func() [][2]string {
		return [][2]string{
			{"by hash", fmt.Sprintf("/v1/jobs/%x", sha256.Sum256([]byte(h.Boards(1, side, 1))))},
			{"newest page", "/v1/results"},
			{"a page among the oldest", "/v1/results?cursor=" + *cursor},
			{"a page of a batch of 1,000", "/v1/results?batch=" + small.ID},
			{"a page of a batch of 99,000", "/v1/results?batch=" + large.ID},
			{"a page of its items", "/v1/batches/" + large.ID + "/items?from=50000"},
			{"a common filter", "/v1/results?winner=3&tie=false"},
			{"a filter that only the oldest match", "/v1/results?moves=1,3,4&misere=true"},
			{"the same, in the newest batch", "/v1/results?game=stones&batch=" + newest.ID},
			{"stats", "/v1/stats"},
			{"stats of the newest batch", "/v1/stats?batch=" + newest.ID},
		}
	}
	measureAll := func() (times []time.Duration) {
		for i, query := range queries() {
			runs := 201 // the quick ones are noisy
			if i >= 7 {
				runs = 9
			}
			times = append(times, median(runs, func() { api.Get(query[1]).Expect(200) }))
		}
		return times
	}
	before := measureAll()
	newest, _ = ingest(b, api, h.Boards(900_000, side, 3))
	for i, after := range measureAll() {
		row("%s\t%s\t%s\t%.1f", queries()[i][0], ms(before[i]), ms(after), after.Seconds()/before[i].Seconds())
	}
}
