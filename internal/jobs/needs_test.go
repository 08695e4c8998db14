package jobs

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cairn/internal/game"
	"cairn/internal/store"
)

func TestASliceHasOneNeedAndKeepsRepeatsTogether(t *testing.T) {
	first, second := &game.Type{Name: "first", Version: 1}, &game.Type{Name: "second", Version: 1}
	job := func(hash byte, of *game.Type, class int, cost time.Duration) entry {
		need := store.Need{Skill: of.Name, Class: class}
		return entry{
			NewItem: store.NewItem{Need: need, Job: &store.NewJob{Hash: store.Hash{hash}}},
			cost:    game.Cost{Time: cost},
		}
	}
	const half = game.SliceTime / 2
	var numbers []int
	for _, item := range plan([]entry{
		job(1, first, 8, half), job(2, first, 32, time.Hour), job(3, first, 8, half), job(4, first, 8, 1),
		job(1, first, 8, half), job(5, first, 32, 1), job(6, second, 8, 1),
	}) {
		numbers = append(numbers, item.SliceNumber)
	}
	if diff := cmp.Diff([]int{0, 1, 0, 3, 0, 5, 6}, numbers); diff != "" {
		t.Error(diff)
	}
}
