package queue

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"cairn/internal/store"
)

// room shares a worker's slots and memory among slices. Work gets its seat before its lease.
//
// Tasks come first, in their order, which has the priorities in it. Hinted
// slices get the room that no task wants. Beside the slots is the quick lane:
// one more seat, in which work of the smallest class may stay for a moment.
type room struct {
	slots       int
	memory      int64 // of the slots together
	laneBytes   int64 // for the solver in the quick lane
	startHinted func(*seat, []rumour)

	mu       sync.Mutex
	seats    []*seat
	requests []*request
	rumours  []rumour // oldest first
	laneTurn bool     // whether a rumour or a task gets the quick lane next
	closed   bool
	emptied  sync.WaitGroup
}

// demand is what some work asks of the room.
type demand struct {
	class int
	short bool // it may be quick, and so may have the quick lane
	alone bool // it wants every slot
}

func demandOf(t store.Track) demand {
	return demand{class: t.Class, short: t.Class == SmallestClass && !t.Overstayed}
}

// seat is room that has been granted.
type seat struct {
	demand
	inLane bool
	since  time.Time
}

// request is a task that waits for a seat.
type request struct {
	demand
	granted chan *seat // closed, if the room is
}

func newRoom(limit int64, slots int) *room {
	r := &room{slots: slots, memory: min(limit-processBytes, limit/8*7), laneBytes: leastSolverBytes}
	if r.memory >= bytesOf(slices.Max(classesWithin(limit)))+bytesOf(SmallestClass) {
		r.memory, r.laneBytes = r.memory-bytesOf(SmallestClass), solverBytes(SmallestClass)
	}
	return r
}

// capacity returns how many slices of a class the slots can run at once.
func (r *room) capacity(class int) int { return min(int(r.memory/bytesOf(class)), r.slots) }

var errNotAdmitted = errors.New("the worker is stopping, or the slice has moved on")

// admit waits for a seat, for as long as wanted, which it asks now and then, says so.
func (r *room) admit(ctx context.Context, d demand, wanted func() bool) (*seat, error) {
	waiting := &request{d, make(chan *seat, 1)}
	r.change(func() { r.requests = append(r.requests, waiting) })
	for {
		select {
		case s, ok := <-waiting.granted:
			if !ok {
				return nil, errNotAdmitted
			}
			return s, nil
		case <-time.After(reconcileEvery):
			if ctx.Err() != nil || !wanted() {
				r.change(func() { r.dismiss(waiting) })
			}
		}
	}
}

// dismiss turns a request away, unless it has its seat.
func (r *room) dismiss(waiting *request) {
	if i := slices.Index(r.requests, waiting); i >= 0 {
		r.requests = slices.Delete(r.requests, i, i+1)
		close(waiting.granted)
	}
}

// leave gives a seat up.
func (r *room) leave(s *seat) {
	r.change(func() { r.seats = slices.DeleteFunc(r.seats, func(other *seat) bool { return other == s }) })
	r.emptied.Done()
}

// close turns away all work that has no seat, and waits until that which has one has left.
func (r *room) close() {
	r.change(func() { r.closed = true })
	r.emptied.Wait()
}

// change makes a change, and then grants whatever seats can be.
func (r *room) change(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if change(); r.closed {
		for len(r.requests) > 0 {
			r.dismiss(r.requests[0])
		}
		return
	}
	r.rumours = slices.DeleteFunc(r.rumours, func(old rumour) bool { return time.Since(old.heard) > rumourLife })
	r.fillSlots()
	if !slices.ContainsFunc(r.seats, func(s *seat) bool { return s.inLane }) {
		r.fillLane()
	}
}

func (r *room) fillSlots() {
	var first *demand // of the tasks that must wait
	for _, waiting := range slices.Clone(r.requests) {
		if r.fits(waiting.demand, first) {
			r.grant(waiting, false)
		} else if first == nil {
			first = &waiting.demand
		}
	}
	for {
		i := slices.IndexFunc(r.rumours, func(old rumour) bool { return r.fits(demandOf(old.Track), first) })
		if i < 0 {
			return
		}
		d := demandOf(r.rumours[i].Track)
		alike := r.takeRumours(func(old rumour) bool { return demandOf(old.Track) == d })
		slices.SortStableFunc(alike, func(a, b rumour) int { return cmp.Compare(weights[b.Priority], weights[a.Priority]) })
		r.startHinted(r.seat(d, false), alike)
	}
}

// fits reports whether there is room for a demand now. To pass one that waits, it must
// be smaller, and leave that one its memory; so large work is never starved.
func (r *room) fits(d demand, ahead *demand) bool {
	slots, bytes := r.inUse(func(*seat) bool { return true })
	if slots == r.slots || d.alone && slots > 0 || bytes+bytesOf(d.class) > r.memory {
		return false
	}
	if ahead == nil {
		return true
	}
	_, smaller := r.inUse(func(s *seat) bool { return s.class <= d.class })
	return !ahead.alone && d.class < ahead.class && smaller+bytesOf(d.class)+bytesOf(ahead.class) <= r.memory
}

// fillLane gives the quick lane in turn to the newest submission and to the oldest
// task. So no number of slow games that have yet to show it stands before a quick one.
func (r *room) fillLane() {
	short := demand{class: SmallestClass, short: true}
	task := slices.IndexFunc(r.requests, func(waiting *request) bool { return waiting.short })
	r.laneTurn = !r.laneTurn
	if task < 0 || r.laneTurn {
		rumours := r.takeRumours(func(old rumour) bool { return old.submitted && demandOf(old.Track) == short })
		if slices.Reverse(rumours); len(rumours) == 0 && task < 0 {
			rumours = r.takeRumours(func(old rumour) bool { return demandOf(old.Track) == short })
		}
		if len(rumours) > 0 {
			r.startHinted(r.seat(short, true), rumours)
			return
		}
	}
	if task >= 0 {
		r.grant(r.requests[task], true)
	}
}

func (r *room) grant(waiting *request, inLane bool) {
	waiting.granted <- r.seat(waiting.demand, inLane)
	r.dismiss(waiting)
}

func (r *room) seat(d demand, inLane bool) *seat {
	s := &seat{d, inLane, time.Now()}
	r.seats = append(r.seats, s)
	r.emptied.Add(1)
	return s
}

// inUse returns the slots and memory of some of the seats, the quick lane aside.
func (r *room) inUse(counts func(*seat) bool) (slots int, bytes int64) {
	for _, s := range r.seats {
		if !s.inLane && counts(s) {
			if slots, bytes = slots+1, bytes+bytesOf(s.class); s.alone {
				slots = r.slots
			}
		}
	}
	return slots, bytes
}

// reserved returns the memory that is set aside.
func (r *room) reserved() (bytes int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.seats {
		bytes += r.solverBytes(s) + bufferBytes
	}
	return bytes
}

// solverBytes returns how much a solver may allocate in a seat.
func (r *room) solverBytes(s *seat) int64 {
	if s.inLane {
		return r.laneBytes
	}
	return solverBytes(s.class)
}

// longSolve is the age from which a solve counts as holding its slot, and not as passing through.
const longSolve = time.Second

// openClass returns the largest class that the long solves leave room for, or zero.
func (r *room) openClass() (open int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	slots, bytes := r.inUse(func(s *seat) bool { return time.Since(s.since) > longSolve })
	for _, class := range classes {
		if slots < r.slots && bytes+bytesOf(class) <= r.memory {
			open = class
		}
	}
	return open
}
