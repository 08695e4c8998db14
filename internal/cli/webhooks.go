package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/internal/input"
	"cairn/internal/program"
	"cairn/internal/store"
	"cairn/internal/webhook"
	"cairn/model"
)

type webhooksCommand struct {
	Add    addWebhookCommand    `cmd:"" help:"Have a URL called each time that a batch or a sweep ends, and print its secret."`
	List   listWebhooksCommand  `cmd:"" help:"List the webhooks, with each one's backlog and last error."`
	Remove removeWebhookCommand `cmd:"" help:"Remove a webhook, and its backlog."`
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
		t := newTable("NAME", "URL", "LABELS", "BACKLOG", "LAST ERROR")
		for _, r := range receivers {
			address, _ := url.Parse(r.URL) // it was checked when it was added
			cells := []string{r.Name, address.Redacted(), strings.Join(r.Labels, ","), humanize.Comma(r.Backlog)}
			if r.LastError != nil {
				cells = append(cells, shownTime(*r.LastErrorAt)+" "+*r.LastError)
			}
			t.Write(cells)
		}
		return t.Flush()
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
