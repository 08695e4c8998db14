package local

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStartStopsTheServersThatAKillLeftRunning(t *testing.T) {
	dir := t.TempDir()
	orphans, err := Start(t.Context(), dir, func() {})
	if err != nil {
		t.Fatal(err)
	}
	// As after kill -9 on a system that lets children live: only they hold the locks.
	for _, handle := range []*os.File{orphans.lock, orphans.Postgres.home.handle, orphans.Redis.home.handle} {
		_ = handle.Close()
	}
	stack, err := Start(t.Context(), dir, func() {})
	if err != nil {
		t.Fatal(err)
	}
	if !orphans.Postgres.State().Success() || !orphans.Redis.State().Success() {
		t.Errorf("the old servers ended with %v and %v", orphans.Postgres.State(), orphans.Redis.State())
	}
	if err := stack.Stop(); err != nil {
		t.Error(err)
	}
}

func TestDataOfAMissingVersionIsNamed(t *testing.T) {
	dir := t.TempDir()
	_ = os.Mkdir(filepath.Join(dir, "data"), 0o700)
	_ = os.WriteFile(filepath.Join(dir, "data", "PG_VERSION"), []byte("7\n"), 0o600)
	_, err := StartPostgres(t.Context(), dir)
	expectParts(t, err, "Postgres 7", "cairn backup", "cairn restore")
}

func expectParts(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%q is missing from the error %v", part, err)
		}
	}
}

func TestAStartWaitsForACommandThatIsUsingTheFolder(t *testing.T) {
	dir := t.TempDir()
	folder, err := Open(t.Context(), dir, func() { t.Error("the first command waited") })
	if err != nil {
		t.Fatal(err)
	}
	waited := false
	stack, err := Start(t.Context(), dir, func() {
		waited = true
		folder.Close()
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = stack.Stop() }()
	beside, err := Open(t.Context(), dir, func() { t.Error("a command waited for cairn up") })
	if err != nil {
		t.Fatal(err)
	}
	if !waited || folder.IsUp || beside.DatabaseURL != stack.Postgres.URL || beside.RedisURL != stack.Redis.URL {
		t.Errorf("waited: %v; before the start: %+v; after it: %+v", waited, folder, beside)
	}
}

func TestClientProgramsAreChosenByVersion(t *testing.T) {
	root := t.TempDir()
	t.Setenv("PATH", root)
	usual := postgresFolders
	defer func() { postgresFolders = usual }()
	postgresFolders = []string{root + "/*"}
	_, err := FindDump(t.Context(), 15)
	expectParts(t, err, "pg_dump is not installed", "postgresql-client")
	_, err = FindRestore(t.Context())
	expectParts(t, err, "pg_restore is not installed")

	for _, major := range []string{"9", "15", "17"} {
		bin := filepath.Join(root, major, "bin")
		_ = os.MkdirAll(bin, 0o700)
		for _, name := range []string{"pg_dump", "pg_restore"} {
			_ = os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\necho '(PostgreSQL) "+major+".2'\n"), 0o700)
		}
	}
	for server, want := range map[int]int{15: 15, 16: 17, 17: 17} {
		if dump, err := FindDump(t.Context(), server); dump.Major != want {
			t.Errorf("for Postgres %d: %+v, %v", server, dump, err)
		}
	}
	if restore, err := FindRestore(t.Context()); restore.Major != 17 {
		t.Errorf("pg_restore: %+v, %v", restore, err)
	}
	_, err = FindDump(t.Context(), 18)
	expectParts(t, err, "Postgres 17", "too old", "postgresql-client-18")
}
