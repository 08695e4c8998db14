package cli

import (
	"context"
	"fmt"

	"cairn/internal/game"
	"cairn/internal/program"
	"cairn/internal/store"
	"cairn/model"
)

func (c *doctorCommand) checkWebhooks(ctx context.Context, db *store.Store) {
	receivers, err := db.Receivers(ctx)
	if err != nil {
		c.fail(program.Unreachable, "webhooks", err, "connect as the user who owns Cairn's tables")
		return
	}
	for _, r := range receivers {
		c.checkWebhook(r)
		if r.DroppedEvents > 0 {
			fmt.Printf("note  %-9s %s: %s\n", "webhook", printable(r.Name), droppedNote(r.DroppedEvents))
		}
	}
}

// checkWebhook only warns of a receiver that may mend by itself, or that may be meant to stay paused.
func (c *doctorCommand) checkWebhook(r store.ReceiverStatus) {
	name := printable(r.Name)
	shown := r.Model()
	finding := fmt.Sprintf("%s is %s; it has yet to take %s", name, stateOf(shown), game.Counted(r.Backlog, "event"))
	lastError := "; the last error: " + printable(model.Text(r.LastError))
	resume := "run cairn webhooks resume " + name
	switch {
	case shown.State == model.ReceiverOK:
		c.pass("webhook", name)
	case shown.State == model.ReceiverFailing:
		c.warn("webhook", finding+lastError, "mend the receiver; to send its events again at once, "+resume)
	case r.PausedReason == store.PausedRestored:
		c.warn("webhook", finding, "if this copy replaces the original, "+resume)
	default:
		c.fail(program.Failure, "webhook", finding+lastError, "mend the receiver and "+resume+", or remove the webhook")
	}
}
