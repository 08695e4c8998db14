package store_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"cairn/internal/store"
	"cairn/model"
	h "cairn/test/harness"
)

// addBatch stores a batch with a slice for each of some jobs, and returns its id.
func addBatch(t *testing.T, db *store.Store, need store.Need, jobs ...byte) int64 {
	upload := h.Must(db.BeginUpload(t.Context(), store.NewBatch{Priority: model.Normal}, time.Minute))(t)
	var items []store.NewItem
	for i, n := range jobs {
		job := &store.NewJob{Hash: store.Hash{n}, Version: 1, Input: []byte("{}"), Text: store.Text{Tail: []byte{}}}
		items = append(items, store.NewItem{Need: need, SliceNumber: i, Job: job})
	}
	h.Must(db.AddItems(t.Context(), upload, store.Chunk{Items: items}))(t)
	return upload.BatchID
}

func TestAClaimNeedsTheSkill(t *testing.T) {
	db, _ := migrated(t)
	addBatch(t, db, store.Need{Skill: "games/chess/2", Class: need.Class, Length: need.Length}, 1)
	older := bid(time.Minute)
	older.Skills = []string{"games", "games/chess/1"}
	h.Equal(t, "an older solver's claim", h.Must(db.Claim(t.Context(), older))(t), nil)
	h.Equal(t, "its lines with work", len(h.Must(db.LinesWithWork(t.Context(), older.Lines, older.Skills))(t)), 0)
	newer := older
	newer.Skills = append(newer.Skills, "games/chess/2")
	h.Equal(t, "a newer one's lines", h.Must(db.LinesWithWork(t.Context(), newer.Lines, newer.Skills))(t), newer.Lines)
	h.Equal(t, "its claim", h.Must(db.Claim(t.Context(), newer))(t).Skill, "games/chess/2")
}

func TestAClaimTakesTheOldestOrTheForemostOfTheFirstLineWithWork(t *testing.T) {
	db, _ := migrated(t)
	long := store.Need{Skill: need.Skill, Class: need.Class, Length: store.Long}
	ofLong := addBatch(t, db, long, 9)
	large := addBatch(t, db, need, 1, 2, 3)
	small := addBatch(t, db, need, 4)
	h.Equal(t, "claimable", len(h.Must(db.Claimable(t.Context(), 3))(t)), 1+3)

	c := bid(time.Minute)
	c.Lines = []store.Line{
		{Class: 32, Length: store.Short, Priority: model.Normal},
		line,
		{Class: 8, Length: store.Long, Priority: model.Normal},
	}
	var order [][2]int64
	for _, c.Oldest = range []bool{true, false, false, true, true} {
		lease := h.Must(db.Claim(t.Context(), c))(t)
		order = append(order, [2]int64{lease.BatchID, lease.First})
	}
	h.Equal(t, "batches and indexes", order, [][2]int64{{large, 0}, {small, 0}, {large, 1}, {large, 2}, {ofLong, 0}})
}

func TestWorkersThatClaimAtOnceRunALongGameOnce(t *testing.T) {
	db, _ := migrated(t)
	c := bid(time.Minute)
	c.Lines[0].Length = store.Long
	for job := range byte(10) {
		for range 8 {
			addBatch(t, db, store.Need{Skill: need.Skill, Class: need.Class, Length: store.Long}, job)
		}
		var workers sync.WaitGroup
		var leases atomic.Int64
		for range 8 {
			workers.Go(func() {
				if h.Must(db.Claim(t.Context(), c))(t) != nil {
					leases.Add(1)
				}
			})
		}
		workers.Wait()
		h.Equal(t, "leases", leases.Load(), 1)
	}
}

func TestOnlyAClaimThatWasNotHeardIsReleased(t *testing.T) {
	db, _ := migrated(t)
	addBatch(t, db, need, 1, 2)
	heard := claim(t, db, time.Minute)
	unheard := claim(t, db, time.Minute)
	h.Check(t, db.ReleaseUnheard(t.Context(), "another", nil))
	h.Check(t, db.ReleaseUnheard(t.Context(), "w", []int64{heard.SliceID}))
	h.Equal(t, "the next claim", claim(t, db, time.Minute).SliceID, unheard.SliceID)
	h.Check(t, db.Release(t.Context(), heard, 0))
}

func TestTheDuplicatesOfASolvedGameNeedNoLongSlot(t *testing.T) {
	db, _ := migrated(t)
	ctx := t.Context()
	long := store.Need{Skill: need.Skill, Class: need.Class, Length: store.Long}
	addBatch(t, db, long, 1)
	duplicate := addBatch(t, db, long, 2, 1)
	c := bid(time.Minute)
	c.Lines[0].Length = store.Long
	c.Oldest = true
	first := *h.Must(db.Claim(ctx, c))(t)
	h.Check(t, db.Settle(ctx, first, solved(h.Must(db.Load(ctx, first))(t), 1, "SK")))
	short := claim(t, db, time.Minute)
	h.Equal(t, "the short slice", []int64{short.BatchID, short.First}, []int64{duplicate, 1})
	h.Equal(t, "another", h.Must(db.Claim(ctx, bid(time.Minute)))(t), nil)
}
