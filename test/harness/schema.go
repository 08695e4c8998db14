package harness

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"cairn/migrations"
)

// Migration returns the SQL that leads to a version of the schema.
func Migration(t testing.TB, version int) string {
	t.Helper()
	path := Must(fs.Glob(migrations.Files, fmt.Sprintf("%04d_*.up.sql", version)))(t)[0]
	return string(Must(migrations.Files.ReadFile(path))(t))
}

// MigrateTo brings an empty database to some version of the schema.
func MigrateTo(t testing.TB, databaseURL string, version int) {
	t.Helper()
	Exec(t, databaseURL, `CREATE TABLE schema_migrations (version bigint PRIMARY KEY, dirty boolean NOT NULL)`)
	for next := 1; next <= version; next++ {
		Exec(t, databaseURL, Migration(t, next))
	}
	if version > 0 {
		Exec(t, databaseURL, `INSERT INTO schema_migrations VALUES ($1, false)`, version)
	}
}

// Dump returns a database as SQL, without comments, or the lines that only some versions of Postgres accept.
func Dump(t testing.TB, databaseURL string, flags ...string) string {
	program := filepath.Join(Postgres(t).Bin, "pg_dump")
	cmd := exec.CommandContext(t.Context(), program, append(flags, "--no-owner", databaseURL)...)
	dump := Run(t, cmd).Expect(t, 0).Stdout
	dump = regexp.MustCompile(`(?m)^(--|\\|SET ).*\n`).ReplaceAllString(dump, "")
	return strings.TrimSpace(regexp.MustCompile(`\n{3,}`).ReplaceAllString(dump, "\n\n")) + "\n"
}
