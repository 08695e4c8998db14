package client_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// The tests of this package import only the standard library, because go mod tidy in a user's module fetches whatever
// they import. The tests that need more are in test/e2e and test/faults.

// TestMain runs cairn up for the examples, and gives them its address in CAIRN_URL.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "cairn-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	address, stop, err := startService(dir)
	if err != nil {
		panic(err)
	}
	defer stop()
	if err := errors.Join(os.Setenv("CAIRN_URL", address), os.Unsetenv("CAIRN_KEY")); err != nil {
		panic(err)
	}
	m.Run()
}

func startService(dir string) (address string, stop func(), err error) {
	ctx := context.Background()
	program := filepath.Join(dir, "cairn")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", program, "cairn/cmd/cairn").
		CombinedOutput(); err != nil {
		return "", nil, fmt.Errorf("%w\n%s", err, output)
	}
	// The shell stops the service when its input ends, which it also does if this process dies.
	const script = `"$0" up --data "$1" --listen 127.0.0.1:0 --memory 256MiB 2>&1 & exec >&-; read -r _; kill $!; wait`
	shell := exec.CommandContext(ctx, "sh", "-c", script, program, filepath.Join(dir, "data"))
	input, inputErr := shell.StdinPipe()
	output, outputErr := shell.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, shell.Start()); err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = input.Close()
		_ = shell.Wait()
	}
	var printed string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		printed += lines.Text() + "\n"
		if address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(printed); address != "" {
			return address, stop, nil
		}
	}
	stop()
	return "", nil, errors.New("cairn up ended: " + printed)
}
