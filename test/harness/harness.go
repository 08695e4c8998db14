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
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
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

// Must returns a function that gives the value, or ends the test if there was an error. Go takes no other
// argument beside a call with two results, so the test comes last:
//
//	content := Must(os.ReadFile(path))(t)
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		if err != nil {
			t.Helper()
			t.Fatal(err)
		}
		return value
	}
}

// Check ends the test if there was an error. In another goroutine it fails the test and ends only that
// goroutine, so the test must wait for such a one with a WaitGroup, and not for a value that it sends.
func Check(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

// SharedDir returns a folder that lasts until all of a package's tests have ended.
func SharedDir() string { return shared.dir }

// Root returns the folder of the project.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Bin returns the folder of the three programs, which it builds once: with the
// race detector if the test has it, and otherwise as a release is built.
func Bin(t testing.TB) string {
	t.Helper()
	return Must(build())(t)
}

var build = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(shared.dir, "bin")
	info, _ := debug.ReadBuildInfo()
	if !slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return dir, RunIn(Root(), "make", "build", "BIN="+dir)
	}
	for name, source := range map[string]string{"cairn": "cairn", "cairn-api": "api", "cairn-worker": "worker"} {
		if err := RunIn(Root(), "go", "build", "-race", "-o", filepath.Join(dir, name), "./cmd/"+source); err != nil {
			return "", err
		}
	}
	return dir, nil
})

// RunIn runs a command in a folder. If it fails, the error holds all that it printed.
func RunIn(dir string, command ...string) error {
	cmd := exec.CommandContext(context.Background(), command[0], command[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w\n%s", command, err, output)
	}
	return nil
}

// Postgres returns the server that a package's tests share.
func Postgres(t testing.TB) *local.Postgres {
	t.Helper()
	return Must(startPostgres())(t)
}

var startPostgres = sync.OnceValues(func() (*local.Postgres, error) {
	server, err := local.StartPostgres(context.Background(), filepath.Join(shared.dir, "postgres"))
	if err == nil {
		shared.postgres = server
	}
	return server, err
})

// NewDatabase returns the URL of an empty database that is the test's own.
func NewDatabase(t testing.TB) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text()[:10])
	Exec(t, Postgres(t).URL, "CREATE DATABASE "+name)
	return Postgres(t).DatabaseURL(name)
}

// Exec runs SQL on a database.
func Exec(t testing.TB, url, sql string, args ...any) {
	t.Helper()
	conn := Must(pgx.Connect(context.Background(), url))(t)
	defer conn.Close(context.Background())
	Must(conn.Exec(context.Background(), sql, args...))(t)
}

// Count returns the number that a query selects.
func Count(t testing.TB, url, sql string, args ...any) (n int64) {
	t.Helper()
	conn := Must(pgx.Connect(context.Background(), url))(t)
	defer conn.Close(context.Background())
	Check(t, conn.QueryRow(context.Background(), sql, args...).Scan(&n))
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

// equality is what Equal means by equal.
var equality = cmp.Options{
	cmpopts.EquateEmpty(),
	cmpopts.EquateErrors(),
	cmp.Exporter(func(reflect.Type) bool { return true }),
}

// Equal fails the test unless two values are deeply equal, unexported fields included. Errors are compared
// with errors.Is. A nil slice or map equals an empty one; a test of JSON's null against [] compares the text.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !cmp.Equal(got, want, equality) {
		t.Errorf("%s (-want +got):\n%.4000s", what, cmp.Diff(want, got, equality))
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
