package cli

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"cairn/internal/backup"
	"cairn/internal/game"
	"cairn/internal/postgres"
	"cairn/internal/program"
	"cairn/internal/store"
)

type backupCommand struct {
	File string `arg:"" help:"Where to write it. A file that is there is replaced once the new one is whole."`
	Database
}

func (c *backupCommand) Run(ctx context.Context) error {
	if c.File == "-" {
		return program.Exitf(program.Usage, "a backup cannot go to standard output; give the name of a file")
	}
	return c.useDirect(ctx, needsDirectURL("a backup"), func(db *store.Store) error {
		written, err := backup.Write(ctx, db.DB, c.File)
		if err != nil {
			return fmt.Errorf("no backup was written: %w", err)
		}
		say("wrote %s: %s, at schema %d", c.File, humanize.IBytes(uint64(written.Bytes)), written.Version)
		return nil
	})
}

type restoreCommand struct {
	File    string `arg:"" help:"A file of cairn backup, or of pg_dump --format=custom."`
	Replace bool   `help:"Discard the batches, jobs and keys that the database holds."`
	Database
}

func (c *restoreCommand) Run(ctx context.Context) error {
	archive, err := backup.Open(ctx, c.File)
	if err != nil {
		return err
	}
	c.mayBeNew = true
	return c.useDirect(ctx, needsDirectURL("a restore"), func(db *store.Store) error {
		if c.folder != nil && c.folder.IsUp {
			return fmt.Errorf("cairn up is running in %s; stop it, and try again", c.Data)
		}
		receivers, err := archive.Restore(ctx, db, c.Replace, withoutRepeats(sayStep))
		if err != nil {
			return fmt.Errorf("nothing was restored: %w", err)
		}
		say("restored %s, at schema %d", c.File, archive.Version)
		return sayWhatFollows(ctx, db, archive.Version, receivers)
	})
}

// withoutRepeats returns a function that passes a message on unless it is the same as the last.
func withoutRepeats(progress func(message string)) func(string) {
	var last string
	return func(message string) {
		if message != last {
			progress(message)
		}
		last = message
	}
}

// sayWhatFollows tells what the operator must know before starting Cairn on a restored copy.
func sayWhatFollows(ctx context.Context, db *store.Store, version int, receivers int64) error {
	webhooks := game.Counted(receivers, "webhook")
	const resume = "if this copy takes the original's place, run cairn webhooks resume NAME"
	if version < postgres.LatestSchema() {
		say("this build needs schema %d: run cairn migrate, or start the release that the backup came from",
			postgres.LatestSchema())
		if receivers > 0 {
			say("the migration will pause %s, which an earlier release would call; %s", webhooks, resume)
		}
		return nil
	}
	if receivers > 0 {
		say("paused %s; %s", webhooks, resume)
	}
	retention, err := db.Retention(ctx)
	if retention != nil {
		say("its retention is %s; to keep what is older, run cairn retention off before you start Cairn",
			retention.AgeAsGiven)
	}
	return err
}
