package jobs

import (
	"log/slog"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"cairn/internal/postgres"
	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/model"
	h "cairn/test/harness"
)

func TestMain(m *testing.M) { h.Main(m) }

func TestTheListOfBatchesTakesAFixedNumberOfQueries(t *testing.T) {
	ctx := t.Context()
	c := h.New(t).Proxied(0)
	db := h.Must(store.Open(ctx, store.Config{Config: postgres.Config{URL: c.DatabaseURL, Connections: 1}}))(t)
	defer db.Close()
	h.Check(t, db.Migrate(ctx, nil))
	tasks := h.Must(queue.New(ctx, db, c.RedisURL, slog.New(slog.DiscardHandler), prometheus.NewRegistry()))(t)
	service := NewService(tasks, nil, nil, 1)
	for i := range byte(100) {
		upload := h.Must(db.BeginUpload(ctx, store.NewBatch{Priority: model.Normal}, time.Minute))(t)
		item := store.NewItem{
			Need: store.Need{Class: 8},
			Job:  &store.NewJob{Hash: store.Hash{i}, Version: 1, Input: []byte("{}"), Text: store.Text{Tail: []byte{}}},
		}
		h.Must(db.AddItems(ctx, upload, store.Chunk{Items: []store.NewItem{item}, ExpectNew: true}))(t)
	}
	h.Must(service.Batches(ctx, BatchFilter{}, "", 1))(t) // which prepares the statements
	before := c.ToPostgres.Turns.Load()
	page := h.Must(service.Batches(ctx, BatchFilter{}, "", 100))(t)
	// The list takes two round trips and the reasons one, and a ping may come before either.
	if trips := c.ToPostgres.Turns.Load() - before; trips > 5 {
		t.Errorf("it took %d round trips", trips)
	}
	h.Equal(t, "the last one's reason", model.Text(page.Data[99].WaitingFor), "no worker is running")
}
