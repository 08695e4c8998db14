package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"time"

	"cairn/internal/api"
	"cairn/internal/local"
	"cairn/internal/program"
	"cairn/internal/server"
)

type upCommand struct {
	Data   string `placeholder:"DIR" help:"Where the data lives (default: ~/.local/share/cairn)."`
	Listen string `default:"127.0.0.1:8080" help:"Address to serve on. Any but a loopback one needs keys."`
	Auth   bool   `help:"Ask for keys on a loopback address too, for a proxy in front or for other users."`
	server.WorkerLimits
	server.APILimits
	program.LogFlags `set:"log_level=warn"`
}

// Validate is called by the flag parser.
func (c *upCommand) Validate() error {
	return errors.Join(c.WorkerLimits.Validate(), c.APILimits.Validate())
}

// upDrain is short: whoever presses Ctrl-C is waiting, and nothing is lost.
const upDrain = 2 * time.Second

func (c *upCommand) Run(ctx context.Context) (err error) {
	if c.Data, err = dataFolder(c.Data); err != nil {
		return err
	}
	listener, err := server.Listen(ctx, c.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	stack, err := local.Start(ctx, c.Data, sayWaitingForFolder)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stack.Stop()) }()

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	errServerDied := fmt.Errorf("a private server stopped; its log is in a folder of %s", c.Data)
	go func() {
		select {
		case <-stack.Postgres.Exited():
		case <-stack.Redis.Exited():
		}
		stop(errServerDied)
	}()
	service := server.API{
		Backing:      server.Backing{DatabaseURL: stack.Postgres.URL, RedisURL: stack.Redis.URL, LogFlags: c.LogFlags},
		NoAuth:       api.IsLoopback(c.Listen) && !c.Auth,
		APILimits:    c.APILimits,
		Drain:        upDrain,
		WorkerSocket: stack.Socket("worker"),
		OwnerOnly:    runtime.GOOS == "linux",
	}
	awaitWorker := func() {}
	err = service.Serve(ctx, listener, func() {
		done := make(chan struct{})
		go func() {
			defer close(done)
			stop(c.keepWorker(ctx, service))
		}()
		awaitWorker = func() { <-done }
		c.printWelcome(listener.Addr(), service)
	})
	stop(nil)
	awaitWorker()
	if cause := context.Cause(ctx); err == nil && !errors.Is(cause, context.Canceled) {
		return cause
	}
	return err
}

// keepWorker runs a worker until the context ends. It is a process of its own,
// so that --memory caps it alone and its death does not take the API along.
func (c *upCommand) keepWorker(ctx context.Context, service server.API) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := []string{
		"worker",
		"--database-url", service.DatabaseURL,
		"--redis-url", service.RedisURL,
		"--listen", "unix:" + service.WorkerSocket,
		"--drain", upDrain.String(),
		"--concurrency", strconv.Itoa(c.Concurrency),
		"--job-timeout", c.JobTimeout.String(),
		"--log-level", c.LogLevel.String(),
		"--log-format", c.LogFormat,
	}
	if c.Memory != 0 {
		args = append(args, "--memory", strconv.FormatInt(int64(c.Memory), 10))
	}
	for _, offer := range c.Solver {
		args = append(args, "--solver="+offer.String())
	}
	for ctx.Err() == nil {
		// A worker that was killed leaves its socket behind. If this fails, the new worker reports it.
		_ = os.Remove(service.WorkerSocket)
		cmd := exec.CommandContext(context.WithoutCancel(ctx), self, args...)
		cmd.Stderr = os.Stderr
		worker, err := local.StartChild(cmd)
		if err != nil {
			return fmt.Errorf("start the worker: %w", err)
		}
		select {
		case <-ctx.Done():
			worker.Interrupt()
		case <-worker.Exited():
			// A panic has this status too, but a worker that has run leaves its socket behind.
			if _, err := os.Stat(service.WorkerSocket); err != nil && worker.State().ExitCode() == program.Usage {
				return program.Exitf(program.Usage, "the worker refused to start")
			}
			say("the worker stopped (%v); starting another", worker.State())
			time.Sleep(time.Second)
		}
	}
	return nil
}

// printWelcome says where the service is, and what to try next.
func (c *upCommand) printWelcome(address net.Addr, service server.API) {
	next := "cairn submit PATH"
	if address.String() != "127.0.0.1:8080" {
		next += " --url http://" + address.String()
	}
	if !service.NoAuth {
		next = "cairn keys create NAME --role admin --data '" + c.Data + "'   (requests need keys)"
	}
	fmt.Printf(`Cairn is up at http://%s
Its data is in %s. Ctrl-C stops it.

For a second worker:
  export CAIRN_DATABASE_URL='%s'
  export CAIRN_REDIS_URL='%s'

Next: %s
`, address, c.Data, service.DatabaseURL, service.RedisURL, next)
}
