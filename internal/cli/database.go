package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
	"cairn/internal/postgres"
	"cairn/internal/program"
	"cairn/internal/store"
	"cairn/model"
)

// Database is the flag of every command that goes straight to Postgres.
type Database struct {
	DatabaseURL string `required:"" env:"CAIRN_DATABASE_URL" placeholder:"URL" help:"Postgres; cairn up prints the URL of its own."`
	Pooled      bool   `env:"CAIRN_POOLED" help:"The database URL leads to a pooler in transaction mode."`
}

// use runs a command's work on the database, and gives its error a status.
func (d Database) use(ctx context.Context, work func(*store.Store) error) error {
	return d.useUnchecked(ctx, func(db *store.Store) error {
		err := db.CheckPooler(ctx)
		if errors.Is(err, postgres.ErrPooler) {
			return &program.ExitError{Status: program.Usage, Err: err}
		}
		if err != nil {
			return err
		}
		return work(db)
	})
}

// useUnchecked is like use, but leaves it to the work to check whether the URL leads to a pooler.
func (d Database) useUnchecked(ctx context.Context, work func(*store.Store) error) error {
	config := postgres.Config{URL: d.DatabaseURL, Connections: 2, Pooled: d.Pooled}
	db, err := store.Open(ctx, store.Config{Config: config})
	if err != nil {
		return &program.ExitError{Status: program.Usage, Err: err}
	}
	defer db.Close()
	err = work(db)
	if model.CodeOf(err) == model.Unavailable {
		return program.Exitf(program.Unreachable, "%w\nTry: cairn doctor", err)
	}
	return err
}

// useMigrated is like use, and also requires the schema to be up to date.
func (d Database) useMigrated(ctx context.Context, work func(*store.Store) error) error {
	return d.use(ctx, func(db *store.Store) error {
		if err := db.CheckSchema(ctx); err != nil {
			return err
		}
		return work(db)
	})
}

// useEvenIfNew is like useMigrated, but migrates an empty database.
// It suits commands that may be run before any server has started.
func (d Database) useEvenIfNew(ctx context.Context, work func(*store.Store) error) error {
	return d.use(ctx, func(db *store.Store) error {
		version, err := db.Schema(ctx)
		if err != nil {
			return err
		}
		if version == 0 {
			err = db.Migrate(ctx, nil)
		} else {
			err = db.CheckSchema(ctx)
		}
		if err != nil {
			return err
		}
		return work(db)
	})
}

type migrateCommand struct{ Database }

func (c *migrateCommand) Run(ctx context.Context) error {
	// CAIRN_POOLED may be set for the servers while this URL goes straight to Postgres. So find out where it leads.
	c.Pooled = false
	return c.useUnchecked(ctx, func(db *store.Store) error {
		err := db.CheckPooler(ctx)
		if errors.Is(err, postgres.ErrPooler) {
			return &program.ExitError{Status: program.Usage, Err: postgres.ErrPooledMigration}
		}
		if err != nil {
			return err
		}
		if err := db.Migrate(ctx, func(step string) { say("%s", step) }); err != nil {
			return err
		}
		version, err := db.Schema(ctx)
		if err == nil {
			say("the schema is at version %d", version)
		}
		return err
	})
}

// age is a duration that may also be given in days: 30d.
type age time.Duration

func (a *age) UnmarshalText(text []byte) error {
	duration, err := time.ParseDuration(string(text))
	if number, inDays := strings.CutSuffix(string(text), "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		duration = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || duration < 0 {
		return errors.New("expected an age such as 30d or 12h")
	}
	*a = age(duration)
	return nil
}

type pruneCommand struct {
	OlderThan age  `required:"" placeholder:"30d" help:"Remove what finished longer ago than this."`
	DryRun    bool `help:"Only count what would be removed."`
	Database
}

func (c *pruneCommand) Run(ctx context.Context) error {
	return c.useMigrated(ctx, func(db *store.Store) error {
		pruned, err := db.Prune(ctx, time.Duration(c.OlderThan), c.DryRun)
		verb := "removed"
		if c.DryRun {
			verb = "would remove"
		}
		fmt.Println(verb, game.Counted(pruned.Batches, "batch"), "and", game.Counted(pruned.Jobs, "job"))
		if pruned.Sweeps > 0 {
			fmt.Println(verb, game.Counted(pruned.Sweeps, "sweep"))
		}
		if c.DryRun && err == nil {
			fmt.Printf("that would free about %s for Postgres to reuse\n", humanize.IBytes(uint64(pruned.Bytes)))
		}
		return err
	})
}
