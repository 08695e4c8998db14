package queue

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/redis/go-redis/v9"
)

// Topic is a sort of thing that can be waited for, each of which has a numeric id.
type Topic string

// Batches is the topic of whatever owns slices. The queue itself tells when one of those ends.
const Batches Topic = "batches"

// Feed is the topic of the feed's numbers. A reader changes it to say that it waits for the latest endings.
const Feed Topic = "feed"

// change says that some things may have finished. It only saves waiting for a poll, and so may be lost.
type change struct {
	topic Topic
	ids   []int64
}

// Changed tells the subscribers of every process that some things may have finished.
func (q *Queue) Changed(topic Topic, ids ...int64) { q.changes.send(change{topic, ids}) }

func channel(deployment string, topic Topic) string {
	return "asynq:cairn-" + deployment + ":" + string(topic)
}

// publish sends one message for each topic.
func (q *Queue) publish(ctx context.Context, changes []change) {
	byTopic := map[Topic][]int64{}
	for _, c := range changes {
		byTopic[c.topic] = append(byTopic[c.topic], c.ids...)
	}
	pipeline := q.redis.Pipeline()
	for topic, ids := range byTopic {
		message, _ := json.Marshal(ids) // it holds only numbers
		pipeline.Publish(ctx, channel(*q.deployment.Load(), topic), message)
	}
	_, _ = pipeline.Exec(ctx) // the polls make up for a failure
}

// Subscribe passes a topic's changes to a function that does not block, until the context ends.
func (q *Queue) Subscribe(ctx context.Context, topic Topic, hear func(ids []int64)) {
	for ; ctx.Err() == nil; Sleep(ctx, renewEvery) {
		q.listen(ctx, topic, hear)
	}
}

// listen returns when its connection has failed or gone silent, or the deployment has another id.
func (q *Queue) listen(ctx context.Context, topic Topic, hear func(ids []int64)) {
	deployment := q.deployment.Load()
	subscription := q.redis.Subscribe(ctx, channel(*deployment, topic))
	defer subscription.Close()
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })() // a read does not heed its context
	for pinged := false; deployment == q.deployment.Load(); {
		received, err := subscription.ReceiveTimeout(ctx, redisTimeout+time.Second)
		quiet := errors.Is(err, os.ErrDeadlineExceeded)
		if quiet && !pinged {
			err = subscription.Ping(ctx)
		}
		if err != nil {
			return
		}
		pinged = quiet
		var ids []int64
		if message, ok := received.(*redis.Message); ok && json.Unmarshal([]byte(message.Payload), &ids) == nil {
			hear(ids)
		}
	}
}
