package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"cairn/internal/postgres"
)

// Restoration is a backup that is to take the place of Cairn's tables.
type Restoration struct {
	Version int              // of its schema
	Objects postgres.Objects // those that it has
	// Load makes those objects, with their rows, in a schema. The name is as SQL spells it.
	Load func(tx *postgres.Tx, schema string) error

	Replace  bool // even if the database holds batches, jobs or keys
	Progress func(message string)
}

// The refusals of a restore.
var (
	ErrRunning  = errors.New("an API or a worker is running on this database; stop them all, and try again")
	ErrNotEmpty = errors.New("the database holds batches, jobs or keys; " +
		"restore into another, or give --replace to discard them")
	errNoSchema = errors.New("no schema on the search path exists, or the user may use none; run CREATE SCHEMA first")
)

// Restore replaces Cairn's tables in one transaction. It returns how many receivers of webhooks the copy has.
func (s *Store) Restore(ctx context.Context, r Restoration) (receivers int64, err error) {
	if _, err := s.Major(ctx); err != nil {
		return 0, err
	}
	err = s.Alone(ctx, r.Progress, func(session *postgres.Session) error {
		present, err := s.Contents(ctx)
		if err != nil {
			return err
		}
		if err := r.checkTarget(ctx, session, present); err != nil {
			return err
		}
		return session.Transact(ctx, func(tx *postgres.Tx) error {
			if err := r.replace(ctx, tx, present); err != nil {
				return err
			}
			receivers, err = detachCopy(ctx, tx, r.Version)
			return err
		})
	})
	return receivers, err
}

func (r Restoration) checkTarget(ctx context.Context, session *postgres.Session, present postgres.Contents) error {
	if present.Schema == "" {
		return errNoSchema
	}
	for _, name := range r.Objects.Relations() {
		if slices.Contains(present.Others, name) {
			return postgres.ForeignTable(name)
		}
	}
	if present.Version < firstWithProcesses {
		return nil
	}
	running, err := isRunning(ctx, session, present.Version)
	switch state := postgres.SQLState(err); {
	case running:
		return ErrRunning
	case state == pgerrcode.UndefinedTable, state == pgerrcode.UndefinedColumn:
		return nil // the schema is damaged or half migrated, and no process can work on it
	}
	return err
}

func (r Restoration) replace(ctx context.Context, tx *postgres.Tx, present postgres.Contents) error {
	// No name may lead to another program's schema, further along the search path.
	settings := `SET LOCAL search_path = ` + present.Schema + `;
		SET LOCAL check_function_bodies = off;
		SET LOCAL maintenance_work_mem = '256MB'`
	if err := tx.Script(ctx, settings); err != nil {
		return err
	}
	if !r.Replace && present.Version >= firstWithKeys {
		tx.Queue(sql("hold_contents"), nil)
		hasContents, err := postgres.Value[bool](ctx, tx, sql("has_contents"), nil)
		if err != nil {
			return fmt.Errorf("see whether the database is empty, which --replace does not ask: %w", err)
		}
		if hasContents {
			return ErrNotEmpty
		}
	}
	if err := tx.Drop(ctx, present.Own); err != nil {
		return err
	}
	if err := r.Load(tx, present.Schema); err != nil {
		return err
	}
	r.Progress("taking the tables' statistics")
	return tx.Script(ctx, `ANALYZE `+strings.Join(r.Objects.Tables, ", "))
}

// detachCopy cuts a restored copy's ties to the original's processes, queues and receivers. It counts those receivers.
func detachCopy(ctx context.Context, tx *postgres.Tx, version int) (receivers int64, err error) {
	tx.Queue(sql("renew_deployment"), nil)
	tx.Queue(sql("forget_workers"), nil)
	switch {
	case version >= firstWithPauses:
		tx.Queue(sql("forget_maintainer"), nil)
		tx.Queue(sql("void_leases"), nil)
		tx.Queue(sql("pause_restored_receivers"), nil)
	case version >= firstWithWebhooks:
		tx.Queue(sql("mark_restored"), nil)
	default:
		return 0, nil
	}
	return postgres.Value[int64](ctx, tx, sql("count_restored_receivers"), nil)
}

// FindDamage returns a [postgres.DamagedSchema] if the latest schema is not what the migrations make,
// or holds what is left of a restore that failed halfway.
func (s *Store) FindDamage(ctx context.Context) error {
	if err := s.DB.FindDamage(ctx); err != nil {
		return err
	}
	orphaned, err := postgres.Value[bool](ctx, s.DB, sql("has_items_without_slice"), nil)
	if orphaned {
		const fault = "it has items whose batch is missing, as after pg_restore into a database that was not empty"
		return postgres.DamagedSchema{Version: postgres.LatestSchema(), Faults: []string{fault}}
	}
	return err
}
