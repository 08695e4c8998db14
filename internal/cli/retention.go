package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"cairn/internal/program"
	"cairn/internal/store"
)

type retentionCommand struct {
	Age         string   `arg:"" optional:"" name:"age|off" help:"Keep what finished within this time, such as 30d. Without it, show the setting."`
	ExceptLabel []string `sep:"none" placeholder:"L" help:"Keep the batches and sweeps with this label for good. Repeatable."`
	Database

	age age
}

const retentionOff = "off"

// Validate is called by kong, which reports an error as wrong usage.
func (c *retentionCommand) Validate() error {
	if c.Age == "" || c.Age == retentionOff {
		if len(c.ExceptLabel) > 0 {
			return errors.New("--except-label needs an age, as in: cairn retention 30d --except-label exam")
		}
		return nil
	}
	if err := c.age.UnmarshalText([]byte(c.Age)); err != nil {
		return fmt.Errorf("%w, or off", err)
	}
	return tidyLabels(&c.ExceptLabel)
}

func (c *retentionCommand) Run(ctx context.Context) error {
	if c.Age == "" {
		return c.useMigrated(ctx, func(db *store.Store) error { return showRetention(ctx, db) })
	}
	return c.useEvenIfNew(ctx, func(db *store.Store) error {
		if err := c.set(ctx, db); err != nil {
			return err
		}
		return showRetention(ctx, db)
	})
}

func (c *retentionCommand) set(ctx context.Context, db *store.Store) error {
	if c.Age == retentionOff {
		return db.EndRetention(ctx)
	}
	if err := warnOfUnusedLabels(ctx, db, c.ExceptLabel); err != nil {
		return err
	}
	return db.SetRetention(ctx, c.Age, time.Duration(c.age), c.ExceptLabel)
}

func showRetention(ctx context.Context, db *store.Store) error {
	retention, err := db.Retention(ctx)
	if err == nil {
		fmt.Println("retention is", describeRetention(retention))
	}
	return err
}

// describeRetention gives the setting, and how its last prune went.
func describeRetention(r *store.Retention) string {
	if r == nil {
		return retentionOff
	}
	text := r.AgeAsGiven
	if len(r.ExceptLabels) > 0 {
		text += ", except for what has the label " + strings.Join(r.ExceptLabels, " or ")
	}
	switch {
	case r.PrunedAt == nil:
		text += "; the servers have yet to prune"
	case r.LastError != nil:
		text += "; the prune at " + shownTime(*r.PrunedAt) + " failed: " + *r.LastError
	default:
		text += "; last pruned at " + shownTime(*r.PrunedAt)
	}
	return printable(text)
}

func (c *doctorCommand) checkRetention(ctx context.Context, db *store.Store) {
	retention, err := db.Retention(ctx)
	switch {
	case err != nil:
		c.fail(program.Unreachable, "retention", err, "connect as the user who owns Cairn's tables")
	case retention != nil && retention.LastError != nil:
		c.warn("retention", describeRetention(retention), "remove that cause; the servers try again within a minute")
	default:
		c.pass("retention", describeRetention(retention))
	}
}
