package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/program"
	"cairn/internal/store"
	"cairn/internal/webhook"
	"cairn/model"
)

type webhooksCommand struct {
	Add    addWebhookCommand    `cmd:"" help:"Have a URL called each time that a batch or a sweep ends, and print its secret."`
	List   listWebhooksCommand  `cmd:"" help:"List the webhooks, with each one's state, backlog and last error."`
	Remove removeWebhookCommand `cmd:"" help:"Remove a webhook, and its backlog."`
	Resume resumeWebhookCommand `cmd:"" help:"Take up a paused or failing webhook now, with all that it has missed."`
	Rotate rotateWebhookCommand `cmd:"" help:"Print a new secret for a webhook. Calls carry both signatures for a day."`
	Test   testWebhookCommand   `cmd:"" help:"Call a webhook now, from here, with a test event."`
	Database
}

// WebhookName names a webhook.
type WebhookName struct {
	Name string `arg:"" help:"The webhook's name."`
}

func (w WebhookName) clean() string { return model.CleanText(w.Name) }

type addWebhookCommand struct {
	WebhookName
	URL   string   `arg:"" help:"Where to send its events."`
	Label []string `sep:"none" placeholder:"L" help:"Only for batches and sweeps with this label. Repeatable."`
}

func (c *addWebhookCommand) Run(ctx context.Context, webhooks *webhooksCommand) error {
	if c.Name == "" || len(c.Name) > input.MaxNameBytes {
		return program.Exitf(program.Usage, "a webhook's name has 1 to %d bytes", input.MaxNameBytes)
	}
	labels, err := model.TidyLabels(c.Label)
	if err := cmp.Or(err, webhook.CheckURL(c.URL)); err != nil {
		return &program.ExitError{Status: program.Usage, Err: err}
	}
	return webhooks.useEvenIfNew(ctx, func(db *store.Store) error {
		if err := db.CheckSchema(ctx); err != nil {
			return err
		}
		secret := webhook.NewSecret()
		receiver := store.Receiver{Name: c.clean(), URL: model.CleanText(c.URL), Secret: secret, Labels: labels}
		err := db.AddReceiver(ctx, receiver)
		if err == nil {
			fmt.Println(secret)
			say("give the receiver this secret, with which it can verify each call")
		}
		return err
	})
}

type listWebhooksCommand struct{}

func (listWebhooksCommand) Run(ctx context.Context, webhooks *webhooksCommand) error {
	return webhooks.useMigrated(ctx, func(db *store.Store) error {
		receivers, err := db.Receivers(ctx)
		if err != nil {
			return err
		}
		t := newTable("NAME", "URL", "LABELS", "BACKLOG", "DROPPED", "STATE", "LAST ERROR")
		for _, r := range receivers {
			cells := []string{
				r.Name,
				withoutCredentials(r.URL),
				strings.Join(r.Labels, ","),
				humanize.Comma(r.Backlog),
				humanize.Comma(r.DroppedEvents),
				stateOf(r.Model()),
			}
			if r.LastError != nil {
				cells = append(cells, shownTime(*r.LastErrorAt)+" "+*r.LastError)
			}
			t.Write(cells)
		}
		return t.Flush()
	})
}

// withoutCredentials hides the parts of a receiver's URL that commonly hold a password or a token.
func withoutCredentials(address string) string {
	const hidden = "xxxxx"
	u, _ := url.Parse(address) // it was checked when it was added
	if u.User != nil {
		u.User = url.User(hidden)
	}
	if u.RawQuery != "" {
		u.RawQuery = hidden
	}
	return u.String()
}

// stateOf returns a receiver's state, with its cause if it is not ok.
func stateOf(r model.Receiver) string { return cmp.Or(model.Text(r.Trouble), string(r.State)) }

// droppedNote tells of the events that a receiver has lost.
func droppedNote(dropped int64) string {
	return fmt.Sprintf("it has lost %s, since a paused webhook keeps only its newest %s",
		game.Counted(dropped, "event"), humanize.Comma(store.KeptEvents))
}

type resumeWebhookCommand struct{ WebhookName }

func (c *resumeWebhookCommand) Run(ctx context.Context, webhooks *webhooksCommand) error {
	return webhooks.useMigrated(ctx, func(db *store.Store) error {
		before, err := db.ResumeReceiver(ctx, c.clean())
		if err != nil {
			return err
		}
		if before.PausedReason == "" {
			say("the webhook %s was not paused", c.Name)
		} else {
			say("resumed the webhook %s", c.Name)
		}
		if before.Backlog > 0 {
			say("it now gets the %s that it has missed, oldest first", game.Counted(before.Backlog, "event"))
		}
		if before.DroppedEvents > 0 {
			say("%s", droppedNote(before.DroppedEvents))
		}
		return nil
	})
}

type rotateWebhookCommand struct{ WebhookName }

func (c *rotateWebhookCommand) Run(ctx context.Context, webhooks *webhooksCommand) error {
	return webhooks.useMigrated(ctx, func(db *store.Store) error {
		secret := webhook.NewSecret()
		err := db.RotateSecret(ctx, c.clean(), secret, webhook.SecretOverlap)
		if err == nil {
			fmt.Println(secret)
			say("give the receiver this secret within a day; until then, calls are signed with the old one too")
		}
		return err
	})
}

type removeWebhookCommand struct{ WebhookName }

func (c *removeWebhookCommand) Run(ctx context.Context, webhooks *webhooksCommand) error {
	return webhooks.useMigrated(ctx, func(db *store.Store) error {
		err := db.RemoveReceiver(ctx, c.clean())
		if err == nil {
			say("removed the webhook %s", c.Name)
		}
		return err
	})
}

type testWebhookCommand struct{ WebhookName }

func (c *testWebhookCommand) Run(ctx context.Context, webhooks *webhooksCommand) error {
	return webhooks.useMigrated(ctx, func(db *store.Store) error {
		receiver, err := db.Receiver(ctx, c.clean())
		if err != nil {
			return err
		}
		event, err := model.NewEvent("webhook.test", time.Now(), map[string]string{"name": receiver.Name})
		if err == nil {
			err = webhook.Call(ctx, receiver, event)
		}
		if err != nil {
			return fmt.Errorf("the call failed: %s", printable(err.Error()))
		}
		say("the receiver took the event %s", event.ID)
		return nil
	})
}
