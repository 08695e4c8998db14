package webhook

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"cairn/internal/store"
)

const (
	firstRetry   = 3 * time.Second
	longestRetry = time.Hour
	// longestRetryAfter keeps one mistaken header from silencing a receiver for good.
	longestRetryAfter = 24 * time.Hour
	pauseAfter        = 72 * time.Hour
)

// afterFailure decides what follows a call that failed.
func afterFailure(d store.Delivery, err error) store.FailedCall {
	refused, _ := errors.AsType[refusal](err) // it is zero if there was no answer
	failed := store.FailedCall{Error: err.Error(), Delay: retryDelay(d.Attempts), RetryAfter: refused.retryAfter}
	switch {
	case refused.status == http.StatusGone:
		failed.Pause = store.PausedGone
	case d.FailingFor >= pauseAfter:
		failed.Pause = store.PausedFailing
	}
	return failed
}

// retryDelay returns how long after a failed attempt the next is due.
// It adds up to a quarter at random, so that events which failed together do not come back together.
func retryDelay(attempts int) time.Duration {
	delay := min(firstRetry<<min(attempts-1, 20), longestRetry)
	return delay + rand.N(delay/4)
}

// parseRetryAfter reads the header Retry-After, which has seconds or a date. It returns zero for anything else.
func parseRetryAfter(header string, now time.Time) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return min(max(date.Sub(now), 0), longestRetryAfter)
	}
	seconds, _ := strconv.ParseUint(header, 10, 32) // too large a number gives the largest, and no number gives zero
	return min(time.Duration(seconds)*time.Second, longestRetryAfter)
}
