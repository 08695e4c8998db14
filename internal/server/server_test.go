package server

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	h "cairn/test/harness"
)

func TestMain(m *testing.M) { h.Main(m) }

func TestBothServersStopWithoutLeavingAGoroutine(t *testing.T) {
	c := h.New(t)
	before := goleak.IgnoreCurrent()
	backing := Backing{DatabaseURL: c.DatabaseURL, RedisURL: c.RedisURL}
	backing.LogLevel = slog.LevelError
	limits := APILimits{MaxCells: 1e6, MaxItems: 1e6, MaxBody: 1 << 20, MaxUploads: 1, MaxDownloads: 1, MaxWaits: 1}
	ctx, stop := context.WithCancel(t.Context())
	listener := h.Must(Listen(ctx, "127.0.0.1:0"))(t)
	var servers errgroup.Group
	apiServer := &API{Backing: backing, NoAuth: true, APILimits: limits, Drain: time.Minute}
	worker := &Worker{Backing: backing, WorkerLimits: WorkerLimits{JobTimeout: time.Minute}}
	servers.Go(func() error { return apiServer.Serve(ctx, listener, func() {}) })
	servers.Go(func() error { return worker.Run(ctx) })

	api := h.At(t, "http://"+listener.Addr().String())
	api.Verify(api.Submit("", h.Boards(50, 8, 1)), h.Answers(50, 8, 1))
	api.Submit("", h.SlowGame)
	h.Eventually(t, "the slow game runs", func() bool { return api.Status().Workers[0].ReservedBytes > 0 })
	stop()
	h.Equal(t, "error", servers.Wait(), nil)
	h.Eventually(t, "asynq's servers wake from their polls, and end", func() bool { return goleak.Find(before) == nil })
}
