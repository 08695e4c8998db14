package store_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"cairn/internal/game"
	"cairn/internal/postgres"
	"cairn/internal/store"
	"cairn/model"
	h "cairn/test/harness"
)

// node is a step of a plan that has run, as auto_explain reports it.
type node struct {
	Type     string `json:"Node Type"`
	Relation string `json:"Relation Name"`
	Alias    string
	Index    string  `json:"Index Name"`
	Rows     float64 `json:"Actual Rows"`
	Loops    float64 `json:"Actual Loops"`
	Filtered float64 `json:"Rows Removed by Filter"`
	Plans    []node
}

// heaviest returns the scan of a table, or of the items in runs, that went through the most rows, and how many.
func (n node) heaviest() (name string, rows float64) {
	if strings.HasSuffix(n.Type, "Scan") && n.Relation+n.Index != "" || n.Alias == "item" {
		name, rows = n.Type+" of "+n.Relation+" "+n.Index, (n.Rows+n.Filtered)*n.Loops
	}
	for _, child := range n.Plans {
		if childName, childRows := child.heaviest(); childRows > rows {
			name, rows = childName, childRows
		}
	}
	return name, rows
}

const explainAll = "&session_preload_libraries=auto_explain&auto_explain.log_min_duration=0" +
	"&auto_explain.log_analyze=on&auto_explain.log_timing=off&auto_explain.log_format=json" +
	"&auto_explain.log_level=notice&auto_explain.log_nested_statements=on"

// pruneLooksThrough matches the statements whose purpose is to go once through a table. Nothing waits for them.
var pruneLooksThrough = regexp.MustCompile(`^/\* (finished_batches|drop_old_single_slices|old_jobs_after) `)

// watched is a store on one session. While it is checking, each scan of more than 5,000 rows fails the test.
type watched struct {
	*store.Store
	t        *testing.T
	url      string
	checking bool
	round    byte // goes into the hashes, so that each call of newItems makes new jobs
}

// grownSinceItsPlans returns a store whose session made its plans when the tables were tiny, and has kept them.
func grownSinceItsPlans(t *testing.T) *watched {
	_, url := migrated(t)
	w := &watched{t: t, url: url}
	config := postgres.Config{URL: url + explainAll, Connections: 1, OnNotice: w.check}
	w.Store = h.Must(store.Open(t.Context(), store.Config{Config: config}))(t)
	t.Cleanup(w.Close)
	for _, table := range []string{"batches", "jobs", "results", "slices", "items", "names"} {
		h.Exec(t, url, `ALTER TABLE `+table+` SET (autovacuum_enabled = off)`)
	}
	h.Exec(t, url, `SELECT setval('jobs_id_seq', 1e6::int), setval('batches_id_seq', 1e6::int),
		setval('slices_id_seq', 1e6::int)`)
	w.useSingles()
	h.Exec(t, url, `ANALYZE`)
	w.useQueueUntilPlansAreKept()
	h.Exec(t, url, string(h.Must(os.ReadFile("testdata/many_runs.sql"))(t)))
	return w
}

func (w *watched) check(notice string) {
	var report struct {
		Query string `json:"Query Text"`
		Plan  node
	}
	_, plan, isPlan := strings.Cut(notice, "plan:")
	if !isPlan || !w.checking {
		return
	}
	h.Check(w.t, json.Unmarshal([]byte(plan), &report))
	if scan, rows := report.Plan.heaviest(); rows > 5000 && !pruneLooksThrough.MatchString(report.Query) {
		w.t.Errorf("%s went through %.0f rows in\n%s", scan, rows, report.Query)
	}
}

// It fails without Tx.PlanAfresh.
func TestWorkOnManyRowsScansNoTableEvenBeforeNewStatistics(t *testing.T) {
	w := grownSinceItsPlans(t)
	ctx := t.Context()
	items := w.newItems(110)
	upload := h.Must(w.BeginUpload(ctx, store.NewBatch{Priority: model.Normal}, time.Minute))(t)
	w.checking = true
	h.Must(w.AddItems(ctx, upload, store.Chunk{Items: items}))(t)
	w.checking = false
	lease := claim(t, w.Store, time.Minute)
	w.checking = true
	h.Check(t, w.Settle(ctx, lease, solved(h.Must(w.Load(ctx, lease))(t), 1, "SK")))
	added := h.Must(w.AddItems(ctx, upload, store.Chunk{FirstIndex: 110, Items: items}))(t)
	h.Equal(t, "cached", added.Cached, 110)
	h.Equal(t, "a page", len(h.Must(w.Items(ctx, upload.ID, store.ItemQuery{Limit: 10}))(t).Data), 10)
}

// It fails without Tx.KeepPlans.
func TestSubmittingSingleJobsScansNoTableEvenBeforeNewStatistics(t *testing.T) {
	w := grownSinceItsPlans(t)
	ctx := t.Context()
	items := w.newItems(5)
	w.checking = true
	h.Must(w.AddSingles(ctx, items, versions))(t)
	h.Equal(t, "state", h.Must(w.Job(ctx, items[0].Job.Hash, versions))(t).State, model.Pending)
}

// It fails without AnalyzeGrownTables.
func TestTheQueueAndThePromisedPagesScanNoTable(t *testing.T) {
	w := grownSinceItsPlans(t)
	h.Check(t, w.AnalyzeGrownTables(t.Context()))
	w.checking = true
	w.useQueueUntilPlansAreKept()
	w.useHistory()
}

// A backlog comes and goes faster than statistics are taken. It fails without Tx.AvoidSorting.
func TestAClaimReadsLittleOfABacklogThatTheStatisticsHaveMissed(t *testing.T) {
	w := grownSinceItsPlans(t)
	const backlog = `INSERT INTO slices (batch_id, first_index, last_index, size, state, needs, class, length)
		SELECT 1, n, n, 1, 'pending', 'games', 8, 'short' FROM generate_series(1000, 9000) n`
	h.Exec(t, w.url, backlog)
	h.Exec(t, w.url, `UPDATE slices SET state = 'solved' WHERE state = 'pending'`)
	h.Exec(t, w.url, `REINDEX INDEX slices_pending`)
	h.Exec(t, w.url, `ANALYZE`)
	w.useQueueUntilPlansAreKept()
	h.Exec(t, w.url, backlog)
	w.checking = true
	ctx := t.Context()
	items := w.newItems(5)
	h.Must(w.AddSingles(ctx, items, versions))(t)
	h.Equal(t, "slices for a repeat", len(h.Must(w.AddSingles(ctx, items, versions))(t).Pending), 0)
	w.work()
}

func TestTheBacklogIsReadOnceThoughTheStatisticsHaveMissedIt(t *testing.T) {
	w := grownSinceItsPlans(t)
	h.Exec(t, w.url, `UPDATE slices SET state = 'solved' WHERE state = 'pending'`)
	h.Exec(t, w.url, `VACUUM FULL ANALYZE slices`)
	h.Exec(t, w.url, `INSERT INTO slices (batch_id, first_index, last_index, size, state, needs, class, length)
		SELECT 1, n, n, 1, 'pending', 'games', 8, 'short' FROM generate_series(1, 1000) n`)
	w.checking = true
	h.Equal(t, "unleased in the batch", h.Must(w.DemandOf(t.Context(), []int64{1}))(t).Backlog[0].Unleased, 1000)
	h.Equal(t, "unleased in all", h.Must(w.Overview(t.Context()))(t).Backlog[0].Unleased, 1000)
}

func (w *watched) useQueueUntilPlansAreKept() {
	for range 7 {
		w.useSingles()
		w.useBatch()
	}
}

var versions = map[string]int{"g": 1}

func (w *watched) newItems(count int) (items []store.NewItem) {
	w.round++
	for i := range count {
		job := &store.NewJob{
			Hash:    store.Hash{w.round, byte(i)},
			Game:    "g",
			Version: 1,
			Input:   []byte("{}"),
			Text:    store.Text{Tail: []byte{}},
		}
		items = append(items, store.NewItem{Name: "new.in", Need: need, Job: job})
	}
	return items
}

// work takes the newest slice through every step, and leaves its first job pending.
func (w *watched) work() {
	ctx := w.t.Context()
	h.Must(w.LinesWithWork(ctx, []store.Line{line}, []string{need.Skill}))(w.t)
	oldest := bid(time.Minute)
	oldest.Oldest = true
	h.Check(w.t, w.Release(ctx, *h.Must(w.Claim(ctx, oldest))(w.t), 0))
	lease := claim(w.t, w.Store, time.Minute)
	h.Must(w.Heartbeat(ctx, store.Worker{Skills: []string{need.Skill}}, []store.Lease{lease}, time.Minute))(w.t)
	h.Check(w.t, w.Release(ctx, lease, 0))
	lease = claim(w.t, w.Store, time.Minute)
	h.Must(w.Members(ctx, lease))(w.t)
	jobs := h.Must(w.Load(ctx, lease))(w.t)
	outcome := solved(jobs[1:], 1, "SK")
	outcome.Remainders = []store.Remainder{{Members: []store.Member{jobs[0].Member}, Need: need, State: model.Pending}}
	h.Check(w.t, w.Settle(ctx, lease, outcome))
	h.Must(w.Jobs(ctx, []int64{jobs[0].JobID, jobs[1].JobID}, versions))(w.t)
	h.Must(w.NumberEndings(ctx))(w.t)
	h.Must(w.MergeTotals(ctx))(w.t)
}

func (w *watched) useSingles() {
	ctx := w.t.Context()
	items := w.newItems(5)
	singles := h.Must(w.AddSingles(ctx, items, versions))(w.t)
	h.Must(w.CancelSingles(ctx, singles.Jobs[items[2].Job.Hash].ID))(w.t)
	w.work()
	h.Must(w.AddSingles(ctx, items, versions))(w.t)
	h.Must(w.Job(ctx, items[0].Job.Hash, versions))(w.t)
}

func (w *watched) useBatch() {
	ctx := w.t.Context()
	items := w.newItems(110)
	upload := h.Must(w.BeginUpload(ctx, store.NewBatch{Priority: model.Normal}, time.Minute))(w.t)
	h.Must(w.AddItems(ctx, upload, store.Chunk{Items: items}))(w.t)
	w.work()
	added := h.Must(w.AddItems(ctx, upload, store.Chunk{FirstIndex: 110, Items: items}))(w.t)
	h.Equal(w.t, "cached", added.Cached, 109)
	w.resume(&upload)
	h.Check(w.t, w.CompleteUpload(ctx, upload, []byte{1}, nil))
	h.Must(w.Unfinished(ctx, []int64{upload.BatchID, 1}))(w.t)
	h.Must(w.DemandOf(ctx, []int64{upload.BatchID}))(w.t)
	h.Check(w.t, w.Cancel(ctx, upload.BatchID))
	h.Must(w.Retry(ctx, upload.BatchID))(w.t)
	h.Must(w.Fail(ctx, claim(w.t, w.Store, time.Minute), &model.Error{}))(w.t)
	h.Must(w.Batch(ctx, upload.ID))(w.t)
	h.Must(w.Batches(ctx, store.BatchFilter{}, "", 10))(w.t)
	h.Must(w.Items(ctx, upload.ID, store.ItemQuery{Limit: 10}))(w.t)
	h.Check(w.t, w.Delete(ctx, upload.ID, true))
}

// resume aborts an upload, compares its items, and goes on with an item by hash.
func (w *watched) resume(upload *store.Upload) {
	ctx := w.t.Context()
	h.Check(w.t, w.AbortUpload(ctx, *upload))
	*upload = h.Must(w.Upload(ctx, upload.ID))(w.t)
	summaries := h.Must(w.ItemSummaries(ctx, *upload, 0))(w.t)
	h.Equal(w.t, "a hash", summaries[117].Hash, store.Hash{w.round, 7})
	h.Must(w.ResumeUpload(ctx, upload, time.Minute))(w.t)
	byHash := []store.NewItem{{ByHash: &summaries[117].Hash, Error: &model.Error{}}}
	added := h.Must(w.AddItems(ctx, *upload, store.Chunk{FirstIndex: upload.Items, Items: byHash}))(w.t)
	h.Equal(w.t, "cached by hash", added.Cached, 1)
}

func (w *watched) useHistory() {
	ctx := w.t.Context()
	t := w.t
	rareMoves := game.MovesDigest{Start: "1,7", Hash: 7}
	for want, filters := range map[int][]store.Filter{
		10: {{}, {Until: time.Now().Add(-time.Minute)}, {Players: 2}, {Batch: "b2"}},
		1:  {{Players: 9}, {Moves: rareMoves}, {Batch: "b77"}, {Labels: []string{"rare"}}},
	} {
		for _, f := range filters {
			h.Equal(t, "results", len(h.Must(w.Results(ctx, f, "", 10))(w.t).Data), want)
		}
	}
	for want, searches := range map[int][]store.ItemSearch{
		10: {{}, {Name: "sample.in"}, {Name: "many.in"}, {Batches: store.BatchFilter{Labels: []string{"large"}}}},
		1:  {{Name: "77.in"}, {Name: "SET/77.in"}, {Hash: hashOfJob(9)}},
	} {
		for _, search := range searches {
			search.Limit = 10
			h.Equal(t, "items", len(h.Must(w.FindItems(ctx, search))(w.t).Data), want)
		}
	}
	h.Equal(t, "late items", len(h.Must(w.Items(ctx, "b1", store.ItemQuery{From: 9000, Limit: 10}))(w.t).Data), 10)
	h.Equal(t, "batches", len(h.Must(w.Batches(ctx, store.BatchFilter{Name: "run77"}, "", 10))(w.t).Data), 1)
	for sender, want := range map[string]int{"rare": 1, "common": 10, "nobody": 0} {
		page := h.Must(w.Batches(ctx, store.BatchFilter{SubmittedBy: sender}, "", 10))(w.t)
		h.Equal(t, "batches sent by "+sender, len(page.Data), want)
	}
	h.Equal(t, "all stats", h.Must(w.Stats(ctx, store.StatsQuery{}))(w.t).Results > 60_000, true)
	h.Equal(t, "a batch's own stats", h.Must(w.BatchStats(ctx, "b77"))(w.t).Items, 1)

	for _, labels := range [][]string{nil, {"common"}, {"large"}} {
		first := h.Must(w.Feed(ctx, "", labels, 10))(w.t)
		h.Equal(t, "steps of the feed",
			[]int{len(first.Data), len(h.Must(w.Feed(ctx, first.Next, labels, 10))(w.t).Data)}, []int{10, 10})
		h.Equal(t, "its end", len(h.Must(w.Feed(ctx, "now", labels, 10))(w.t).Data), 0)
	}
	h.Equal(t, "pruned", h.Must(w.Prune(ctx, store.Pruning{Age: 24 * time.Hour}))(w.t),
		store.Pruned{Batches: 1, Jobs: 50})
}
