package queue

import (
	"testing"
	"time"
)

func TestEqualWorkGivesANewWorkerAndAnOldOneEqualRates(t *testing.T) {
	for _, age := range []time.Duration{0, 10 * time.Second, time.Hour} {
		act := newActivity()
		act.born = act.born.Add(-age)
		act.count(15_000)
		if rate := act.rate(); rate != 250 {
			t.Errorf("at the age of %v, the rate is %v, want 250", age, rate)
		}
		act.born = act.born.Add(-time.Minute)
		if rate := act.rate(); rate != 0 {
			t.Errorf("a minute after the age of %v, the rate is %v, want 0", age, rate)
		}
	}
}
