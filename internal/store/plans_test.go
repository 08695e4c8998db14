package store_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"cairn/internal/model"
	"cairn/internal/store"
	h "cairn/test/harness"
)

// node is a step of a plan that has run, as auto_explain reports it.
type node struct {
	Type     string  `json:"Node Type"`
	Relation string  `json:"Relation Name"`
	Index    string  `json:"Index Name"`
	Rows     float64 `json:"Actual Rows"`
	Loops    float64 `json:"Actual Loops"`
	Filtered float64 `json:"Rows Removed by Filter"`
	Hits     float64 `json:"Shared Hit Blocks"`
	Reads    float64 `json:"Shared Read Blocks"`
	Plans    []node
}

// heaviest returns the scan that went through the most rows, and how many. A page that no row
// accounts for counts as ten, since an index that is read from end to end for a later column reports no rows.
func (n node) heaviest() (name string, rows float64) {
	if strings.HasSuffix(n.Type, "Scan") && n.Relation+n.Index != "" {
		name, rows = n.Type+" of "+n.Relation+" "+n.Index, max((n.Rows+n.Filtered)*n.Loops, 10*(n.Hits+n.Reads-5*n.Rows*n.Loops)-100*n.Loops)
	}
	for _, child := range n.Plans {
		if childName, childRows := child.heaviest(); childRows > rows {
			name, rows = childName, childRows
		}
	}
	return name, rows
}

// history is 60,000 results: in a large batch 1, in 20,000 small batches, and as single
// jobs, whose newest 20,000 are pending. Batch 99 and 50 more jobs are old. The older small batches were cancelled, and are alike in name, item and job.
// In the newer, a sample and invalid notes take turns. The ids of batches have a wide gap.
const history = `
	INSERT INTO batches (id, public_id, name, priority, state, fingerprint) SELECT n, 'b' || n, 'of/' || n, 'normal', 'running', '' FROM generate_series(1, 20001) n;
	INSERT INTO jobs (id, hash, game, input, text_bytes, tail) SELECT n, sha256(int8send(n)), 'g', '{}', 0, '' FROM generate_series(1, 80000) n;
	INSERT INTO results (job_id, solved_at, solver_version, winners, game, result)
		SELECT n, now() + n * interval '1 ms', 1, 1, 'g', '{}' FROM generate_series(1, 60000) n;
	INSERT INTO slices (batch_id, first_index, last_index, size, state, class, oldest_result, newest_result)
		SELECT 1, n * 1000, n * 1000 + 999, 1000, 'solved', 8, now(), now() + interval '20 s' FROM generate_series(0, 19) n;
	INSERT INTO slices (batch_id, first_index, last_index, size, state, class)
		SELECT n, 0, 0, 1, CASE WHEN n BETWEEN 100 AND 10000 THEN 'cancelled' WHEN n BETWEEN 10001 AND 20000 AND n % 5 < 2 THEN 'invalid' ELSE 'solved' END, 8
		FROM generate_series(2, 20001) n;
	INSERT INTO slices (batch_id, first_index, last_index, size, state, class)
		SELECT 0, n, n, 1, CASE WHEN n > 60000 THEN 'pending' ELSE 'solved' END, 8 FROM generate_series(40001, 80000) n;
	INSERT INTO items (batch_id, index, slice_id, name, job_id)
		SELECT batch_id, n, id, 'in/' || batch_id || '.' || n, CASE batch_id WHEN 0 THEN n WHEN 1 THEN n + 1 ELSE batch_id + 19999 END FROM slices, generate_series(first_index, last_index) n;
	INSERT INTO jobs (id, hash, game, input, text_bytes, tail, created_at)
		SELECT n, sha256(int8send(n)), 'g', '{}', 0, '', '2000-01-01' FROM generate_series(90001, 90050) n;
	UPDATE batches SET changed_at = '2000-01-01' WHERE id = 99; UPDATE slices SET changed_at = '2000-01-01' WHERE batch_id = 99;
	UPDATE slices SET state = 'failed' WHERE batch_id = 55; UPDATE slices SET state = 'pending' WHERE batch_id = 56;
	UPDATE batches SET created_at = '2000-01-01' WHERE id = 57; UPDATE batches SET state = 'aborted' WHERE id = 58;
	UPDATE items SET name = 'old/1.in' WHERE batch_id BETWEEN 100 AND 10000;
	UPDATE batches SET name = 'nightly', state = 'cancelled', created_at = now() - interval '1 hour' WHERE id BETWEEN 100 AND 10000;
	UPDATE items SET job_id = 10 WHERE batch_id BETWEEN 100 AND 10000;
	UPDATE items SET name = 'old/rare.in' WHERE batch_id = 200;
	UPDATE items SET name = 'other/2.in' WHERE batch_id = 1 AND index % 2 = 1 AND index < 19000;
	UPDATE items SET name = 'both/3.in' WHERE batch_id = 1 AND index % 2 = 0 AND index < 19000;
	UPDATE items SET name = 'notes.txt' WHERE batch_id BETWEEN 10001 AND 20000 AND batch_id % 5 < 2;
	UPDATE items SET job_id = 11, name = 'sample.in' WHERE batch_id BETWEEN 10001 AND 20000 AND batch_id % 5 >= 2;
	UPDATE batches SET labels = '{rare}' WHERE id = 77; UPDATE results SET misere = true, moves_key = 7 WHERE job_id = 7;
	SELECT setval('single_index', 80000), setval('batches_id_seq', 3e8::bigint);
	INSERT INTO batches (priority, state) VALUES ('normal', 'running')`

// Statistics are stale throughout a bulk load, and a session keeps the plans that it made when the
// tables were small. Every OFFSET 0, "+ 0" and "|| ”" in the store is there to pass this test.
func TestNoQueryReadsMuchMoreThanItNeedsUnderStaleStatistics(t *testing.T) {
	t.Parallel()
	for name, statistics := range map[string]struct{ before, after string }{
		"never taken":           {},
		"of empty tables":       {before: `VACUUM ANALYZE`},
		"of a few rows":         {before: "warm"},
		"taken before the work": {after: `ANALYZE`},
	} {
		t.Run(name, func(t *testing.T) {
			setUp, url := open(t)
			h.Check(setUp.Migrate(t.Context()))
			for _, table := range []string{"batches", "jobs", "results", "slices", "items"} {
				h.Exec(url, `ALTER TABLE `+table+` SET (autovacuum_enabled = off)`)
			}
			h.Exec(url, `SELECT setval('jobs_id_seq', 100000)`)
			db, checking := watchPlans(t, url, 5000)
			if statistics.before == "warm" {
				useQueue(t, db, 1)
				h.Exec(url, `ANALYZE`)
				useQueue(t, db, 2)
				h.Exec(url, `DELETE FROM items; DELETE FROM slices; DELETE FROM results; DELETE FROM jobs; DELETE FROM batches WHERE id > 0`)
			} else {
				h.Exec(url, statistics.before)
			}
			h.Exec(url, history)
			h.Must(setUp.LastFeedNumber(t.Context()))
			h.Must(setUp.Stats(t.Context(), store.StatsQuery{}))
			h.Check(setUp.ShelveAll(t.Context()))
			h.Exec(url, statistics.after)
			*checking = true
			useQueue(t, db, 3)
			useHistory(t, db)
		})
	}
}

func TestShelvingLooksAtFewItemsOfACommonJob(t *testing.T) {
	setUp, url := open(t)
	h.Check(setUp.Migrate(t.Context()))
	h.Exec(url, `
		ALTER TABLE items SET (autovacuum_enabled = off);
		INSERT INTO batches (id, public_id, priority, state) VALUES (1, 'b1', 'normal', 'running');
		INSERT INTO slices (id, batch_id, first_index, last_index, size, state, class) VALUES (1, 1, 0, 3999, 4000, 'solved', 8);
		INSERT INTO items (batch_id, index, slice_id, job_id) SELECT 1, n, 1, 5 FROM generate_series(0, 3999) n`)
	db, checking := watchPlans(t, url, 4000*20)
	*checking = true
	h.Check(db.ShelveAll(t.Context()))
	h.Equal(t, "keys, of all but the first items", h.Count(url, `SELECT count(*) FROM shelf_keys`), 4000-16)
}

// watchPlans opens a store that, once it is checking, fails the test for each scan of more than so many rows.
func watchPlans(t *testing.T, url string, most float64) (db *store.Store, checking *bool) {
	checking = new(bool)
	db = h.Must(store.OpenHearing(t.Context(), url+explainAll, func(notice string) {
		var report struct {
			Query string `json:"Query Text"`
			Plan  node
		}
		_, plan, isPlan := strings.Cut(notice, "plan:")
		if !isPlan || !*checking {
			return
		}
		h.Check(json.Unmarshal([]byte(plan), &report))
		if scan, rows := report.Plan.heaviest(); rows > most && !pruneLooksThrough.MatchString(report.Query) {
			t.Errorf("%s went through %.0f rows in\n%s", scan, rows, report.Query)
		}
	}))
	t.Cleanup(db.Close)
	return db, checking
}

// pruneLooksThrough matches the three queries whose purpose is to go once through a table.
var pruneLooksThrough = regexp.MustCompile(`^SELECT coalesce\(array_agg\(id\) FILTER \(WHERE sweep_id IS NULL\)|^SELECT id FROM jobs j WHERE id > |batch_id = 0 AND state <> 'pending'`)

const explainAll = "&session_preload_libraries=auto_explain&auto_explain.log_min_duration=0&auto_explain.log_analyze=on&auto_explain.log_timing=off" +
	"&auto_explain.log_buffers=on&auto_explain.log_format=json&auto_explain.log_level=notice&auto_explain.log_nested_statements=on"

// useQueue takes a batch and some single jobs through every step of the queue.
func useQueue(t *testing.T, db *store.Store, round byte) {
	ctx := t.Context()
	newItems := func(kind byte, n int) (items []store.NewItem) {
		for i := range n {
			items = append(items, store.NewItem{Need: need, Job: &store.NewJob{Hash: store.Hash{round, kind, byte(i)}, Game: "g", Version: 1, Input: []byte("{}"), Text: store.Text{Tail: []byte{}}}})
		}
		return items
	}
	versions := map[string]int{"g": 1}
	work := func(ticket store.Ticket) {
		h.Must(db.Offer(ctx, []store.Window{ticket.Window()}, 0))
		h.Must(db.Unclaimed(ctx, ticket.SliceID))
		lease := h.Must(db.Claim(ctx, claim(time.Minute, ticket.SliceID)))
		h.Must(db.Heartbeat(ctx, store.Worker{Skills: []string{}}, []store.Lease{lease}, time.Minute))
		h.Check(db.Release(ctx, lease, 0))
		lease = h.Must(db.Claim(ctx, claim(time.Minute, ticket.SliceID)))
		h.Must(db.Members(ctx, lease))
		jobs := h.Must(db.Load(ctx, lease))
		outcome := solved(jobs[1:], 1, "SK")
		outcome.Remainders = []store.Remainder{{Members: []store.Member{jobs[0].Member}, Need: need, State: model.Pending}}
		h.Check(db.Settle(ctx, lease, outcome))
		h.Must(db.Jobs(ctx, []int64{jobs[0].JobID, jobs[1].JobID}, versions))
	}

	singles := h.Must(db.AddSingles(ctx, newItems(0, 5), versions))
	h.Must(db.CancelSingles(ctx, singles.Jobs[store.Hash{round, 0, 2}].ID))
	work(singles.Tickets[0])
	h.Must(db.AddSingles(ctx, newItems(0, 5), versions))
	h.Must(db.Job(ctx, store.Hash{round, 0, 0}, versions))

	upload := h.Must(db.BeginUpload(ctx, store.NewBatch{Priority: model.Normal}, time.Minute))
	added := h.Must(db.AddItems(ctx, upload.Key, 0, append(newItems(1, 110), newItems(0, 5)...), false))
	h.Check(db.CompleteUpload(ctx, upload.Key, []byte{1}, nil))
	work(added.Tickets[0])
	h.Must(db.Unfinished(ctx, []int64{upload.Key, 1}))
	h.Must(db.DemandOf(ctx, []int64{upload.Key}))
	h.Check(db.Cancel(ctx, upload.Key))
	windows := h.Must(db.Retry(ctx, upload.Key))
	h.Must(db.Fail(ctx, h.Must(db.Claim(ctx, claim(time.Minute, h.Must(db.Offer(ctx, windows, 0))[0].SliceID))), &model.Error{}))
	h.Must(db.Batch(ctx, upload.ID))
	h.Must(db.Batches(ctx, model.BatchFilter{}, "", 10))
	h.Must(db.Items(ctx, upload.ID, store.ItemQuery{Limit: 10}))
	h.Check(db.Delete(ctx, upload.ID, round != 1))
	for h.Must(db.RemoveDeleted(ctx)) {
		continue
	}
}

func useHistory(t *testing.T, db *store.Store) {
	ctx := t.Context()
	for _, batch := range []string{"", "b1", "b77"} {
		page := h.Must(db.Results(ctx, model.Filter{Batch: batch}, "", 10))
		h.Equal(t, fmt.Sprint("results of ", batch), len(page.Data), map[bool]int{true: 1, false: 10}[batch == "b77"])
	}
	h.Equal(t, "items", len(h.Must(db.Items(ctx, "b1", store.ItemQuery{From: 9000, Limit: 10})).Data), 10)
	h.Equal(t, "stats", h.Must(db.Stats(ctx, store.StatsQuery{Filter: model.Filter{Batch: "b77"}})).Results, 1)
	rare := []string{"rare"}
	for _, f := range []model.Filter{{Labels: rare}, {Traits: model.Traits{model.Misere.Holds(true)}}, {Traits: model.Traits{{Trait: model.MovesKey, Least: 7, Most: 7, Text: "any"}}}} {
		h.Equal(t, "rare results", len(h.Must(db.Results(ctx, f, "", 10)).Data), 1)
		h.Equal(t, "their groups", len(h.Must(db.Stats(ctx, store.StatsQuery{Filter: f, GroupBy: model.GroupBy{Day: true}, Limit: 10})).Groups), 1)
	}
	h.Equal(t, "an old page", len(h.Must(db.Results(ctx, model.Filter{Until: time.Now()}, "", 10)).Data), 10)
	earlier := model.BatchFilter{Until: time.Now().Add(-50 * time.Minute)}
	old := model.BatchFilter{Until: time.Now().AddDate(-1, 0, 0)}
	for _, f := range []model.BatchFilter{old, {Name: "77"}, {Name: "OF/20001*"}, {State: model.BatchRunning}, {State: model.BatchAborted, Name: "of*"}} {
		h.Equal(t, "batches found", len(h.Must(db.Batches(ctx, f, "", 10)).Data), 1)
	}
	for _, search := range []store.ItemSearch{
		{Name: "77.0"}, {Name: "in/1.19999*"}, {Hash: hashOfJob(9)}, {Batches: model.BatchFilter{Labels: rare}},
		{Name: "rare.in", State: model.Cancelled}, {Name: "rare.in", Hash: hashOfJob(10)}, {Hash: hashOfJob(10), State: model.Solved},
		{State: model.Failed}, {State: model.Pending}, {Batches: old},
		{Name: "*", State: model.Failed}, {Name: "in/*", Batches: model.BatchFilter{Labels: rare}}, {Name: "in/*", Batches: earlier},
	} {
		search.Limit = 10
		h.Equal(t, "items found", len(h.Must(db.FindItems(ctx, search)).Data), 1)
	}
	for _, f := range []model.BatchFilter{earlier, {Name: "nightly"}, {State: model.BatchCancelled}} {
		h.Equal(t, "batches among many old ones", len(h.Must(db.Batches(ctx, f, "", 10)).Data), 10)
	}
	for _, search := range []store.ItemSearch{
		{Name: "1.in"}, {Name: "OLD/*"}, {Name: "old/1*"}, {Name: "1.in", Cursor: "5k_0"}, {Name: "1.in", State: model.Cancelled}, {Hash: hashOfJob(10)},
	} {
		search.Limit = 10
		h.Equal(t, "items among many old ones", len(h.Must(db.FindItems(ctx, search)).Data), 10)
	}
	for _, search := range []store.ItemSearch{
		{Name: "both/2.in"}, {Name: "1.in", State: model.Solved}, {Name: "sample.in", Hash: hashOfJob(10)},
		{Name: "sample.in", State: model.Invalid}, {Name: "notes.txt", State: model.Solved}, {Name: "notes.txt", Hash: hashOfJob(11)}, {Hash: hashOfJob(11), State: model.Cancelled},
		{State: model.Solved, Batches: model.BatchFilter{Since: old.Until, Until: earlier.Until}},
	} {
		search.Limit = 10
		h.Equal(t, "items of two common things that never meet", len(h.Must(db.FindItems(ctx, search)).Data), 0)
	}
	for _, f := range []model.BatchFilter{{Name: "nightly", State: model.BatchDone}, {Name: "of/*", State: model.BatchCancelled}, {State: model.BatchDone, Since: old.Until, Until: earlier.Until}} {
		h.Equal(t, "such batches", len(h.Must(db.Batches(ctx, f, "", 10)).Data), 0)
	}
	h.Equal(t, "sweeps among many batches", len(h.Must(db.Sweeps(ctx, model.BatchFilter{State: model.BatchDone}, "", 10)).Data), 0)
	h.Equal(t, "the last page of a common name", len(h.Must(db.FindItems(ctx, store.ItemSearch{Name: "old/1.in", Cursor: "2v_0", Limit: 10})).Data), 4)
	h.Equal(t, "the feed", []int{len(h.Must(db.Feed(ctx, "", nil, 10)).Data), len(h.Must(db.Feed(ctx, "", rare, 10)).Data)}, []int{10, 1})
	h.Equal(t, "a batch's own stats", h.Must(db.BatchStats(ctx, "b77")).Items, 1)
	h.Must(db.MergeSums(ctx))
	h.Equal(t, "pruned", h.Must(db.Prune(ctx, 24*time.Hour, false)), store.Pruned{Batches: 1, Jobs: 50})
	h.Check(db.ShelveAll(ctx))
}
