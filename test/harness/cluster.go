package harness

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"cairn/internal/local"
)

// Cluster is a database and a Redis that are one test's own, and the processes on them.
type Cluster struct {
	DatabaseURL, RedisURL string
	Postgres              *local.Postgres // nil unless the whole server is the test's own
	Redis                 *local.Redis
	IsPooled              bool // its programs are told that DatabaseURL leads to a pooler

	t    testing.TB
	dir  string
	path func(program string) string // nil for this commit's programs
}

// New returns a cluster with no process on it yet.
func New(t testing.TB) *Cluster {
	t.Helper()
	c := &Cluster{t: t, dir: t.TempDir(), DatabaseURL: NewDatabase(t)}
	c.StartRedis()
	return c
}

// NewIsolated is New with a whole Postgres server, which the test may stop.
func NewIsolated(t testing.TB) *Cluster {
	t.Helper()
	c := &Cluster{t: t, dir: t.TempDir()}
	c.StartPostgres()
	c.StartRedis()
	return c
}

// Running returns the API of a new cluster that has one worker.
func Running(t testing.TB) *API {
	t.Helper()
	c := New(t)
	api := c.API()
	c.Worker()
	return api
}

// StartPostgres starts the cluster's own server, at the same URL each time.
func (c *Cluster) StartPostgres(settings ...string) {
	c.Postgres = Must(local.StartPostgres(context.Background(), filepath.Join(c.dir, "postgres"), settings...))(c.t)
	c.DatabaseURL = c.Postgres.URL
	c.t.Cleanup(c.Postgres.Stop)
}

// StartRedis starts the cluster's Redis, empty, at the same URL each time.
func (c *Cluster) StartRedis(settings ...string) {
	c.Redis = Must(local.StartRedis(context.Background(), filepath.Join(c.dir, "redis"), settings...))(c.t)
	c.RedisURL = c.Redis.URL
	c.t.Cleanup(c.Redis.Stop)
}

// RedisDo sends a command to the cluster's Redis, and returns the reply.
func (c *Cluster) RedisDo(args ...any) any {
	options := Must(redis.ParseURL(c.Redis.URL))(c.t)
	options.Protocol = 2
	client := redis.NewClient(options)
	defer client.Close()
	return Must(client.Do(context.Background(), args...).Result())(c.t)
}

// Command returns a command for one of the three programs, pointed at the cluster.
func (c *Cluster) Command(program string, args ...string) *exec.Cmd {
	cmd := c.command(c.t, program, args...)
	cmd.Env = append(cmd.Env, "CAIRN_DATABASE_URL="+c.DatabaseURL, "CAIRN_REDIS_URL="+c.RedisURL)
	if c.IsPooled {
		cmd.Env = append(cmd.Env, "CAIRN_POOLED=true")
	}
	return cmd
}

// command takes the test, since a client made by [At] has no cluster.
func (c *Cluster) command(t testing.TB, program string, args ...string) *exec.Cmd {
	if c == nil || c.path == nil {
		return Command(t, program, args...)
	}
	return commandAt(c.path(program), args...)
}

// Cairn runs an operator's command.
func (c *Cluster) Cairn(args ...string) Output { return Run(c.t, c.Command("cairn", args...)) }

// NewKey makes an API key.
func (c *Cluster) NewKey(name, role string) string {
	c.t.Helper()
	return strings.TrimSuffix(c.Cairn("keys", "create", name, "--role", role).Expect(c.t, 0).Stdout, "\n")
}

// Count returns the number that a query selects.
func (c *Cluster) Count(sql string, args ...any) int64 {
	return Count(c.t, c.DatabaseURL, sql, args...)
}

// API starts an API that needs no keys.
func (c *Cluster) API(flags ...string) *API {
	c.t.Helper()
	return c.GuardedAPI(append(flags, "--no-auth")...)
}

// GuardedAPI starts an API that needs keys.
func (c *Cluster) GuardedAPI(flags ...string) *API {
	c.t.Helper()
	p := Start(c.t, c.Command("cairn-api", append([]string{"--listen", "127.0.0.1:0"}, flags...)...))
	return &API{Process: p, Cluster: c, URL: p.Await(`"API ready","url":"([^"]+)"`), t: c.t}
}

// Worker starts a worker.
func (c *Cluster) Worker(flags ...string) *Process {
	c.t.Helper()
	p := Start(c.t, c.Command("cairn-worker", append([]string{"--memory", "256MiB"}, flags...)...))
	p.Await("worker ready")
	return p
}

// Using returns the cluster with other programs, whose paths a function gives.
func (c *Cluster) Using(path func(program string) string) *Cluster {
	other := *c
	other.path = path
	return &other
}
