package process

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"
)

// TestMain lets the test binary stand in for programs that a shell cannot play.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "hold-40MiB":
		held := bytes.Repeat([]byte{1}, 40<<20)
		time.Sleep(time.Minute)
		runtime.KeepAlive(held)
	case "spin-in-a-thread":
		runtime.LockOSThread()
		go func() {
			for start := time.Now(); time.Since(start) < time.Hour; {
				continue
			}
		}()
		time.Sleep(time.Hour)
	case "leave-a-daemon":
		daemon := exec.CommandContext(context.Background(), "sleep", "600")
		daemon.Stdin = os.Stdin
		daemon.Stdout = os.Stdout
		daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		if daemon.Start() == nil {
			os.Stdout.WriteString(strconv.Itoa(daemon.Process.Pid))
		}
	case "be-a-parent":
		_, _ = Run(context.Background(), shell("echo $$ > pid; exec sleep 60"))
	default:
		m.Run()
	}
}

func shell(script string) Command {
	return Command{Args: []string{"sh", "-c", script, os.Args[0]}}
}

func mustRun(t *testing.T, c Command) Result {
	t.Helper()
	result, err := Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func needLinux(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this needs Linux")
	}
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// awaitPID returns the number that a program writes to the file "pid".
func awaitPID(t *testing.T, dir string) string {
	t.Helper()
	var text []byte
	await(t, "the program to start", func() bool {
		text, _ = os.ReadFile(filepath.Join(dir, "pid"))
		return bytes.HasSuffix(text, []byte("\n"))
	})
	return strings.TrimSpace(string(text))
}

func awaitDeath(t *testing.T, pid string) {
	t.Helper()
	await(t, "process "+pid+" to die", func() bool {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		return err != nil || bytes.Contains(stat, []byte(") Z "))
	})
}

func TestBinaryInputComesBackWhole(t *testing.T) {
	input := bytes.Repeat([]byte{0, 255, '\r', '\n'}, 1<<18)
	limits := Limits{Output: int64(len(input))}
	result := mustRun(t, Command{Args: []string{"cat"}, Stdin: bytes.NewReader(input), Limits: limits})
	if !bytes.Equal(result.Output, input) || result.Status != 0 || result.Exceeded != "" {
		t.Errorf("got %d bytes, %s and the limit %q", len(result.Output), result.Ending(), result.Exceeded)
	}
}

func TestInputNeedNotBeRead(t *testing.T) {
	c := shell("echo done")
	c.Stdin = bytes.NewReader(make([]byte, 1<<20))
	if result := mustRun(t, c); string(result.Output) != "done\n" || result.Status != 0 {
		t.Errorf("got %+v", result)
	}
}

func TestBrokenInputGivesNoResult(t *testing.T) {
	broken := errors.New("broken")
	input := io.MultiReader(strings.NewReader("half"), iotest.ErrReader(broken))
	if _, err := Run(t.Context(), Command{Args: []string{"cat"}, Stdin: input}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestEndings(t *testing.T) {
	result := mustRun(t, shell("seq 5000 >&2; exit 3"))
	if result.Ending() != "status 3" || len(result.Stderr) != 1024 ||
		!bytes.HasSuffix(result.Stderr, []byte("5000\n")) {
		t.Errorf("got %s and %q", result.Ending(), result.Stderr)
	}
	if result = mustRun(t, shell("kill -TERM $$")); result.Ending() != "signal 15 (terminated)" {
		t.Errorf("got %s", result.Ending())
	}
	if _, err := Run(t.Context(), Command{Args: []string{"./missing"}}); !errors.Is(err, ErrStart) {
		t.Errorf("got %v", err)
	}
}

func TestALimitEndsTheWholeGroup(t *testing.T) {
	needLinux(t)
	for limit, c := range map[Limit]struct {
		script string
		limits Limits
	}{
		CPULimit:    {"(while :; do :; done) & wait", Limits{CPU: 50 * time.Millisecond}},
		MemoryLimit: {`"$0" hold-40MiB & "$0" hold-40MiB`, Limits{Memory: 75 << 20}},
		OutputLimit: {"yes", Limits{Output: 1000}},
	} {
		t.Run(string(limit), func(t *testing.T) {
			command := shell("sleep 60 & echo $! >&2; " + c.script)
			command.Limits = c.limits
			result := mustRun(t, command)
			if result.Exceeded != limit || len(result.Output) > 1000 {
				t.Fatalf("got %+v", result)
			}
			awaitDeath(t, strings.Fields(string(result.Stderr))[0])
		})
	}
}

func TestAnIdleProgramIsEnded(t *testing.T) {
	result := mustRun(t, Command{Args: []string{"sleep", "60"}, Limits: Limits{Idle: 20 * time.Millisecond}})
	if result.Exceeded != IdleLimit || result.Signal != syscall.SIGKILL {
		t.Errorf("got %+v", result)
	}
}

func TestAProgramThatComputesIsNotIdle(t *testing.T) {
	needLinux(t)
	inAChild := shell("(while :; do :; done) & wait")
	inAThread := Command{Args: []string{os.Args[0], "spin-in-a-thread"}}
	for _, c := range []Command{inAChild, inAThread} {
		c.Limits = Limits{CPU: 700 * time.Millisecond, Idle: 500 * time.Millisecond}
		if result := mustRun(t, c); result.Exceeded != CPULimit {
			t.Errorf("%v: got %+v", c.Args, result)
		}
	}
}

func TestTheContextEndsTheWholeGroup(t *testing.T) {
	needLinux(t)
	c := shell("sleep 60 & echo $! > pid; wait")
	c.Dir = t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	failed := make(chan error)
	go func() {
		_, err := Run(ctx, c)
		failed <- err
	}()
	child := awaitPID(t, c.Dir)
	cancel()
	if err := <-failed; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	awaitDeath(t, child)
}

func TestAChildEndsWithTheProgram(t *testing.T) {
	needLinux(t)
	result := mustRun(t, shell("sleep 600 & echo $!"))
	awaitDeath(t, strings.TrimSpace(string(result.Output)))
}

func TestADaemonThatHoldsThePipesHangsNothing(t *testing.T) {
	result := mustRun(
		t,
		Command{Args: []string{os.Args[0], "leave-a-daemon"}, Stdin: bytes.NewReader(make([]byte, 1<<20))},
	)
	daemon, err := strconv.Atoi(string(result.Output))
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(daemon, syscall.SIGKILL); err != nil {
		t.Errorf("the run outlasted the daemon: %v", err)
	}
}

func TestTheProgramDiesWithAKilledParent(t *testing.T) {
	needLinux(t)
	parent := exec.CommandContext(t.Context(), os.Args[0], "be-a-parent")
	parent.Dir = t.TempDir()
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	program := awaitPID(t, parent.Dir)
	_ = parent.Process.Kill()
	_ = parent.Wait()
	awaitDeath(t, program)
}

func TestSecretsAreNotPassedOn(t *testing.T) {
	t.Setenv("CAIRN_KEY", "hunter2")
	t.Setenv("PGPASSWORD", "hunter2")
	t.Setenv("HOSTED_URL", "postgres://cairn:hunter2@localhost/cairn")
	t.Setenv("HARMLESS", "kept")
	output := string(mustRun(t, Command{Args: []string{"env"}}).Output)
	if strings.Contains(output, "hunter2") || !strings.Contains(output, "HARMLESS=kept") {
		t.Error("the program saw a secret, or lacked an ordinary variable")
	}
}
