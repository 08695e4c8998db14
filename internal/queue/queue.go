// Package queue hands slices of work to workers. It knows lines, slots, leases and attempts,
// but no game, and nothing of what a slice means: that is a [Kind].
//
// Postgres records what is owed, and one statement there decides which slice a worker gets. Redis only
// tells idle workers when to ask, by an asynq task and by a quicker hint. So it may be wiped at any moment.
package queue

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"cairn/internal/store"
)

// Queue tells the other processes of work, and of its end. Every process has one.
type Queue struct {
	Store   *store.Store
	Log     *slog.Logger
	Metrics *Metrics

	redis      *redis.Client
	deployment atomic.Pointer[string]
	health     health

	tasks, hints *mailbox[store.Need]
	changes      *mailbox[change]
	loops        []func(context.Context)
}

// New returns a queue on a migrated database. Redis need not be up yet.
func New(
	ctx context.Context, db *store.Store, redisURL string, log *slog.Logger, registry prometheus.Registerer,
) (*Queue, error) {
	deployment, err := db.DeploymentID(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the deployment's id: %w", err)
	}
	client, err := openRedis(redisURL)
	if err != nil {
		return nil, err
	}
	q := &Queue{
		Store: db, Log: log, Metrics: newMetrics(registry, db), redis: client,
		tasks: newMailbox[store.Need](), hints: newMailbox[store.Need](), changes: newMailbox[change](),
	}
	q.deployment.Store(&deployment)
	return q, nil
}

// Start runs the queue's loops, and some others, until stop is called. Any [Watch] must have been made before.
//
// The client of Redis stays open after that. asynq's server may outlive the queue by a poll,
// and would panic if its client were closed.
func (q *Queue) Start(ctx context.Context, others ...func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	own := []func(context.Context){
		relay(q, q.tasks, q.sendTasks), relay(q, q.hints, q.sendHints), relay(q, q.changes, q.publish),
		q.watchRedis, q.watchDeployment,
	}
	for _, loop := range slices.Concat(own, q.loops, others) {
		running.Go(func() { loop(ctx) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// watchDeployment notices if the database's address comes to lead to a restored copy, which has queues of its own.
func (q *Queue) watchDeployment(ctx context.Context) {
	for Sleep(ctx, deploymentCheckEvery) {
		q.Report(ctx, "read the deployment's id", Step(ctx, q.readDeployment))
	}
}

func (q *Queue) readDeployment(ctx context.Context) error {
	id, err := q.Store.DeploymentID(ctx)
	if err == nil && id != *q.deployment.Load() {
		q.deployment.Store(&id)
	}
	return err
}
