package cli

import (
	"context"
	"fmt"
	"strings"

	"cairn/internal/jobs"
	"cairn/internal/program"
	"cairn/internal/store"
)

type doctorCommand struct {
	Database
	RedisURL string `env:"CAIRN_REDIS_URL" placeholder:"URL" help:"Redis, to check it too."`

	status int
}

func (c *doctorCommand) Run(ctx context.Context) error {
	return c.use(ctx, func(db *store.Store) error {
		migrated := c.checkPostgres(ctx, db) && c.checkSchema(ctx, db)
		if c.checkRedis(ctx); migrated {
			c.checkWorkers(ctx, db)
		}
		if c.status != 0 {
			return &program.ExitError{Status: c.status}
		}
		return nil
	})
}

func (c *doctorCommand) pass(what, finding string) { fmt.Printf("ok    %-9s %s\n", what, finding) }

func (c *doctorCommand) fail(status int, what string, finding any, remedy string) {
	c.status = max(c.status, status)
	fmt.Printf("FAIL  %-9s %s\n      %-9s %s\n", what, strings.Join(strings.Fields(fmt.Sprint(finding)), " "), "to mend:", remedy)
}

func (c *doctorCommand) checkPostgres(ctx context.Context, db *store.Store) bool {
	version, err := db.Setting(ctx, "server_version")
	if err != nil {
		c.fail(program.Unreachable, "Postgres", err, "start it, or correct --database-url")
		return false
	}
	c.pass("Postgres", "version "+version)
	for _, setting := range []string{"fsync", "synchronous_commit"} {
		if value, _ := db.Setting(ctx, setting); value == "off" { // both exist in every version
			c.fail(program.Failure, "Postgres", setting+" is off, so a crash can lose accepted jobs", "set "+setting+" = on in postgresql.conf")
		}
	}
	return true
}

func (c *doctorCommand) checkSchema(ctx context.Context, db *store.Store) bool {
	version, err := db.Schema(ctx)
	switch {
	case err != nil:
		c.fail(program.Unreachable, "schema", err, "connect as the user who owns Cairn's tables")
	case version < store.LatestSchema():
		c.fail(program.Failure, "schema", fmt.Sprintf("version %d, and this build needs %d", version, store.LatestSchema()), "run cairn migrate")
	default:
		c.pass("schema", fmt.Sprintf("version %d", version))
	}
	return version >= store.LatestSchema()
}

func (c *doctorCommand) checkRedis(ctx context.Context) {
	if c.RedisURL == "" {
		fmt.Printf("skip  %-9s not checked; give --redis-url\n", "Redis")
		return
	}
	policy, err := jobs.CheckRedis(ctx, c.RedisURL)
	switch {
	case err != nil:
		c.fail(program.Unreachable, "Redis", err, "start it, raise its maxmemory if it is full, or correct --redis-url")
	case policy == "":
		c.pass("Redis", "takes writes; it would not tell its maxmemory-policy, which should be noeviction")
	case policy != "noeviction":
		c.fail(program.Failure, "Redis", "its maxmemory-policy is "+policy+", so it may drop tasks and delay work", "set maxmemory-policy noeviction in redis.conf")
	default:
		c.pass("Redis", "takes writes, maxmemory-policy noeviction")
	}
}

func (c *doctorCommand) checkWorkers(ctx context.Context, db *store.Store) {
	switch workers, err := db.Workers(ctx); {
	case err != nil:
		c.fail(program.Unreachable, "workers", err, "connect as the user who owns Cairn's tables")
	case len(workers) == 0:
		c.fail(program.Failure, "workers", "no worker is alive", "start cairn-worker with the same --database-url and --redis-url")
	default:
		c.pass("workers", fmt.Sprintf("%d alive", len(workers)))
	}
}
