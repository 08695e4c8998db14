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
func Migration(version int) string {
	path := Must(fs.Glob(migrations.Files, fmt.Sprintf("%04d_*.up.sql", version)))[0]
	return string(Must(migrations.Files.ReadFile(path)))
}

// MigrateTo brings an empty database to some version of the schema.
func MigrateTo(databaseURL string, version int) {
	Exec(databaseURL, `CREATE TABLE schema_migrations (version bigint PRIMARY KEY, dirty boolean NOT NULL)`)
	for next := 1; next <= version; next++ {
		Exec(databaseURL, Migration(next))
	}
	if version > 0 {
		Exec(databaseURL, `INSERT INTO schema_migrations VALUES ($1, false)`, version)
	}
}

// Dump returns a database as SQL, less the comments and what only some versions of Postgres take.
func Dump(t testing.TB, databaseURL string, flags ...string) string {
	program := filepath.Join(Postgres().Bin, "pg_dump")
	cmd := exec.CommandContext(t.Context(), program, append(flags, "--no-owner", databaseURL)...)
	dump := Run(cmd).Expect(t, 0).Stdout
	dump = regexp.MustCompile(`(?m)^(--|\\|SET ).*\n`).ReplaceAllString(dump, "")
	return strings.TrimSpace(regexp.MustCompile(`\n{3,}`).ReplaceAllString(dump, "\n\n")) + "\n"
}
