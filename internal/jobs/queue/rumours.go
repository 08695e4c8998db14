package queue

import (
	"slices"
	"time"

	"cairn/internal/store"
)

// rumour is a hinted slice, which another worker may well have claimed by now.
type rumour struct {
	store.Ticket
	submitted bool
	heard     time.Time
}

// By the time that a rumour is dropped, its slice has a task.
const (
	maxRumours = 256
	rumourLife = 5 * time.Second
)

// hear takes rumours, new or handed back.
func (r *room) hear(rumours []rumour) {
	r.change(func() {
		for _, next := range rumours {
			if i := slices.IndexFunc(r.rumours, func(old rumour) bool { return old.SliceID == next.SliceID }); i >= 0 {
				r.rumours[i].submitted = r.rumours[i].submitted || next.submitted
			} else {
				r.rumours = append(r.rumours, next)
			}
		}
		slices.SortStableFunc(r.rumours, func(a, b rumour) int { return a.heard.Compare(b.heard) })
		// A flood of offers must not push a submission out.
		for len(r.rumours) > maxRumours {
			i := max(slices.IndexFunc(r.rumours, func(old rumour) bool { return !old.submitted }), 0)
			r.rumours = slices.Delete(r.rumours, i, i+1)
		}
	})
}

func (r *room) takeRumours(wanted func(rumour) bool) (taken []rumour) {
	r.rumours = slices.DeleteFunc(r.rumours, func(old rumour) bool {
		if wanted(old) {
			taken = append(taken, old)
		}
		return wanted(old)
	})
	return taken
}
