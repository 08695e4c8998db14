// Package harness runs the real programs on real Postgres and Redis, for tests and benchmarks.
// Nothing here is skipped: a missing server fails the test.
package harness

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/local"
)

// shared is what all tests of a package use.
var shared struct {
	dir      string
	postgres *local.Postgres
}

// Main runs a package's tests, and then stops and removes what they shared.
func Main(m *testing.M) {
	var err error
	if shared.dir, err = os.MkdirTemp("", "cairn-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(shared.dir)
	defer func() {
		if shared.postgres != nil {
			shared.postgres.Stop()
		}
	}()
	m.Run()
}

// Must returns a value, and panics at an error. It is for steps that prepare a test.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check is Must for a step with no value.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Root returns the folder of the project.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Bin returns the folder of the three programs, which it builds once: with the
// race detector if the test has it, and otherwise as a release is built.
var Bin = sync.OnceValue(func() string {
	dir := filepath.Join(shared.dir, "bin")
	commands := [][]string{{"make", "build", "BIN=" + dir}}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(
		info.Settings,
		debug.BuildSetting{Key: "-race", Value: "true"},
	) {
		commands = nil
		for name, source := range map[string]string{"cairn": "cairn", "cairn-api": "api", "cairn-worker": "worker"} {
			commands = append(
				commands,
				[]string{"go", "build", "-race", "-o", filepath.Join(dir, name), "./cmd/" + source},
			)
		}
	}
	for _, command := range commands {
		mustRun(Root(), command...)
	}
	return dir
})

func mustRun(dir string, command ...string) {
	cmd := exec.CommandContext(context.Background(), command[0], command[1:]...)
	cmd.Dir = dir
	if said, err := cmd.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %v\n%s", command, err, said))
	}
}

// Postgres returns the server that a package's tests share.
var Postgres = sync.OnceValue(func() *local.Postgres {
	shared.postgres = Must(local.StartPostgres(context.Background(), filepath.Join(shared.dir, "postgres")))
	return shared.postgres
})

// NewDatabase returns the URL of an empty database that is the test's own.
func NewDatabase(t testing.TB) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text()[:10])
	Exec(Postgres().URL, "CREATE DATABASE "+name)
	return Postgres().DatabaseURL(name)
}

// Exec runs SQL on a database.
func Exec(url, sql string, args ...any) {
	conn := Must(pgx.Connect(context.Background(), url))
	defer conn.Close(context.Background())
	Must(conn.Exec(context.Background(), sql, args...))
}

// Count returns the number that a query selects.
func Count(url, sql string, args ...any) (n int64) {
	conn := Must(pgx.Connect(context.Background(), url))
	defer conn.Close(context.Background())
	Check(conn.QueryRow(context.Background(), sql, args...).Scan(&n))
	return n
}

// Eventually waits for something that another process does, and that sends no
// signal. Its deadline is there to end a hung test, not to measure anything.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Equal fails the test unless two values print alike.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if g, w := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); g != w {
		t.Errorf("%s: got %.2000s, want %.2000s", what, g, w)
	}
}

// Contains fails the test unless a text holds every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.4000s", part, text)
		}
	}
}
