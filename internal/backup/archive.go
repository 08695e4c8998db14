package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"cairn/internal/local"
	"cairn/internal/postgres"
)

// Archive is a backup, or any other file of pg_dump's custom format that has Cairn's tables.
type Archive struct {
	Version int // of its schema

	path    string
	restore local.Program
	schema  string // the one that Cairn was in
	quoted  string // the same, as SQL spells it
	own     postgres.Objects
}

// Open looks into a file, and refuses one that this build cannot restore. Damage among its rows shows only later.
func Open(ctx context.Context, path string) (a *Archive, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file; give the file that cairn backup wrote", path)
	}
	a = &Archive{path: path}
	if a.restore, err = local.FindRestore(ctx); err != nil {
		return nil, err
	}
	var entries []entry
	err = a.read(ctx, []string{"--schema-only"}, func(e entry) error {
		entries = append(entries, e)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := a.findSchema(entries); err != nil {
		return nil, err
	}
	if err := a.readVersion(ctx); err != nil {
		return nil, err
	}
	a.findObjects(entries)
	return a, nil
}

var createFirstTable = regexp.MustCompile(`CREATE TABLE (.+)\.` + postgres.FirstTable + ` \(`)

func (a *Archive) findSchema(entries []entry) error {
	var schemas []string
	for _, e := range entries {
		if match := createFirstTable.FindStringSubmatch(e.sql); match != nil && e.kind == "TABLE" {
			a.schema = e.schema
			a.quoted = match[1]
			schemas = append(schemas, a.quoted)
		}
	}
	switch len(schemas) {
	case 0:
		return fmt.Errorf("%s is not a backup of Cairn: it is a dump that lacks Cairn's tables", a.path)
	case 1:
		return nil
	}
	return fmt.Errorf("%s holds several Cairns, in the schemas %s; "+
		"load it into a spare database with pg_restore, and run cairn backup on one of them there",
		a.path, strings.Join(schemas, " and "))
}

func (a *Archive) readVersion(ctx context.Context) error {
	const oldestRelease = 3
	onlyVersion := []string{"--data-only", "--schema", a.schema, "--table", "schema_migrations"}
	var hasInserts bool
	err := a.read(ctx, onlyVersion, func(e entry) error {
		if e.rows != nil {
			_, _ = fmt.Fscan(e.rows, &a.Version) // without a row, it stays zero
		}
		hasInserts = hasInserts || strings.Contains(e.sql, "\nINSERT INTO ")
		return nil
	})
	switch {
	case err != nil:
		return err
	case hasInserts: // readScript could not tell users' text from SQL
		return fmt.Errorf("%s has its rows as INSERT statements; "+
			"load it into a spare database with pg_restore, and run cairn backup there", a.path)
	case a.Version < oldestRelease:
		return fmt.Errorf("%s is not a whole backup of Cairn: it lacks the row of schema_migrations", a.path)
	case a.Version > postgres.LatestSchema():
		return fmt.Errorf("%s is of a later release: %s", a.path, postgres.NewerSchema(a.Version).Finding())
	}
	return nil
}

// findObjects works out which of Cairn's objects the archive has, and which functions it leaves to the migrations.
func (a *Archive) findObjects(entries []entry) {
	var tables, functions []string
	for _, e := range entries {
		switch {
		case e.schema != a.schema:
		case e.kind == "TABLE":
			tables = append(tables, e.name)
		case e.kind == "FUNCTION":
			functions = append(functions, e.object())
		}
	}
	a.own = postgres.OwnObjects(a.Version, tables)
	if slices.ContainsFunc(a.own.Functions, func(name string) bool { return slices.Contains(functions, name) }) {
		a.own.FunctionSQL = ""
	}
}

// read has pg_restore write some of the archive as SQL, and passes each entry to a function.
func (a *Archive) read(ctx context.Context, flags []string, take func(entry) error) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(running, a.restore.Path, "--file=-", "--no-owner", "--no-privileges", "--no-tablespaces")
	cmd.Args = slices.Concat(cmd.Args, flags, []string{"--", a.path})
	cmd.Env = append(os.Environ(), "LC_ALL=C") // explain reads its words
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	script, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	notTaken := readScript(script, take)
	if notTaken != nil {
		stop()
	}
	err = cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil && (notTaken == nil || complaint.Len() > 0): // its failure is the cause of any other
		return a.explain(failure(cmd, err, complaint.String()))
	}
	return notTaken
}

// explain says what pg_restore's failure means for the user.
func (a *Archive) explain(err error) error {
	switch said := err.Error(); {
	case strings.Contains(said, "unsupported version"):
		return fmt.Errorf("%s is of Postgres %d, and so too old for %s\n"+
			"Try: install the client programs of the Postgres that the backup came from, or of a later one",
			a.restore.Path, a.restore.Major, a.path)
	case strings.Contains(said, "text format dump"):
		return errors.New(a.path + " is SQL, and not a backup of Cairn; load it into an empty database with psql")
	}
	return fmt.Errorf("%s is damaged, cut short, or not a backup of Cairn: %w", a.path, err)
}
