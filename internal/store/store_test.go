package store_test

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"sync"
	"testing"
	"time"

	"cairn/internal/model"
	"cairn/internal/store"
	"cairn/migrations"
	h "cairn/test/harness"
)

func TestMain(m *testing.M) { h.Main(m) }

func open(t *testing.T) (*store.Store, string) {
	t.Parallel()
	url := h.NewDatabase(t)
	db := h.Must(store.Open(t.Context(), url, 4))
	t.Cleanup(db.Close)
	return db, url
}

func TestMigrationsAreNamedSoThatNoneIsSkipped(t *testing.T) {
	files := h.Must(fs.Glob(migrations.Files, "*"))
	h.Equal(t, "files", len(files), 2*store.LatestSchema())
	for i, name := range files {
		if pattern := fmt.Sprintf(`^%04d_[a-z_]+\.%s\.sql$`, i/2+1, []string{"down", "up"}[i%2]); !regexp.MustCompile(pattern).MatchString(name) {
			t.Errorf("%s does not match %s", name, pattern)
		}
	}
}

func TestMigrateAtOnceAfterAKillAndOnANewerSchema(t *testing.T) {
	db, url := open(t)
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() { h.Equal(t, "concurrent migration", db.Migrate(t.Context()), nil) })
	}
	racers.Wait()
	for version := 1; version <= store.LatestSchema(); version++ {
		h.Exec(url, `UPDATE schema_migrations SET version = $1, dirty = true`, version)
		h.Equal(t, "migration after a kill", db.Migrate(t.Context()), nil)
		h.Equal(t, "version", h.Must(db.Schema(t.Context())), store.LatestSchema())
	}
	h.Exec(url, `UPDATE schema_migrations SET version = version + 1, dirty = true`)
	h.Equal(t, "a newer schema", errors.Join(db.Migrate(t.Context()), db.CheckSchema(t.Context())), nil)
}

func TestDownMigrationsLeaveNothing(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	downs := h.Must(fs.Glob(migrations.Files, "*.down.sql"))
	for i := range downs {
		h.Exec(url, string(h.Must(migrations.Files.ReadFile(downs[len(downs)-1-i]))))
	}
	h.Equal(t, "relations", h.Count(url, `SELECT count(*) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relname NOT LIKE 'schema_migrations%'`), 0)
}

const class = 8

// leased submits two jobs as a batch, and leases their slice.
func leased(t *testing.T, db *store.Store, term time.Duration) (string, store.Lease, []store.Work) {
	ctx := t.Context()
	h.Check(db.Migrate(ctx))
	upload := h.Must(db.BeginUpload(ctx, store.NewBatch{Priority: model.Normal}, time.Minute))
	var items []store.NewItem
	for _, n := range []byte{1, 2, 1} {
		items = append(items, store.NewItem{Class: class, Job: &store.NewJob{Hash: store.Hash{n}, Game: "stones", Version: 9, Input: []byte("{}")}})
	}
	h.Must(db.AddItems(ctx, upload.Key, 0, items, true))
	h.Check(db.CompleteUpload(ctx, upload.Key, []byte{1}, nil))
	lease := h.Must(db.Claim(ctx, h.Must(db.Offer(ctx, []int64{upload.Key}, []int{class}, 0))[0].SliceID, class, term))
	return upload.ID, lease, h.Must(db.Load(ctx, lease))
}

func solved(work []store.Work, version int, answer string) (s store.Settlement) {
	for _, w := range work {
		s.Results = append(s.Results, store.NewResult{JobID: w.JobID, Version: version, Result: model.Result{Answer: answer, Winners: []int{1}}})
	}
	return s
}

func answerOfFirst(t *testing.T, db *store.Store) string {
	return h.Must(db.Job(t.Context(), store.Hash{1}, nil)).Result.Answer
}

func TestALapsedLeaseIsFencedOut(t *testing.T) {
	db, _ := open(t)
	ctx := t.Context()
	id, stale, work := leased(t, db, -time.Second)
	_, err := db.Claim(ctx, stale.SliceID, class, time.Minute)
	h.Equal(t, "a claim before the lapse is counted", err, store.ErrLeaseLost)
	lapsed, _, err := db.ExpireLeases(ctx, 0, 2, &model.Error{})
	h.Equal(t, "lapsed", []any{lapsed, err}, []any{1, nil})

	fresh := h.Must(db.Claim(ctx, stale.SliceID, class, time.Minute))
	for _, err := range []error{db.Renew(ctx, stale, time.Minute), db.Release(ctx, stale), db.Settle(ctx, stale, solved(work, 1, "stale"))} {
		h.Equal(t, "a stale write", err, store.ErrLeaseLost)
	}
	h.Check(db.Settle(ctx, fresh, solved(work, 1, "fresh")))
	h.Equal(t, "a second settlement", db.Settle(ctx, fresh, solved(work, 1, "twice")), store.ErrLeaseLost)
	h.Equal(t, "answer", answerOfFirst(t, db), "fresh")
	h.Equal(t, "counts", h.Must(db.Batch(ctx, id)).Counts, model.Counts{Total: 3, Solved: 3})
}

func TestLeasesDoNotLapseJustAfterPostgresStarts(t *testing.T) {
	db, _ := open(t)
	leased(t, db, -time.Second)
	lapsed, _, err := db.ExpireLeases(t.Context(), time.Hour, 2, &model.Error{})
	h.Equal(t, "lapsed", []any{lapsed, err}, []any{0, nil})
}

func TestOnlyANewerSolverReplacesAResult(t *testing.T) {
	db, _ := open(t)
	for _, c := range []struct {
		version      int
		answer, want string
	}{{2, "first", "first"}, {2, "same", "first"}, {1, "older", "first"}, {3, "newer", "newer"}} {
		_, lease, work := leased(t, db, time.Minute)
		h.Check(db.Settle(t.Context(), lease, solved(work, c.version, c.answer)))
		h.Equal(t, "answer", answerOfFirst(t, db), c.want)
	}
}

func TestASettlementMovesEveryItemOfAnUnsolvedJob(t *testing.T) {
	db, _ := open(t)
	id, lease, work := leased(t, db, time.Minute)
	h.Equal(t, "items of the first job", work[0].Items, 2)
	outcome := solved(work[1:], 1, "SK")
	outcome.Rests = []store.Rest{{JobIDs: []int64{work[0].JobID}, Class: class, Error: model.Errorf(model.TimeLimit, "slow")}}
	h.Check(db.Settle(t.Context(), lease, outcome))
	h.Equal(t, "counts", h.Must(db.Batch(t.Context(), id)).Counts, model.Counts{Total: 3, Solved: 1, Failed: 2})
	failed := h.Must(db.Items(t.Context(), id, store.ItemQuery{State: model.Failed, Limit: 9})).Data
	h.Equal(t, "failed items", []any{failed[0].Index, failed[1].Index, failed[1].Error}, []any{0, 2, "slow"})
}
