package backup

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cairn/internal/postgres"
	"cairn/internal/store"
)

// Restore puts the archive in the place of Cairn's tables, all or nothing. Unless replace is set, those must hold no
// batch, job or key. It returns how many receivers of webhooks the copy has.
func (a *Archive) Restore(
	ctx context.Context, db *store.Store, replace bool, progress func(message string),
) (receivers int64, err error) {
	load := func(tx *postgres.Tx, schema string) error {
		l := &loader{Archive: a, tx: tx, target: schema, progress: progress}
		return l.load(ctx)
	}
	return db.Restore(ctx, store.Restoration{
		Version: a.Version, Objects: a.own, Load: load, Replace: replace, Progress: progress,
	})
}

// loader runs an archive's SQL in a transaction.
type loader struct {
	*Archive
	tx       *postgres.Tx
	target   string // the schema, as SQL spells it
	progress func(message string)

	filled []string // the tables whose rows have been copied
}

func (l *loader) load(ctx context.Context) error {
	if err := l.tx.Script(ctx, l.own.FunctionSQL); err != nil {
		return err
	}
	if err := l.read(ctx, []string{"--schema", l.schema}, func(e entry) error { return l.run(ctx, e) }); err != nil {
		return err
	}
	for _, table := range l.own.Tables {
		if !slices.Contains(l.filled, table) {
			return fmt.Errorf("%s is not a whole backup of Cairn: it lacks the rows of %s", l.path, table)
		}
	}
	return l.tx.Script(ctx, `RESET client_encoding; `+l.own.RevokeSQL)
}

var setEncoding = regexp.MustCompile(`SET client_encoding = '\w+';`)

func (l *loader) run(ctx context.Context, e entry) error {
	switch {
	case e.kind == "": // of its settings, the others are for psql, or only for some versions of Postgres
		return l.tx.Script(ctx, setEncoding.FindString(e.sql))
	case !l.isOwn(e):
		return nil
	case e.rows != nil:
		l.progress("restoring the table " + e.name)
		l.filled = append(l.filled, e.name)
		return l.tx.CopyText(ctx, l.moved(e.sql), e.rows)
	case e.kind == "INDEX", e.kind == "CONSTRAINT":
		l.progress("building the indexes")
	}
	if err := l.tx.Script(ctx, l.moved(e.sql)); err != nil {
		return fmt.Errorf("restore the %s %s: %w", strings.ToLower(e.kind), e.name, err)
	}
	return nil
}

var (
	firstWord       = regexp.MustCompile(`^[^ (]*`)
	indexedTable    = regexp.MustCompile(`\.(\w+) USING `)
	triggerFunction = regexp.MustCompile(`EXECUTE FUNCTION .*\.(\w+)\(`)
)

// object returns the name of the table, view, sequence, function or type that an entry makes or belongs to.
func (e entry) object() string {
	switch e.kind {
	case "INDEX":
		return group(indexedTable, e.sql)
	case "TRIGGER": // one that an operator has added calls a function that the backup lacks
		return group(triggerFunction, e.sql)
	}
	return firstWord.FindString(e.name)
}

func group(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// isOwn tells Cairn's entries from those of other programs, which a dump of the whole database has too.
func (a *Archive) isOwn(e entry) bool {
	name := e.object()
	switch e.kind {
	case "TABLE", "TABLE DATA", "DEFAULT", "INDEX", "CONSTRAINT", "CHECK CONSTRAINT", "FK CONSTRAINT":
		return slices.Contains(a.own.Tables, name)
	case "SEQUENCE", "SEQUENCE SET":
		return slices.Contains(a.own.Sequences, name) || a.isIDSequence(name)
	case "VIEW":
		return slices.Contains(a.own.Views, name)
	case "FUNCTION", "TRIGGER":
		return slices.Contains(a.own.Functions, name)
	case "TYPE":
		return slices.Contains(a.own.Types, name)
	}
	return false
}

func (a *Archive) isIDSequence(name string) bool {
	table, isOfIDs := strings.CutSuffix(name, "_id_seq")
	return isOfIDs && slices.Contains(a.own.Tables, table)
}

// moved returns SQL in which Cairn's objects are in the target schema. pg_dump writes each with its schema.
func (l *loader) moved(sql string) string {
	names := slices.Concat(l.own.Relations(), l.own.Functions, l.own.Types)
	qualified := regexp.MustCompile(`([ (':])` + regexp.QuoteMeta(l.quoted) +
		`\.((?:` + strings.Join(names, "|") + `)(?:_id_seq)?)\b`)
	return qualified.ReplaceAllString(sql, "${1}"+strings.ReplaceAll(l.target, "$", "$$")+".${2}")
}
