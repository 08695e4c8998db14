package queue

import (
	"context"
	"errors"
	"sync"
	"time"

	"cairn/model"
)

// health is what a process knows of Redis and Postgres.
type health struct {
	sync.Mutex
	redisDown bool
	// met is the last outage of Postgres that this process ran into, and heard the
	// last that any did. They tell each other through Redis, since a full or
	// read-only Postgres could not record it.
	met, heard   string
	metAt        time.Time
	loggedOutage time.Time
}

// outageLasts is how long an outage counts after it was last met.
const outageLasts = 2 * time.Second

// Report logs the failure of a background step, which is tried again later. An
// outage fails every step, so it is logged only when it begins, and now and then.
func (q *Queue) Report(ctx context.Context, what string, err error) {
	if err == nil || errors.Is(ctx.Err(), context.Canceled) {
		return
	}
	if outage, ok := errors.AsType[*model.Error](err); ok && outage.Code == model.Unavailable {
		if due := q.health.meet(outage.Message); !due {
			return
		}
	}
	q.Log.Warn("could not "+what, "error", err)
}

// meet notes an outage, and reports whether it is due to be logged.
func (h *health) meet(outage string) (due bool) {
	h.Lock()
	defer h.Unlock()
	due = outage != h.met || time.Since(h.loggedOutage) > 10*time.Second
	if due {
		h.loggedOutage = time.Now()
	}
	h.met = outage
	h.metAt = time.Now()
	return due
}

func (h *health) ownOutage() string {
	h.Lock()
	defer h.Unlock()
	if time.Since(h.metAt) > outageLasts {
		return ""
	}
	return h.met
}

// Surroundings returns what is wrong with Redis and Postgres, as of a second ago.
func (q *Queue) Surroundings() Surroundings {
	own := q.health.ownOutage()
	q.health.Lock()
	defer q.health.Unlock()
	return Surroundings{RedisDown: q.health.redisDown, Outage: max(own, q.health.heard)}
}

// checkRedis reports whether Redis does what the queue needs, and logs each change of that.
func (q *Queue) checkRedis(ctx context.Context) bool {
	heard, err := probe(ctx, q.redis, *q.deployment.Load(), q.health.ownOutage())
	if ctx.Err() != nil {
		return false
	}
	q.health.Lock()
	defer q.health.Unlock()
	switch {
	case err != nil && !q.health.redisDown:
		q.Log.Warn("Redis is unavailable; submissions are kept, and work resumes when it returns", "error", err)
	case err == nil && q.health.redisDown:
		q.Log.Info("Redis is back")
	}
	q.health.redisDown = err != nil
	q.health.heard = heard
	return err == nil
}

// watchRedis checks Redis until the context ends.
func (q *Queue) watchRedis(ctx context.Context) {
	if q.checkRedis(ctx) {
		if policy := evictionPolicy(ctx, q.redis); policy != "" && policy != "noeviction" {
			q.Log.Warn("Redis may evict tasks, which delays work; set maxmemory-policy to noeviction", "policy", policy)
		}
	}
	for Sleep(ctx, redisCheckEvery) {
		q.checkRedis(ctx)
	}
}
