package queue

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cairn/internal/store"
)

// ask queues a task, and returns a function that gives its seat, or nil while it waits.
func ask(r *room, d demand) func() *seat {
	waiting := &request{d, make(chan *seat, 1)}
	r.change(func() { r.requests = append(r.requests, waiting) })
	var granted *seat
	return func() *seat {
		if granted == nil && len(waiting.granted) > 0 {
			granted = <-waiting.granted
		}
		return granted
	}
}

var short, long = demand{class: 8, short: true}, demand{class: 8}

func TestSmallWorkNeitherStarvesNorWaitsForLarge(t *testing.T) {
	r := newRoom(256*mebibyte, 64)
	medium, large := ask(r, demand{class: 96})(), ask(r, demand{class: 192})
	if large() != nil {
		t.Fatal("288 MiB were admitted under a cap of 256")
	}
	for range 3 {
		if ask(r, long)() == nil {
			t.Fatal("small work waited for memory that large work does not need")
		}
	}
	if ask(r, long)() != nil {
		t.Fatal("small work took memory that large work was waiting for")
	}
	if s := ask(r, short)(); s == nil || !s.inLane {
		t.Fatal("short work did not get the quick lane")
	}
	if r.leave(medium); large() == nil || r.reserved() != (192+3*8+8)*mebibyte {
		t.Errorf("large work has the seat %v, and %d MiB are reserved", large(), r.reserved()/mebibyte)
	}
}

func TestTheQuickLaneIsThereUnderAnyCapAndConcurrency(t *testing.T) {
	for _, class := range classes {
		r := newRoom(workerMemory(class), 1)
		if ask(r, demand{class: class})() == nil || ask(r, long)() != nil || ask(r, short)() == nil {
			t.Errorf("beside class %d, the seats are %v", class, r.seats)
		}
	}
}

func TestASuspectGetsEverySlotButNotTheLane(t *testing.T) {
	r := newRoom(256*mebibyte, 4)
	first, suspect, later := ask(r, long)(), ask(r, demand{class: 8, alone: true}), ask(r, long)
	if suspect() != nil || later() != nil {
		t.Fatal("the suspect did not wait, or was passed")
	}
	if r.leave(first); suspect() == nil || later() != nil || ask(r, short)() == nil {
		t.Errorf("the seats are %v", r.seats)
	}
}

func TestTheLaneTakesTurnsBetweenTheNewestSubmissionAndTheOldestTask(t *testing.T) {
	r := newRoom(256*mebibyte, 1)
	var order []int64
	var lane *seat
	var unused []rumour
	r.startHinted = func(s *seat, rumours []rumour) {
		lane, order, unused = s, append(order, rumours[0].SliceID), rumours[1:]
	}
	ask(r, long)
	lane = ask(r, short)()
	tasks := []func() *seat{ask(r, short), ask(r, short), ask(r, short)}
	for id := range int64(100 + maxRumours) {
		ticket := store.Ticket{SliceID: id + 1, Need: store.Need{Track: store.Track{Class: 8}}}
		r.hear([]rumour{{ticket, id < 99, time.Now().Add(time.Duration(id))}})
	}
	for range 4 {
		r.leave(lane)
		if tasks[0]() != nil {
			lane, order, tasks = tasks[0](), append(order, 0), tasks[1:]
		}
		r.hear(unused)
		unused = nil
	}
	if order[0] == 0 {
		order = slices.Concat(order[1:], order[:1])
	}
	if diff := cmp.Diff([]int64{99, 0, 98, 0}, order); diff != "" {
		t.Error(diff)
	}
}
