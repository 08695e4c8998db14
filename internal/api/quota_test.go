package api

import (
	"math"
	"strings"
	"testing"

	"cairn/model"
)

func TestAShareIsThreeQuartersButAtLeastOne(t *testing.T) {
	shares := map[int64]int64{1: 1, 2: 1, 3: 2, 4: 3, 7: 5, 64: 48, 1024: 768, math.MaxInt64: 3<<61 - 1}
	for limit, want := range shares {
		if got := newQuota(limit, "", "").share; got != want {
			t.Errorf("the share of %d is %d, want %d", limit, got, want)
		}
	}
}

func TestARefusalAtTheLimitCostsAKeyNoneOfItsShare(t *testing.T) {
	q := newQuota(1, "waits", "--max-waits")
	ann := withKey(t.Context(), model.Key{Name: "ann"})
	release, err := q.tryAcquire(withKey(t.Context(), model.Key{Name: "bob"}))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := q.tryAcquire(ann); err == nil || !strings.Contains(err.Error(), "the API is at its limit") {
		t.Fatalf("got %v, want a refusal at the whole limit", err)
	}
	release()
	if _, err := q.acquire(ann); err != nil {
		t.Fatal(err)
	}
}
