package jobs

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"cairn/internal/model"
	"cairn/internal/store"
)

func TestEachClassFitsTheWorkerThatItNames(t *testing.T) {
	for i, class := range classes {
		memory := workerMemory(class)
		if want := []int64{40, 64, 128, 256, 1024, 4096}[i] * mebibyte; memory != want {
			t.Errorf("class %d needs %s, want %s", class, FormatBytes(memory), FormatBytes(want))
		}
		if slices.Contains(classesWithin(memory-1), class) || newAdmission(memory, 4).capacity(class) < 1 {
			t.Errorf("class %d does not start at %s", class, FormatBytes(memory))
		}
	}
}

func TestSmallWorkNeitherStarvesNorWaitsForLarge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		a := newAdmission(256*mebibyte, 64)
		admitted := make(chan func(), 1)
		try := func(class int) func() {
			go func() {
				if release, err := a.admit(ctx, class, false); err == nil {
					admitted <- release
				}
			}()
			select {
			case release := <-admitted:
				return release
			case <-time.After(time.Second):
				return nil
			}
		}
		medium := try(96)
		if try(192) != nil {
			t.Fatal("288 MiB were admitted under a cap of 256")
		}
		if try(8) == nil {
			t.Fatal("small work waited for large")
		}
		if try(8) != nil {
			t.Fatal("small work took memory that large work was waiting for")
		}
		medium()
		<-admitted
		<-admitted
		if got := a.reserved.Load(); got != (192+8+8)*mebibyte {
			t.Errorf("%s is reserved", FormatBytes(got))
		}
	})
}

func TestLotsHoldOneClassAndKeepRepeatsTogether(t *testing.T) {
	game := func(hash byte, class int, cost time.Duration) entry {
		return entry{NewItem: store.NewItem{Class: class, Job: &store.NewJob{Hash: store.Hash{hash}}}, cost: cost}
	}
	var lots []int
	for _, item := range assignLots([]entry{game(1, 8, sliceTime/2), game(2, 32, time.Hour), game(3, 8, sliceTime/2), game(4, 8, 1), game(1, 8, sliceTime/2), game(5, 32, 1)}) {
		lots = append(lots, item.Lot)
	}
	if want := []int{0, 1, 0, 3, 0, 5}; !slices.Equal(lots, want) {
		t.Errorf("got %v, want %v", lots, want)
	}
}

func TestObstacle(t *testing.T) {
	worker := []store.Worker{{Worker: model.Worker{MemoryBytes: 256 * mebibyte}, LargestClass: 192}}
	boards := func(class int, items int64) store.Backlog {
		return store.Backlog{Class: class, Items: items, Game: "expansion"}
	}
	for want, l := range map[string]load{
		"": {workers: worker, backlog: []store.Backlog{boards(192, 5)}},
		"1 board needs a worker with 1 GiB; the largest has 256 MiB":       {workers: worker, backlog: []store.Backlog{boards(8, 5), boards(768, 1)}},
		"3 boards need a worker with up to 4 GiB; the largest has 256 MiB": {workers: worker, backlog: []store.Backlog{boards(768, 1), boards(3072, 2)}},
		"1 board needs a worker with 64 MiB; no worker is running":         {backlog: []store.Backlog{boards(8, 5), boards(32, 1)}},
	} {
		if got := model.Text(l.obstacle()); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
