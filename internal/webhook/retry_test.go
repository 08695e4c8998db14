package webhook

import (
	"errors"
	"testing"
	"time"

	"cairn/internal/store"
	h "cairn/test/harness"
)

func TestRetryAfterHasSecondsOrADate(t *testing.T) {
	now := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"":                              0,
		"soon":                          0,
		"-5":                            0,
		"120":                           2 * time.Minute,
		"99999999999999999999999":       24 * time.Hour,
		"Tue, 01 Jan 2030 12:30:00 GMT": 30 * time.Minute,
		"Tue, 01 Jan 2030 11:00:00 GMT": 0,
		"Fri, 31 Dec 9999 23:59:59 GMT": 24 * time.Hour,
	} {
		h.Equal(t, header, parseRetryAfter(header, now), want)
	}
}

func TestDelaysDoubleUpToAnHourAndAreSpread(t *testing.T) {
	for attempts, least := range map[int]time.Duration{
		1: 3 * time.Second, 2: 6 * time.Second, 5: 48 * time.Second, 12: time.Hour, 1000: time.Hour,
	} {
		seen := map[time.Duration]bool{}
		for range 100 {
			delay := retryDelay(attempts)
			seen[delay] = true
			if delay < least || delay > least+least/4 {
				t.Errorf("after %d attempts, the delay is %v", attempts, delay)
			}
		}
		h.Equal(t, "the delays differ", len(seen) > 50, true)
	}
}

func TestOnlyA410OrThreeDaysOfFailuresPause(t *testing.T) {
	pause := func(failingFor time.Duration, err error) store.PausedReason {
		return afterFailure(store.Delivery{Attempts: 1, FailingFor: failingFor}, err).Pause
	}
	h.Equal(t, "a first 410", pause(0, refusal{status: 410}), store.PausedGone)
	h.Equal(t, "a 404 for nearly three days", pause(71*time.Hour, refusal{status: 404}), "")
	h.Equal(t, "no answer for three days", pause(72*time.Hour, errors.New("connection refused")), store.PausedFailing)
}
