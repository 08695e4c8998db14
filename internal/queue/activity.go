package queue

import (
	"maps"
	"math"
	"slices"
	"sync"
	"time"
)

// activity is what a worker's heartbeat reports: the attempts that it holds, and its rate.
type activity struct {
	mu       sync.Mutex
	attempts map[*attempt]bool
	born     time.Time
	seconds  [60]solvedIn // of the last minute

	sent    time.Time // only the heartbeat uses these two
	wasBusy bool
}

// solvedIn is the items solved in one second of a worker's life.
type solvedIn struct{ second, items int }

func newActivity() *activity { return &activity{attempts: map[*attempt]bool{}, born: time.Now()} }

func (act *activity) hold(a *attempt) {
	act.mu.Lock()
	defer act.mu.Unlock()
	act.attempts[a] = true
}

func (act *activity) drop(a *attempt) {
	act.mu.Lock()
	defer act.mu.Unlock()
	delete(act.attempts, a)
}

func (act *activity) held() []*attempt {
	act.mu.Lock()
	defer act.mu.Unlock()
	return slices.Collect(maps.Keys(act.attempts))
}

func (act *activity) heldIDs() (ids []int64) {
	for _, a := range act.held() {
		ids = append(ids, a.SliceID)
	}
	return ids
}

func (act *activity) count(items int) {
	act.mu.Lock()
	defer act.mu.Unlock()
	second := int(time.Since(act.born).Seconds())
	t := &act.seconds[second%len(act.seconds)]
	if t.second != second {
		*t = solvedIn{second: second}
	}
	t.items += items
}

// rate returns the items a second over the last minute. A worker that is younger divides by the whole minute too,
// so that all workers' rates cover the same time, and add up to the service's.
func (act *activity) rate() float64 {
	act.mu.Lock()
	defer act.mu.Unlock()
	second := int(time.Since(act.born).Seconds())
	items := 0
	for _, t := range act.seconds {
		if second-t.second < len(act.seconds) {
			items += t.items
		}
	}
	return math.Round(100*float64(items)/float64(len(act.seconds))) / 100
}
