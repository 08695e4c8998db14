package store_test

import (
	"fmt"
	"testing"
	"time"

	"cairn/internal/postgres"
	"cairn/internal/store"
	h "cairn/test/harness"
)

func TestAResumedReceiverGetsOneEventAtATimeWithoutAScanOfItsBacklog(t *testing.T) {
	_, url := migrated(t)
	ctx := t.Context()
	w := &watched{t: t, url: url}
	config := postgres.Config{URL: url + explainAll, Connections: 1, OnNotice: w.check}
	w.Store = h.Must(store.Open(ctx, store.Config{Config: config}))(t)
	t.Cleanup(w.Close)
	claim := func(busy ...int64) []store.Delivery { return h.Must(w.ClaimDeliveries(ctx, 4, busy, time.Hour))(t) }
	h.Check(t, w.AddReceiver(ctx, store.Receiver{Name: "site"}))
	h.Exec(t, url, `UPDATE webhooks SET paused_reason = 'gone';
		INSERT INTO deliveries (webhook_id, event_id, body)
		SELECT id, n, '' FROM webhooks, generate_series(1, 20000) n`)
	h.Equal(t, "claimed while it is paused", len(claim()), 0)
	h.Must(w.ResumeReceiver(ctx, "site"))(t)

	w.checking = true
	for n := 1; n <= 10; n++ {
		due := claim()
		h.Equal(t, "claimed", len(due), 1)
		h.Equal(t, "the event", due[0].Event.ID, fmt.Sprint(n))
		h.Equal(t, "claimed beside a call", len(claim(due[0].Receiver.ID)), 0)
		h.Check(t, w.CompleteDelivery(ctx, due[0]))
	}
	h.Exec(t, url, `UPDATE webhooks SET resumed_at = now() - interval '1 day'`)
	h.Equal(t, "claimed of events that came after the resumption", len(claim()), 4)
}
