package store_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/internal/store"
	h "cairn/test/harness"
)

// namesIn returns the first group of each match of a pattern in some files.
func namesIn(t testing.TB, glob, pattern string) (names []string) {
	t.Helper()
	for _, path := range h.Must(filepath.Glob(glob))(t) {
		text := string(h.Must(os.ReadFile(path))(t))
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return names
}

func TestEachStatementIsWrittenOnceAndUsed(t *testing.T) {
	written := namesIn(t, "sql/*.sql", `-- name: (\w+)`)
	used := slices.Compact(namesIn(t, "*.go", `\bsql\("(\w+)"\)`))
	if diff := cmp.Diff(written, used); diff != "" {
		t.Errorf("the files (-) and the code (+) name other statements:\n%s", diff)
	}
}

func TestPostgresTakesEachStatement(t *testing.T) {
	_, url := migrated(t)
	conn := h.Must(pgx.Connect(t.Context(), url))(t)
	defer conn.Close(t.Context())
	// Those of the upgrade are for older schemas, on which its own tests run them.
	ofUpgrade := namesIn(t, "sql/upgrade.sql", `-- name: (\w+)`)
	for _, name := range slices.Sorted(maps.Keys(store.Statements)) {
		if slices.Contains(ofUpgrade, name) {
			continue
		}
		if _, err := conn.Prepare(t.Context(), name, store.Statements[name].SQL); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheSchemaHasNoTriggerAndEveryTableHasAKey(t *testing.T) {
	_, url := migrated(t)
	for what, query := range map[string]string{
		"triggers": `SELECT count(*) FROM pg_trigger WHERE NOT tgisinternal`,
		"tables with no primary key": `SELECT count(*) FROM pg_class c
			WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
				AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)`,
		"functions with settings of their own": `SELECT count(*) FROM pg_proc
			WHERE pronamespace = 'public'::regnamespace AND proconfig IS NOT NULL`,
	} {
		h.Equal(t, what, h.Count(t, url, query), 0)
	}
}

func TestMigrationsAreNamedSoThatNoneIsSkipped(t *testing.T) {
	names := h.Must(filepath.Glob("../../migrations/0*"))(t)
	h.Equal(t, "files", len(names), 2*postgres.LatestSchema())
	for i, path := range names {
		number, rest, _ := strings.Cut(filepath.Base(path), "_")
		h.Equal(t, path, strings.TrimLeft(number, "0"), strconv.Itoa(i/2+1))
		h.Equal(t, path, strings.HasSuffix(rest, []string{".down.sql", ".up.sql"}[i%2]), true)
	}
}
