package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cairn/internal/program"
	"cairn/internal/store"
)

type retentionCommand struct {
	Age         string   `arg:"" optional:"" name:"age|off" help:"Keep what finished within this time, such as 30d. Without it, show the setting."`
	ExceptLabel []string `sep:"none" placeholder:"L" help:"Keep the batches and sweeps with this label for good. Repeatable. Without it, the labels stay as they were set."`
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
	switch c.Age {
	case "":
		return c.useMigrated(ctx, func(db *store.Store) error { return showRetention(ctx, db) })
	case retentionOff:
		// A mistyped --data must not make a new folder, where this would seem to have worked.
		return c.useMigrated(ctx, func(db *store.Store) error { return endRetention(ctx, db) })
	}
	return c.useEvenIfNew(ctx, func(db *store.Store) error { return c.set(ctx, db) })
}

func endRetention(ctx context.Context, db *store.Store) error {
	if err := db.EndRetention(ctx); err != nil {
		return err
	}
	return showRetention(ctx, db)
}

func (c *retentionCommand) set(ctx context.Context, db *store.Store) error {
	earlier, err := db.Retention(ctx)
	if err != nil {
		return err
	}
	if err := warnOfUnusedLabels(ctx, db, c.ExceptLabel); err != nil {
		return err
	}
	if err := db.SetRetention(ctx, c.Age, time.Duration(c.age), c.ExceptLabel); err != nil {
		return err
	}
	if earlier != nil {
		c.sayWhatBecameOf(earlier.ExceptLabels)
	}
	return showRetention(ctx, db)
}

// sayWhatBecameOf tells of each label that was spared before, and that this command does not name.
func (c *retentionCommand) sayWhatBecameOf(spared []string) {
	for _, label := range spared {
		switch {
		case len(c.ExceptLabel) == 0:
			say("the label %q is still spared; to spare none, run cairn retention off first", label)
		case !slices.Contains(c.ExceptLabel, label):
			say("the label %q is no longer spared", label)
		}
	}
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
