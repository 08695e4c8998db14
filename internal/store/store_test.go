package store_test

import (
	"crypto/sha256"
	"strings"
	"sync"
	"testing"
	"time"

	"cairn/internal/postgres"
	"cairn/internal/store"
	"cairn/model"
	h "cairn/test/harness"
)

func TestMain(m *testing.M) { h.Main(m) }

// open returns a store on an empty database of its own, and that database's URL.
func open(t *testing.T) (*store.Store, string) {
	t.Parallel()
	url := h.NewDatabase(t)
	return openAt(t, url), url
}

func openAt(t *testing.T, url string) *store.Store {
	db := h.Must(store.Open(t.Context(), store.Config{Config: postgres.Config{URL: url, Connections: 8}}))(t)
	t.Cleanup(db.Close)
	return db
}

// migrated is open with the schema in place.
func migrated(t *testing.T) (*store.Store, string) {
	db, url := open(t)
	h.Check(t, db.Migrate(t.Context(), nil))
	return db, url
}

// hashOfJob returns the hash that these tests' SQL gives a job.
func hashOfJob(id byte) *store.Hash { return new(store.Hash(sha256.Sum256([]byte{7: id}))) }

var (
	need = store.Need{Skill: "games", Class: 8, Length: store.Short}
	line = store.Line{Class: need.Class, Length: need.Length, Priority: model.Normal}
)

func bid(term time.Duration) store.Claim {
	return store.Claim{Worker: "w", Skills: []string{need.Skill}, Lines: []store.Line{line}, Term: term}
}

// claim leases the foremost slice, which must be there.
func claim(t *testing.T, db *store.Store, term time.Duration) store.Lease {
	t.Helper()
	lease := h.Must(db.Claim(t.Context(), bid(term)))(t)
	if lease == nil {
		t.Fatal("there is no slice to claim")
	}
	return *lease
}

// expiry makes no allowance for the start of Postgres.
var expiry = store.Expiry{Reachable: time.Hour, MaxStrikes: 2, Fault: &model.Error{}}

// leased submits two jobs as a batch, and leases their slice.
func leased(t *testing.T, db *store.Store, term time.Duration) (string, store.Lease, []store.LoadedJob) {
	ctx := t.Context()
	h.Check(t, db.Migrate(ctx, nil))
	upload := h.Must(db.BeginUpload(ctx, store.NewBatch{Priority: model.Normal}, time.Minute))(t)
	var items []store.NewItem
	for _, n := range []byte{1, 2, 1} {
		job := &store.NewJob{
			Hash:    store.Hash{n},
			Game:    "stones",
			Version: 9,
			Input:   []byte("{}"),
			Text:    store.Text{Tail: []byte{}},
		}
		items = append(items, store.NewItem{Need: need, Job: job})
	}
	h.Must(db.AddItems(ctx, upload, store.Chunk{Items: items, ExpectNew: true}))(t)
	h.Check(t, db.CompleteUpload(ctx, upload, []byte{1}, nil))
	lease := claim(t, db, term)
	return upload.ID, lease, h.Must(db.Load(ctx, lease))(t)
}

func result(answer string) model.Result {
	verdict := model.Verdict{Answer: answer, Winners: []int{1}}
	return model.Result{Verdict: verdict, Value: verdict}
}

func solved(work []store.LoadedJob, version int, answer string) (s store.Settlement) {
	for _, w := range work {
		next := store.NewResult{Member: w.Member, Version: version, Result: result(answer), Replaces: w.Result}
		s.Results = append(s.Results, next)
	}
	return s
}

func answerOfFirst(t *testing.T, db *store.Store) string {
	return h.Must(db.Job(t.Context(), store.Hash{1}, nil))(t).Result.Answer
}

func TestALapsedLeaseIsFencedOut(t *testing.T) {
	db, _ := open(t)
	ctx := t.Context()
	id, stale, work := leased(t, db, -time.Second)
	h.Equal(t, "a claim before the lapse is counted", h.Must(db.Claim(ctx, bid(time.Minute)))(t), nil)
	lapsed, _, err := db.ExpireLeases(ctx, expiry)
	h.Check(t, err)
	h.Equal(t, "lapsed", lapsed, 1)

	fresh := claim(t, db, time.Minute)
	lost := h.Must(db.Heartbeat(ctx, store.Worker{Skills: []string{}}, []store.Lease{stale, fresh}, time.Minute))(t)
	h.Equal(t, "lost leases", lost, []store.Lease{stale})
	_, failed := db.Fail(ctx, stale, &model.Error{})
	for _, err := range []error{failed, db.Release(ctx, stale, 0), db.Settle(ctx, stale, solved(work, 1, "stale"))} {
		h.Equal(t, "a stale write", err, store.ErrLeaseLost)
	}
	h.Check(t, db.Settle(ctx, fresh, solved(work, 1, "fresh")))
	h.Equal(t, "a second settlement", db.Settle(ctx, fresh, solved(work, 1, "twice")), store.ErrLeaseLost)
	h.Equal(t, "answer", answerOfFirst(t, db), "fresh")
	h.Equal(t, "counts", h.Must(db.Batch(ctx, id))(t).Counts, model.Counts{Total: 3, Solved: 3})
}

func TestLeasesDoNotLapseJustAfterAnOutage(t *testing.T) {
	db, _ := open(t)
	leased(t, db, -time.Second)
	for what, e := range map[string]store.Expiry{
		"Postgres has just started": {Term: time.Hour, DeadTerm: time.Hour, Reachable: 2 * time.Hour},
		"it has just come in reach": {Term: time.Microsecond, DeadTerm: time.Microsecond},
	} {
		lapsed, _, err := db.ExpireLeases(t.Context(), e)
		h.Check(t, err)
		h.Equal(t, what, lapsed, 0)
	}
}

func TestOnlyAWorkerWithNoConnectionLosesItsLeaseEarly(t *testing.T) {
	db, url := open(t)
	config := postgres.Config{URL: url, Connections: 1, Worker: "w"}
	worker := h.Must(store.Open(t.Context(), store.Config{Config: config}))(t)
	leased(t, worker, time.Hour)
	lapsed := func() int {
		n, _, err := db.ExpireLeases(t.Context(), store.Expiry{Term: time.Hour, Reachable: time.Minute, MaxStrikes: 2})
		h.Check(t, err)
		return n
	}
	h.Equal(t, "lapsed while it is only slow", lapsed(), 0)
	worker.Close()
	h.Eventually(t, "the lease lapses", func() bool { return lapsed() == 1 })
}

func TestAPooledWorkerAlwaysHasItsWholeTerm(t *testing.T) {
	db, url := open(t)
	leased(t, db, time.Hour)
	config := postgres.Config{URL: url, Connections: 1, Pooled: true}
	pooled := h.Must(store.Open(t.Context(), store.Config{Config: config}))(t)
	h.Must(pooled.Heartbeat(t.Context(), store.Worker{Worker: model.Worker{ID: "w"}, Skills: []string{}}, nil, 0))(t)
	pooled.Close()
	lapsed, _, err := db.ExpireLeases(t.Context(), store.Expiry{Term: time.Hour, Reachable: time.Minute, MaxStrikes: 2})
	h.Check(t, err)
	h.Equal(t, "lapsed", lapsed, 0)
}

func TestOnlyANewerSolverReplacesAResult(t *testing.T) {
	db, _ := open(t)
	for _, c := range []struct {
		version      int
		answer, want string
	}{{2, "first", "first"}, {2, "same", "first"}, {1, "older", "first"}, {3, "newer", "newer"}} {
		_, lease, work := leased(t, db, time.Minute)
		h.Check(t, db.Settle(t.Context(), lease, solved(work, c.version, c.answer)))
		h.Equal(t, "answer", answerOfFirst(t, db), c.want)
	}
}

func TestASettlementMovesEveryItemOfAnUnsolvedJob(t *testing.T) {
	db, _ := open(t)
	id, lease, work := leased(t, db, time.Minute)
	h.Equal(t, "items of the first job", work[0].Items, 2)
	outcome := solved(work[1:], 1, "SK")
	outcome.Remainders = []store.Remainder{
		{
			Members: []store.Member{work[0].Member},
			Need:    need,
			State:   model.Failed,
			Error:   model.Errorf(model.TimeLimit, "slow"),
		},
	}
	h.Check(t, db.Settle(t.Context(), lease, outcome))
	h.Equal(t, "counts", h.Must(db.Batch(t.Context(), id))(t).Counts, model.Counts{Total: 3, Solved: 1, Failed: 2})
	failed := h.Must(db.Items(t.Context(), id, store.ItemQuery{State: model.Failed, Limit: 9}))(t).Data
	h.Equal(t, "the first failed item", failed[0].Index, 0)
	h.Equal(t, "the second", failed[1].Index, 2)
	h.Equal(t, "its error", failed[1].Error.Message, "slow")
}

func TestANewerSolversWinnerIsCountedEverywhere(t *testing.T) {
	db, url := open(t)
	ctx := t.Context()
	first, lease, work := leased(t, db, time.Minute)
	h.Check(t, db.Settle(ctx, lease, solved(work, 1, "old")))
	before := h.Must(db.Job(ctx, store.Hash{1}, nil))(t)

	_, lease, work = leased(t, db, time.Minute)
	outcome := solved(work[:1], 2, "new")
	outcome.Results[0].Result.Winners = []int{2}
	outcome.AlreadySolved = []*store.LoadedJob{&work[1]}
	h.Check(t, db.Settle(ctx, lease, outcome))

	h.Equal(t, "its place in the history", h.Must(db.Job(ctx, store.Hash{1}, nil))(t).SolvedAt, before.SolvedAt)
	h.Equal(t, "the first batch's wins", h.Must(db.BatchStats(ctx, first))(t).Wins, map[string]int64{"1": 1, "2": 2})
	h.Equal(t, "all wins", h.Must(db.Stats(ctx, store.StatsQuery{}))(t).Wins, map[string]int64{"1": 1, "2": 1})
	h.Equal(t, "results", h.Count(t, url, `SELECT count(*) FROM result_rows`), 2)
}

func TestWorkersThatSettleTheSameJobsAtOnceStoreOneResult(t *testing.T) {
	db, url := open(t)
	var workers sync.WaitGroup
	start := make(chan struct{})
	for range 8 {
		_, lease, work := leased(t, db, time.Minute)
		workers.Go(func() {
			<-start
			h.Equal(t, "error", db.Settle(t.Context(), lease, solved(work, 1, "SK")), nil)
		})
	}
	close(start)
	workers.Wait()
	h.Equal(t, "results", h.Count(t, url, `SELECT count(*) FROM result_rows`), 2)
	h.Equal(t, "their total", h.Must(db.Stats(t.Context(), store.StatsQuery{}))(t).Results, 2)
}

func TestLargeResultsDoNotShareARun(t *testing.T) {
	db, url := open(t)
	_, lease, work := leased(t, db, time.Minute)
	h.Check(t, db.Settle(t.Context(), lease, solved(work, 1, strings.Repeat("x", 200<<10))))
	h.Equal(t, "runs", h.Count(t, url, `SELECT count(*) FROM results`), 2)
}
