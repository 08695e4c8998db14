package queue

import (
	"slices"
	"strings"
	"testing"

	"cairn/internal/store"
	"cairn/model"
)

func TestEachClassFitsTheWorkerThatItNames(t *testing.T) {
	for i, class := range classes {
		memory := WorkerMemory(class)
		if want := []int64{40, 64, 128, 256, 1024, 4096}[i] * mebibyte; memory != want {
			t.Errorf("class %d needs %s, want %s", class, model.FormatBytes(memory), model.FormatBytes(want))
		}
		if slices.Contains(classesWithin(memory-1), class) ||
			len(fill(newSlots(memory, 1), line(class, store.Long, model.Normal))) < 1 {
			t.Errorf("class %d does not start at %s", class, model.FormatBytes(memory))
		}
	}
}

func TestObstacle(t *testing.T) {
	// A worker's long solves leave it slots for the classes up to some size, and for short work of the smallest.
	workers := func(open int, skills ...string) []store.Worker {
		blocked := slices.DeleteFunc(newSlots(256*mebibyte, 1).lines, func(l store.Line) bool {
			return l.Class <= open || l == short
		})
		return []store.Worker{{
			Worker: model.Worker{MemoryBytes: 256 * mebibyte}, LargestClass: 192, BlockedLines: blocked,
			Skills: append(skills, "board"),
		}}
	}
	boards := func(class int, items int64) store.Backlog {
		need := store.Need{Skill: "board", Class: class, Length: store.Short}
		return store.Backlog{Need: need, Priority: model.Normal, Items: items, Unleased: items}
	}
	slow, newer, retried, running := boards(8, 2), boards(8, 1), boards(8, 9), boards(96, 1)
	slow.Length = store.Long
	newer.Skill = "cube"
	retried.Retried = 1
	running.Unleased = 0
	duplicate := running
	duplicate.Duplicates = 1
	for _, c := range []struct {
		workers []store.Worker
		backlog []store.Backlog
		want    string
	}{
		{workers(192), []store.Backlog{boards(192, 5)}, ""},
		{workers(0), []store.Backlog{boards(8, 5), running}, ""},
		{nil, []store.Backlog{boards(8, 5)}, "no worker is running"},
		{
			workers(192), []store.Backlog{boards(8, 5), boards(768, 1)},
			"1 board needs a worker with 1 GiB; the largest has 256 MiB",
		},
		{
			workers(192), []store.Backlog{boards(768, 1), boards(3072, 2)},
			"3 boards need a worker with up to 4 GiB; the largest has 256 MiB",
		},
		{nil, []store.Backlog{boards(8, 5), boards(32, 1)}, "1 board needs a worker with 64 MiB; no worker is running"},
		{workers(192, "other"), []store.Backlog{newer}, "1 cube needs a newer worker"},
		{workers(192, "cube"), []store.Backlog{newer}, ""},
		{workers(192), []store.Backlog{retried}, "1 board is being tried again after an error"},
		{workers(0), []store.Backlog{duplicate}, "1 board waits for an earlier request of the same"},
		{workers(0), []store.Backlog{slow}, "2 boards wait for a free slot"},
		{workers(32), []store.Backlog{slow, boards(96, 1)}, "1 board waits for a free slot"},
	} {
		got := model.Text(
			Obstacle(
				store.Demand{Backlog: c.backlog, Workers: c.workers},
				Surroundings{},
				func(skill string) string { return skill },
			),
		)
		if !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
