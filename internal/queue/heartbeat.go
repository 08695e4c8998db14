package queue

import (
	"context"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"cairn/internal/model"
	"cairn/internal/store"
)

// pulse is what a worker's heartbeat tells.
type pulse struct {
	mu       sync.Mutex
	attempts map[*attempt]bool
	born     time.Time
	tallies  [60]tally // of the last minute

	sent    time.Time // these two are the heartbeat's alone
	wasBusy bool
}

// tally is the items solved in one second of a worker's life.
type tally struct{ second, items int }

func newPulse() *pulse { return &pulse{attempts: map[*attempt]bool{}, born: time.Now()} }

func (p *pulse) hold(a *attempt) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.attempts[a] = true
}

func (p *pulse) drop(a *attempt) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.attempts, a)
}

func (p *pulse) held() []*attempt {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Keys(p.attempts))
}

func (p *pulse) heldIDs() (ids []int64) {
	for _, a := range p.held() {
		ids = append(ids, a.SliceID)
	}
	return ids
}

func (p *pulse) count(items int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	second := int(time.Since(p.born).Seconds())
	t := &p.tallies[second%len(p.tallies)]
	if t.second != second {
		*t = tally{second: second}
	}
	t.items += items
}

// rate returns the items a second over the last minute, or over the worker's life if that is shorter.
func (p *pulse) rate() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	age, items := time.Since(p.born).Seconds(), 0
	for _, t := range p.tallies {
		if int(age)-t.second < len(p.tallies) {
			items += t.items
		}
	}
	return math.Round(100*float64(items)/min(max(age, 1), float64(len(p.tallies)))) / 100
}

// logAfter is how long a solve runs before the log says so.
const logAfter = 5 * time.Second

// heartbeat tells that the worker lives, renews its leases, and stops the work on those that are lost.
func (w *Worker) heartbeat(ctx context.Context) {
	attempts := w.pulse.held()
	busy := len(attempts) > 0 || w.pulse.wasBusy
	if !busy && time.Since(w.pulse.sent) < idleHeartbeatEvery {
		return
	}
	w.pulse.sent = time.Now()
	w.pulse.wasBusy = len(attempts) > 0

	leases := leasesToRenew(attempts)
	var lost []store.Lease
	send := func(ctx context.Context) (err error) {
		lost, err = w.Store.Heartbeat(ctx, w.describe(), leases, LeaseTerm)
		return err
	}
	err := Step(ctx, send)
	if model.CodeOf(err) == model.Unavailable {
		err = Step(ctx, send) // that connection may have been the only fault
	}
	w.Report(ctx, "send a heartbeat", err)
	for _, a := range attempts {
		isOwn := func(l store.Lease) bool { return l.SliceID == a.SliceID && l.Generation == a.Generation }
		if slices.ContainsFunc(lost, isOwn) {
			a.interrupt()
		}
	}
	if busy {
		w.Report(ctx, "look at the waiting work", Step(ctx, w.lookAtLines))
	}
}

// leasesToRenew leaves out those that are new, since most end before they need it. It logs a solve that is long.
func leasesToRenew(attempts []*attempt) (leases []store.Lease) {
	for _, a := range attempts {
		age := time.Since(a.began)
		if age > renewEvery/2 {
			leases = append(leases, a.current())
		}
		if age > logAfter && !a.logged {
			a.logged = true
			a.log.Info("a long solve is under way; short or more urgent work goes on beside it", "items", a.Size)
		}
	}
	return leases
}

// lookAtLines lets a busy worker learn of work for which it takes no hints:
// large work that it must save memory for, and urgent work that may start beside its long solves.
func (w *Worker) lookAtLines(ctx context.Context) error {
	withWork, err := w.Store.LinesWithWork(ctx, w.slots.lines, w.skills)
	w.slots.saveFor(withWork)
	if slices.ContainsFunc(w.slots.open(), func(line store.Line) bool { return slices.Contains(withWork, line) }) {
		w.wake()
	}
	w.widenHints()
	return err
}
