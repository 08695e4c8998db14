package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
	"cairn/internal/store"
	"cairn/model"
)

// age is a duration that may also be given in days: 30d.
type age time.Duration

func (a *age) UnmarshalText(text []byte) error {
	const day = 24 * time.Hour
	duration, err := time.ParseDuration(string(text))
	if number, inDays := strings.CutSuffix(string(text), "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		duration = time.Duration(days) * day
	}
	if err != nil || duration < 0 {
		return errors.New("expected an age such as 30d or 12h")
	}
	*a = age(duration)
	return nil
}

type pruneCommand struct {
	OlderThan   *age     `placeholder:"30d" help:"Remove what finished longer ago than this."`
	Label       []string `sep:"none" placeholder:"L" help:"Only the batches and sweeps with this label, and their jobs. If repeated, they need each."`
	ExceptLabel []string `sep:"none" placeholder:"L" help:"Keep the batches and sweeps with this label, and their jobs. Repeatable."`
	Compact     bool     `help:"Then give the disk back. Each table is blocked while it is rewritten."`
	DryRun      bool     `help:"Only count what would be removed."`
	Database
}

// Validate is called by kong, which reports an error as wrong usage.
func (c *pruneCommand) Validate() error {
	if c.OlderThan == nil && (!c.Compact || len(c.Label)+len(c.ExceptLabel) > 0) {
		return errors.New("give --older-than, such as 30d, or 0s for any age")
	}
	return cmp.Or(tidyLabels(&c.Label), tidyLabels(&c.ExceptLabel))
}

func tidyLabels(labels *[]string) (err error) {
	*labels, err = model.TidyLabels(*labels)
	return err
}

func (c *pruneCommand) Run(ctx context.Context) error {
	if !c.Compact {
		return c.useMigrated(ctx, func(db *store.Store) error { return c.prune(ctx, db) })
	}
	return c.useDirect(ctx, needsDirectURL("--compact"), func(db *store.Store) error {
		if err := db.CheckSchema(ctx); err != nil {
			return err
		}
		say("--compact rewrites Cairn's tables one by one, and blocks all reads and writes of each meanwhile: " +
			"workers wait, and a request that has waited 10 s gets a 503. It needs room for a copy of what stays.")
		if c.OlderThan != nil {
			if err := c.prune(ctx, db); err != nil {
				return err
			}
		}
		if c.DryRun {
			return nil
		}
		return compact(ctx, db)
	})
}

func (c *pruneCommand) prune(ctx context.Context, db *store.Store) error {
	verb := "removed"
	if c.DryRun {
		verb = "would remove"
	}
	if err := warnOfUnusedLabels(ctx, db, c.ExceptLabel); err != nil {
		return err
	}
	lastSaid := time.Now()
	sayProgress := func(sofar store.Pruned) error {
		if time.Since(lastSaid) > 2*time.Second {
			say("so far, %s %s", verb, batchesAndJobs(sofar))
			lastSaid = time.Now()
		}
		return nil
	}
	pruned, err := db.Prune(ctx, store.Pruning{
		Age: time.Duration(*c.OlderThan), Labels: c.Label, ExceptLabels: c.ExceptLabel,
		DryRun: c.DryRun, AfterStep: sayProgress,
	})
	fmt.Println(verb, batchesAndJobs(pruned))
	if pruned.Sweeps > 0 {
		fmt.Println(verb, game.Counted(pruned.Sweeps, "sweep"))
	}
	if c.DryRun && err == nil {
		fmt.Printf("that would free about %s for Postgres to reuse\n", humanize.IBytes(uint64(pruned.Bytes)))
	}
	return err
}

func batchesAndJobs(pruned store.Pruned) string {
	return game.Counted(pruned.Batches, "batch") + " and " + game.Counted(pruned.Jobs, "job")
}

// warnOfUnusedLabels points out a label that spares nothing, and so may be mistyped.
func warnOfUnusedLabels(ctx context.Context, db *store.Store, labels []string) error {
	unused, err := db.UnusedLabels(ctx, labels)
	for _, label := range unused {
		say("no batch or sweep has the label %q", label)
	}
	return err
}

func compact(ctx context.Context, db *store.Store) error {
	before, err := db.DiskBytes(ctx)
	if err != nil {
		return err
	}
	if err := db.Compact(ctx, sayStep); err != nil {
		return err
	}
	after, err := db.DiskBytes(ctx)
	if err == nil {
		fmt.Printf("gave back %s; the database now takes %s\n",
			humanize.IBytes(uint64(max(before-after, 0))), humanize.IBytes(uint64(after)))
	}
	return err
}
