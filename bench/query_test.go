package bench

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

// The queries are asked of testdata/history.sql. MIDDLE is a time in the middle of the history, at no round moment,
// and AFTER is at three quarters of it. NEWEST is the last batch, and RECENT a cursor near the end of the feed.

// quickQueries should each take at most 20 times as long as the newest page.
var quickQueries = strings.Fields(`
	results
	jobs/HASH
	results?until=MIDDLE
	results?winner=3&tie=false
	results?tie=true
	results?min_cells=300
	results?game=stones
	results?players=2
	results?players=1
	results?moves=2,1001
	results?batch=NEWEST
	results?batch=batch1
	items
	items?name=case77.in
	items?name=tests/set3/sample.in
	items?name=sample.in
	items?name=left/two.in
	items?name=many.in
	items?name=many.in%2377777
	items?name=absent
	batches
	batches?name=run77
	batches?name=nightly
	feed
	feed?after=RECENT
	feed?after=RECENT&label=spread
	stats
	stats?winner=2
	stats?since=2026-01-02
	stats?group_by=day
	stats?group_by=players&until=2026-01-02
	stats?group_by=game&tie=true
	batches/batch1/stats`)

// otherQueries may read every run.
var otherQueries = strings.Fields(`
	results?misere=true
	results?min_cells=1000
	results?min_cells=101&max_cells=103
	results?players=2&winner=9
	results?label=old&misere=true
	results?label=spread
	stats?moves=2,1001
	stats?since=MIDDLE
	stats?min_cells=200
	stats?group_by=moves
	stats?group_by=moves&misere=true
	stats?batch=NEWEST
	stats?label=old
	items?hash=HASH
	items?name=tests/set3/*
	items?name=case1*
	items?name=case*
	items?name=sample.in&label=old
	items?name=sample.in&state=invalid
	items?state=failed
	items?until=AFTER
	batches?name=contest/run*
	batches?state=running
	batches?until=MIDDLE
	feed?label=absent`)

// upgradedHistory makes a history in schema 3, and upgrades it.
func upgradedHistory(b *testing.B, size int) *h.API {
	row := newTable(b, fmt.Sprintf("Upgrade of %d results", size), "time\tdatabase before\tat most\tafter")
	c := h.NewIsolated(b)
	h.MigrateTo(b, c.DatabaseURL, 3)
	history := string(h.Must(os.ReadFile("testdata/history.sql"))(b))
	h.Exec(b, c.DatabaseURL, strings.ReplaceAll(history, "SIZE", strconv.Itoa(size)))
	h.Exec(b, c.DatabaseURL, `VACUUM ANALYZE`)
	before := databaseBytes(c)
	most := before
	took := timed(func() {
		migration := h.Start(b, c.Command("cairn", "migrate"))
		for ; !migration.Ended(); time.Sleep(500 * time.Millisecond) {
			most = max(most, databaseBytes(c))
		}
		h.Equal(b, migration.Log(), migration.State().ExitCode(), 0)
	})
	row("%.0f s\t%s\t%s\t%s", took.Seconds(), mib(before), mib(most), mib(databaseBytes(c)))

	h.Exec(b, c.DatabaseURL, `UPDATE batches SET labels = '{old}' WHERE id = 1`)
	h.Exec(b, c.DatabaseURL, `UPDATE batches SET labels = '{spread}' WHERE id > 100 AND id % 50 = 0`)
	api := c.API()
	h.Equal(b, "results", h.Decode[model.Stats](api.Get("/v1/stats"), 200).Results, int64(size))
	api.Get("/v1/feed?after=now").Expect(200)
	h.Exec(b, c.DatabaseURL, `CHECKPOINT`)
	return api
}

func BenchmarkQuery(b *testing.B) {
	for _, size := range []int{1e6, 1e7} {
		b.Run(fmt.Sprint(size/1e6, "M"), func(b *testing.B) {
			api := upgradedHistory(b, size)
			words := placeholders(api.Cluster, size)
			for _, list := range []struct {
				title   string
				queries []string
			}{{"Queries that should be quick", quickQueries}, {"Queries that may read every run", otherQueries}} {
				row := newTable(b, fmt.Sprintf("%s, over HTTP, at %d results", list.title, size),
					"query\tmedian\ttimes the newest page")
				for _, query := range list.queries {
					took, newestPage := besideTheNewestPage(api, "/v1/"+words.Replace(query))
					row("%s\t%s\t%.1f", query, ms(took), took.Seconds()/newestPage.Seconds())
				}
			}
		})
	}
}

// besideTheNewestPage returns the median times of a query and of the newest page.
// They take turns, so that the machine's drift is not in their ratio.
func besideTheNewestPage(api *h.API, path string) (query, newestPage time.Duration) {
	var times, newest []time.Duration
	for start := time.Now(); len(times) < 3 || len(times) < 51 && time.Since(start) < time.Second; {
		times = append(times, timed(func() { api.Get(path).Expect(200) }))
		newest = append(newest, timed(func() { api.Get("/v1/results").Expect(200) }))
	}
	return middle(times), middle(newest)
}

func placeholders(c *h.Cluster, size int) *strings.Replacer {
	after := func(results int) string {
		start := time.Date(2026, 1, 1, 23, 59, 50, 0, time.UTC)
		return start.Add(time.Duration(results) * 30 * time.Microsecond).Format(time.RFC3339Nano)
	}
	recent := c.Count(`SELECT feed_number FROM slices WHERE feed_number > 0 ORDER BY 1 DESC OFFSET 200 LIMIT 1`)
	return strings.NewReplacer(
		"MIDDLE", after(size/2+41_152), "AFTER", after(size/4*3),
		"HASH", fmt.Sprintf("%x", sha256.Sum256(binary.BigEndian.AppendUint64(nil, 77))),
		"NEWEST", fmt.Sprint("batch", c.Count(`SELECT max(id) FROM batches`)),
		"RECENT", strconv.FormatInt(recent, 36)+".0",
	)
}
