package queue

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/redis/go-redis/v9"

	"cairn/internal/store"
)

// hint tells every process of something that it would otherwise learn from its next poll. It may be lost.
type hint struct {
	// Submitted slices have just been stored, and somebody may be waiting for them. They have no task yet.
	Submitted []store.Ticket `json:",omitempty"`
	// Offered slices have just been given a task.
	Offered []store.Ticket `json:",omitempty"`
	// Changed is what may have finished, by the topic of a [Watch].
	Changed map[Topic][]int64 `json:",omitempty"`
}

func channel(deployment string) string { return "asynq:cairn-" + deployment + ":hints" }

// publish sends hints, all that have gathered in one message.
func (q *Queue) publish(ctx context.Context) {
	for q.outgoing.wait(ctx) {
		message, _ := json.Marshal(q.outgoing.take()) // it holds only numbers and strings
		if !q.Surroundings().RedisDown {
			q.redis.Publish(ctx, channel(*q.deployment.Load()), message) // the polls make up for a failure
		}
	}
}

// subscribe passes hints to the listeners, over one connection after another.
func (q *Queue) subscribe(ctx context.Context) {
	for q.listen(ctx); Sleep(ctx, renewEvery); {
		q.listen(ctx)
	}
}

// listen returns when its connection has failed or gone silent, or the deployment has another id.
func (q *Queue) listen(ctx context.Context) {
	deployment := q.deployment.Load()
	subscription := q.redis.Subscribe(ctx, channel(*deployment))
	defer subscription.Close()
	for pinged := false; deployment == q.deployment.Load(); {
		received, err := subscription.ReceiveTimeout(ctx, redisTimeout+time.Second)
		quiet := errors.Is(err, os.ErrDeadlineExceeded)
		if quiet && !pinged {
			err = subscription.Ping(ctx)
		}
		if pinged = quiet; err != nil {
			return
		}
		var hints []hint
		if message, ok := received.(*redis.Message); ok && json.Unmarshal([]byte(message.Payload), &hints) == nil {
			q.hear(hints)
		}
	}
}

func (q *Queue) hear(hints []hint) {
	for _, h := range hints {
		for _, listener := range q.listeners {
			listener(h)
		}
	}
}
