package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"cairn/internal/local"
	"cairn/internal/postgres"
	"cairn/internal/program"
	"cairn/internal/store"
	"cairn/model"
)

// Database is the flags of every command that goes straight to Postgres.
type Database struct {
	DatabaseURL string `env:"CAIRN_DATABASE_URL" placeholder:"URL" help:"Postgres. Without it, the command uses a data folder."`
	Data        string `placeholder:"DIR" help:"A data folder of cairn up, running or not (default: $CAIRN_DATA, or ~/.local/share/cairn)."`
	Pooled      bool   `env:"CAIRN_POOLED" help:"The database URL leads to a pooler in transaction mode."`

	mayBeNew bool          // the command may make the data folder
	folder   *local.Folder // while the command uses one
}

// use runs a command's work on the database, and gives its error a status.
func (d *Database) use(ctx context.Context, work func(*store.Store) error) error {
	return d.useUnlessPooler(ctx, postgres.ErrPooler, work)
}

// useDirect is like use, for work that cannot go through a pooler. The refusal says so.
func (d *Database) useDirect(ctx context.Context, refusal error, work func(*store.Store) error) error {
	// CAIRN_POOLED may be set for the servers while this URL goes straight to Postgres. So find out where it leads.
	d.Pooled = false
	return d.useUnlessPooler(ctx, refusal, work)
}

func (d *Database) useUnlessPooler(ctx context.Context, refusal error, work func(*store.Store) error) error {
	return d.useUnchecked(ctx, func(db *store.Store) error {
		err := db.CheckPooler(ctx)
		if errors.Is(err, postgres.ErrPooler) {
			return &program.ExitError{Status: program.Usage, Err: refusal}
		}
		if err != nil {
			return err
		}
		return work(db)
	})
}

// needsDirectURL returns the refusal of something that cannot go through a pooler.
func needsDirectURL(what string) error {
	return errors.New(what + " cannot run through a pooler in transaction mode; give a direct --database-url")
}

// useUnchecked is like use, but leaves it to the work to check whether the URL leads to a pooler.
func (d *Database) useUnchecked(ctx context.Context, work func(*store.Store) error) error {
	if d.Data != "" || d.DatabaseURL == "" {
		if err := d.openFolder(ctx); err != nil {
			return err
		}
		defer d.folder.Close()
	}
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

// openFolder points the flags at the Postgres of the data folder. --data overrides the variables, which are meant
// for some other database.
func (d *Database) openFolder(ctx context.Context) (err error) {
	if d.DatabaseURL != "" && d.DatabaseURL != os.Getenv("CAIRN_DATABASE_URL") {
		return program.Exitf(program.Usage, "give --database-url or --data, but not both")
	}
	if d.Data, err = dataFolder(d.Data); err != nil {
		return err
	}
	if !local.HasData(d.Data) {
		if !d.mayBeNew {
			return program.Exitf(program.Usage, "%s has no data of Cairn's\n"+
				"Try: --data with the folder that you gave cairn up, or --database-url", d.Data)
		}
		say("making a new data folder in %s", d.Data)
	}
	if d.folder, err = local.Open(ctx, d.Data, sayWaitingForFolder); err != nil {
		return err
	}
	d.DatabaseURL = d.folder.DatabaseURL
	d.Pooled = false
	return nil
}

// dataFolder returns the folder that --data gave, or else the default one.
func dataFolder(given string) (string, error) {
	if chosen := cmp.Or(given, os.Getenv("CAIRN_DATA")); chosen != "" {
		return chosen, nil
	}
	if base := os.Getenv("XDG_DATA_HOME"); base != "" {
		return filepath.Join(base, "cairn"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", program.Exitf(program.Usage, "%w; give a folder with --data", err)
	}
	return filepath.Join(home, ".local", "share", "cairn"), nil
}

func sayWaitingForFolder() { say("waiting for another cairn command, which is using the data folder") }

// sayStep prints a message of progress.
func sayStep(step string) { say("%s", step) }

// useMigrated is like use, and also requires the schema to be up to date.
func (d *Database) useMigrated(ctx context.Context, work func(*store.Store) error) error {
	return d.use(ctx, func(db *store.Store) error {
		if err := db.CheckSchema(ctx); err != nil {
			return err
		}
		return work(db)
	})
}

// useEvenIfNew is like useMigrated, but migrates an empty database.
// It suits commands that may be run before any server has started.
func (d *Database) useEvenIfNew(ctx context.Context, work func(*store.Store) error) error {
	d.mayBeNew = true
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
	c.mayBeNew = true
	return c.useDirect(ctx, postgres.ErrPooledMigration, func(db *store.Store) error {
		if err := db.Migrate(ctx, sayStep); err != nil {
			return err
		}
		version, err := db.Schema(ctx)
		if err == nil {
			say("the schema is at version %d", version)
		}
		return err
	})
}
