package local

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStartStopsTheServersThatAKillLeftRunning(t *testing.T) {
	dir := t.TempDir()
	orphans, err := Start(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	// As after kill -9 on a system that lets children live: only they hold the locks.
	for _, handle := range []*os.File{orphans.lock, orphans.Postgres.home.handle, orphans.Redis.home.handle} {
		_ = handle.Close()
	}
	stack, err := Start(t.Context(), dir)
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
	if _, err := StartPostgres(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "Postgres 7") {
		t.Errorf("got %v", err)
	}
}
