package placing

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func reasonOf(err error) string {
	if none, ok := errors.AsType[*NoPlace](err); ok {
		return none.Reason
	}
	return ""
}

func TestAHopelessDistanceIsProvenSoWithinAFewWalks(t *testing.T) {
	const side = 512
	nine := Brief{Placed: []int{1, 2, 3, 4, 5, 6, 7, 8, 9}, Step: 1, Apart: side * 6 / 5}
	_, err := NewSiteWithin(openMap(side, side, 9), nine, 4*side*side)
	if !strings.HasPrefix(reasonOf(err), "there is no way to keep 9 castles 614 steps") {
		t.Errorf("got %v", err)
	}
}

func TestTheLimitOnTheSearchChangesNoLayout(t *testing.T) {
	brief := Brief{Placed: []int{1, 2, 3, 4}, Step: 1, Apart: 60}
	if _, err := NewSiteWithin(openMap(80, 80, 4), brief, 0); !strings.Contains(reasonOf(err), "within the limit") {
		t.Errorf("with no room to search, got %v", err)
	}
	limited, limitedErr := NewSiteWithin(openMap(80, 80, 4), brief, 100*80*80)
	free, freeErr := NewSite(openMap(80, 80, 4), brief)
	if err := errors.Join(limitedErr, freeErr); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(limited.fallback, free.fallback) {
		t.Errorf("got %v, want %v", limited.fallback, free.fallback)
	}
}

func TestNoWayIsSaidOnlyWhereThereIsNone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(2, 7).Draw(t, "width")
		height := rapid.IntRange(2, 7).Draw(t, "height")
		m := openMap(width, height, 3)
		for range rapid.IntRange(0, width*height/4).Draw(t, "walls") {
			m.Row(rapid.IntRange(0, height-1).Draw(t, "y"))[rapid.IntRange(0, width-1).Draw(t, "x")] = Wall
		}
		brief := Brief{Placed: []int{1, 2, 3}, Step: 1, Apart: rapid.IntRange(2, width+height).Draw(t, "apart")}
		if _, err := NewSite(m, brief); !strings.HasPrefix(reasonOf(err), "there is no way") {
			return
		}
		spots := allowed(m, brief)
		for _, a := range spots {
			fromA := steps(m, a)
			for _, b := range spots {
				fromB := steps(m, b)
				for _, c := range spots {
					if min(fromA[b], fromA[c], fromB[c]) >= brief.Apart {
						t.Fatalf("%v, %v and %v are %d apart", a, b, c, brief.Apart)
					}
				}
			}
		}
	})
}
