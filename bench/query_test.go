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

	"cairn/internal/model"
	h "cairn/test/harness"
)

// historyQueries are asked of testdata/history.sql.
// MIDDLE is a time in the middle of the history, at no round moment, and AFTER is at three quarters of it. From LATE to END there are 1,200 rules,
// which are sought among the sums, and from LAST to END 800, which are all fetched.
var historyQueries = strings.Fields(`
	results
	jobs/HASH
	results?until=MIDDLE
	results?winner=3&tie=false
	results?tie=true
	results?misere=true
	results?min_cells=1000
	results?players=2&winner=9
	results?players=1&until=MIDDLE
	results?moves=2,1001
	results?game=stones&tie=true
	results?batch=batch1
	results?label=old&misere=true
	stats
	stats?winner=2
	stats?min_cells=200
	stats?moves=2,1001
	stats?since=MIDDLE
	stats?min_cells=200&since=MIDDLE
	stats?group_by=day
	stats?group_by=players&until=MIDDLE
	stats?group_by=game&tie=true
	stats?group_by=moves
	stats?group_by=moves&misere=true
	stats?group_by=moves&winner=1
	stats?group_by=moves&since=MIDDLE
	stats?group_by=moves&since=MIDDLE&until=AFTER
	stats?group_by=moves&misere=true&since=MIDDLE
	stats?group_by=moves&since=LATE&until=END
	stats?group_by=moves&since=LAST&until=END
	stats?group_by=moves&until=MIDDLE
	stats?label=old
	batches/batch1/stats
	items
	items?name=case77.in
	items?name=tests/set3/*
	items?name=case*
	items?name=tests/set19*
	items?name=tests/set1*
	items?name=tests/set3/c*
	items?name=tests/set3/sample.in
	items?name=tests/set1/case1*
	items?name=sample.in
	items?name=sam*
	items?name=sample.in&until=MIDDLE
	items?name=sample.in&label=old
	items?name=sample.in&until=AFTER
	items?name=sample.in&label=spread
	items?name=case1*&since=MIDDLE&until=AFTER
	items?name=left/two.in
	items?name=left/t*
	items?name=many.in
	items?name=many.in%2377777
	items?name=case1*
	items?name=absent
	items?hash=HASH
	items?hash=HASH&until=MIDDLE
	items?state=failed
	items?until=AFTER
	items?until=2026-01-01T23:59:51Z
	batches
	batches?name=run77
	batches?name=nightly
	batches?name=contest/run*
	batches?state=running
	batches?state=cancelled
	batches?until=MIDDLE
	batches?until=AFTER
	feed
	feed?label=old`)

// oneRuleQueries are asked once testdata/one_rule.sql has been added.
var oneRuleQueries = strings.Fields(`
	results?moves=1,3&until=MIDDLE
	stats?moves=1,3
	stats?moves=1,3&since=MIDDLE
	stats?group_by=moves&until=MIDDLE`)

// longQueries are asked once testdata/long_history.sql has been added too.
var longQueries = strings.Fields(`
	results?winner=9&until=2026-01-01
	results?tie=true&until=2025-11-03T11:22:33Z
	results?min_cells=9900
	results?min_cells=5000&max_cells=5010
	results?max_cells=3&players=9
	stats?tie=false
	stats?min_cells=500
	stats?min_cells=500&since=2025-03-03T11:22:33Z
	stats?min_cells=500&max_cells=900&since=2025-03-03T11:22:33Z
	stats?group_by=day&tie=false
	stats?group_by=day&min_cells=500`)

// lateQueries are asked once testdata/late_work.sql has been added too.
var lateQueries = strings.Fields(`
	items?name=sample.in
	items?name=late199999.in
	items?name=late19*
	items?name=late*
	stats?group_by=moves&since=2026-02-01&until=2026-02-02
	stats?group_by=moves&since=2026-02-02&until=2026-02-03
	stats?group_by=moves&game=heaps`)

// pairQueries are asked before that, once testdata/given_up.sql has been added.
var pairQueries = strings.Fields(`
	items?state=cancelled
	items?name=sample.in&state=cancelled
	items?name=case77.in&state=cancelled
	items?name=case77.in&hash=HASH
	items?name=case*&hash=HASH
	items?name=sample.in&hash=HASH
	items?hash=HASH&state=cancelled
	items?name=sample.in&state=invalid
	items?name=one.in&state=solved&since=AFTER
	items?name=case*&state=invalid
	items?name=one.in&state=invalid
	items?hash=HASH&state=invalid
	items?hash=HASH&state=solved
	items?name=case*&hash=HASH&state=solved
	items?state=solved&until=AFTER
	batches?state=done&until=AFTER
	batches?name=nightly&state=done
	batches?name=run77&state=cancelled
	batches?name=contest/run*&state=cancelled`)

// popularQueries are asked last, once testdata/popular_rules.sql has been added.
var popularQueries = strings.Fields(`
	results?moves=1,100,107&until=2025-11-03T11:22:33Z
	stats?moves=1,100,107&since=2025-03-03T11:22:33Z
	stats?moves=1,100,107&group_by=day
	stats?group_by=moves&misere=false
	stats?group_by=moves&since=2025-03-03T11:22:33Z&until=2025-11-03T11:22:33Z`)

func runScript(c *h.Cluster, file string, size int) {
	h.Exec(c.DatabaseURL, strings.ReplaceAll(string(h.Must(os.ReadFile("testdata/"+file))), "SIZE", strconv.Itoa(size)))
}

// migrate runs that command, which also sees to the shelves, and does something else once a second meanwhile.
func migrate(b *testing.B, c *h.Cluster, meanwhile func()) {
	migration := h.Start(b, c.Command("cairn", "migrate"))
	for ; !migration.Ended(); time.Sleep(time.Second) {
		meanwhile()
	}
	h.Equal(b, migration.Log(), migration.State().ExitCode(), 0)
}

// upgradedHistory makes a history in the released schema, and upgrades it while the released programs take work.
func upgradedHistory(b *testing.B, size int, row func(string, ...any)) *h.API {
	c := h.NewIsolated(b)
	released := c.Released()
	released.Cairn("migrate").Expect(b, 0)
	runScript(c, "history.sql", size)
	old, worker := released.API(), released.Worker()
	var slowest time.Duration
	var heap int
	took := timed(func() {
		migrate(b, c, func() {
			heap++
			slowest = max(slowest, timed(func() { old.Submit("?wait=60s", strconv.Itoa(heap)) }))
		})
	})
	old.Kill()
	worker.Kill()
	row("%d\t%.0f s\t%s", size, took.Seconds(), ms(slowest))
	h.Exec(c.DatabaseURL, `UPDATE batches SET labels = '{old}' WHERE id = 1`)
	h.Exec(c.DatabaseURL, `UPDATE batches SET labels = '{spread}' WHERE id > 100 AND id % $1 = 0`, size/25_000)
	h.Exec(c.DatabaseURL, `CHECKPOINT`)
	api := c.API()
	h.Equal(b, "results", h.Decode[model.Stats](api.Get("/v1/stats"), 200).Results, c.Count(`SELECT count(*) FROM results`))
	return api
}

const changedShelves = `SELECT (SELECT count(*) FROM shelf_changes) + (SELECT count(*) FROM shelves WHERE stale)`

func BenchmarkQuery(b *testing.B) {
	row := newTable(b, "Queries over HTTP, median", "query\t1,000,000\t10,000,000\tgrowth\tthe slower, against the newest page")
	upgrade := newTable(b, "Upgrade from schema 3", "results\ttime\tslowest batch meanwhile")
	refill := newTable(b, "Refilling the shelves of half the history", "results\ttime")
	sizes := []int{1e6, 1e7}
	apis := []*h.API{upgradedHistory(b, sizes[0], upgrade), upgradedHistory(b, sizes[1], upgrade)}
	ask := func(query string) {
		// The sizes and the newest page take turns, so that the machine's drift is in neither ratio.
		var times [2][]time.Duration
		var newest []time.Duration
		for start := time.Now(); len(times[0]) < 5 || len(times[0]) < 101 && time.Since(start) < 2*time.Second; {
			for i, api := range apis {
				path := historyPath(query, sizes[i])
				times[i] = append(times[i], timed(func() { api.Get(path).Expect(200) }))
			}
			newest = append(newest, timed(func() { apis[1].Get("/v1/results").Expect(200) }))
		}
		small, large, newestPage := middle(times[0]), middle(times[1]), middle(newest)
		row("%s\t%s\t%s\t%.1f\t%.1f", query, ms(small), ms(large), large.Seconds()/small.Seconds(), max(small, large).Seconds()/newestPage.Seconds())
	}
	for _, query := range historyQueries {
		ask(query)
	}
	add := func(script string, queries []string) {
		for i, api := range apis {
			runScript(api.Cluster, script, sizes[i])
			if api.Cluster.Count(changedShelves) > 0 {
				refill("%d\t%.0f s", sizes[i], timed(func() { migrate(b, api.Cluster, func() {}) }).Seconds())
			}
			h.Eventually(b, "the sums to catch up", func() bool {
				return api.Cluster.Count(`SELECT (SELECT count(*) FROM result_changes) + (SELECT count(*) FROM sums_by_key WHERE to_merge)`) == 0
			})
			h.Exec(api.Cluster.DatabaseURL, `CHECKPOINT`)
		}
		for _, query := range queries {
			ask(query)
		}
	}
	add("one_rule.sql", oneRuleQueries)
	add("long_history.sql", longQueries)
	add("given_up.sql", pairQueries)
	add("late_work.sql", lateQueries)
	add("popular_rules.sql", popularQueries)
	row("(the same after a vacuum of the sums)\t\t\t\t")
	for _, api := range apis {
		h.Exec(api.Cluster.DatabaseURL, `VACUUM sums_by_key`)
	}
	for _, query := range popularQueries {
		ask(query)
	}
}

func historyPath(query string, size int) string {
	after := func(results int) string {
		return time.Date(2026, 1, 1, 23, 59, 50, 0, time.UTC).Add(time.Duration(results) * 30 * time.Microsecond).Format(time.RFC3339Nano)
	}
	hash := sha256.Sum256(binary.BigEndian.AppendUint64(nil, 77))
	return "/v1/" + strings.NewReplacer("MIDDLE", after(size/2+41_152), "AFTER", after(size/4*3), "LATE", after(size-3000), "LAST", after(size-2000), "END", after(size),
		"HASH", fmt.Sprintf("%x", hash)).Replace(query)
}
