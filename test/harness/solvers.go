package harness

import (
	"os"
	"path/filepath"
	"testing"
)

// Script writes a shell script that a worker can offer as a solver, and returns its path.
func Script(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "solver.sh")
	Check(t, os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o700))
	return path
}
