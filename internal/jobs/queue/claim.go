package queue

import (
	"context"
	"errors"
	"slices"

	"cairn/internal/model"
	"cairn/internal/store"
)

// awaitRoomAndWork works on a slice once there is room, and reports whether it came to that.
func (w *Worker) awaitRoomAndWork(sliceID int64, d demand) bool {
	s, err := w.room.admit(w.taking, d, func() bool {
		unclaimed, err := w.Store.Unclaimed(w.taking, sliceID)
		return unclaimed || err != nil
	})
	if err != nil {
		return false
	}
	if lease, ok := w.claim(s, sliceID); ok {
		w.attempt(s, lease, w.Refill)
	} else {
		w.room.leave(s)
	}
	return true
}

// followRumours works on the first of some hinted slices that is still to be had. That makes its task a no-op.
func (w *Worker) followRumours(s *seat, rumours []rumour) {
	ids := make([]int64, len(rumours))
	for i, r := range rumours {
		ids[i] = r.SliceID
	}
	lease, ok := w.claim(s, ids...)
	if !ok {
		w.room.leave(s)
		return
	}
	i := slices.Index(ids, lease.SliceID)
	w.room.hear(rumours[i+1:])
	if rumours[i].submitted {
		w.attempt(s, lease, w.refillLater)
	} else {
		w.attempt(s, lease, w.Refill)
	}
}

// claim leases one of some slices for a seat.
func (w *Worker) claim(s *seat, sliceIDs ...int64) (lease store.Lease, ok bool) {
	claim := store.Claim{SliceIDs: sliceIDs, Class: s.class, Worker: w.config.ID, Skills: w.skills, Term: LeaseTerm, Quick: s.inLane, Alone: s.alone}
	err := w.persist(w.taking, "claim a slice", func(ctx context.Context) (err error) {
		if claim.Unheard {
			claim.Held = w.pulse.heldIDs()
		}
		lease, err = w.Store.Claim(ctx, claim)
		claim.Unheard = true
		return err
	})
	if !errors.Is(err, store.ErrLeaseLost) {
		w.Report(w.taking, "claim a slice", err)
	}
	return lease, err == nil
}

// persist tries an exchange until Postgres is back, so that its outage neither
// wastes finished work nor lets a lease lapse and count against an input. A stop ends
// the trying, but not an exchange under way: a claim that it cut short might stand, unknown to anybody.
func (w *Worker) persist(ctx context.Context, what string, exchange func(context.Context) error) error {
	for {
		err := Step(w.solving, exchange)
		if model.CodeOf(err) != model.Unavailable && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		if w.Report(ctx, what, err); !Sleep(ctx, renewEvery) {
			return err
		}
	}
}
