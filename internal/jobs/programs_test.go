package jobs

import (
	"slices"
	"testing"
)

func TestAStreakOfSlowInputsBelongsToOneBatch(t *testing.T) {
	var s ownSolver
	var skipped []int
	for _, batchID := range []int64{1, 1, 1, 2, 2} {
		skipped = append(skipped, s.extendStreak(batchID))
	}
	s.endStreak()
	skipped = append(skipped, s.extendStreak(2))
	if want := []int{0, 1, 2, 0, 1, 0}; !slices.Equal(skipped, want) {
		t.Errorf("skipped %v tries, want %v", skipped, want)
	}
}
