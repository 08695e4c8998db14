package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cairn/internal/game"
	"cairn/internal/jobs"
	"cairn/internal/postgres"
	"cairn/internal/program"
	"cairn/internal/queue"
	"cairn/internal/store"
)

type doctorCommand struct {
	Database
	RedisURL string `env:"CAIRN_REDIS_URL" placeholder:"URL" help:"Redis, to check it too."`

	status int
}

func (c *doctorCommand) Run(ctx context.Context) error {
	return c.useUnchecked(ctx, func(db *store.Store) error {
		if c.folder != nil {
			c.RedisURL = c.folder.RedisURL
		}
		server, usable := c.checkPostgres(ctx, db)
		usable = usable && c.checkSchema(ctx, db, server)
		var deployment string
		if usable {
			deployment, _ = db.DeploymentID(ctx) // without it, only the workers' own reports are missed
		}
		outage := c.checkRedis(ctx, deployment)
		switch {
		case usable && outage != "":
			// The workers are not checked, since during an outage of Postgres they would seem to be missing.
			c.fail(program.Failure, "Postgres", "Cairn's processes report that "+outage,
				"see their logs and Postgres's; if the disk is full, "+freeSpace)
		case usable:
			c.checkWorkers(ctx, db)
			c.checkWebhooks(ctx, db)
			c.checkRetention(ctx, db)
		}
		if c.status != 0 {
			return &program.ExitError{Status: c.status}
		}
		return nil
	})
}

const (
	freeSpace       = "free space on it or enlarge it, and then run cairn prune --compact"
	moreConnections = "raise max_connections, or the limit of the user, database or pooler; " +
		"or put PgBouncer in transaction mode before Postgres, and give --pooled; or run fewer workers"
)

func (c *doctorCommand) pass(what, finding string) { fmt.Printf("ok    %-9s %s\n", what, finding) }

func (c *doctorCommand) warn(what, finding, remedy string) {
	fmt.Printf("warn  %-9s %s\n      %-9s %s\n", what, finding, "to mend:", remedy)
}

func (c *doctorCommand) fail(status int, what string, finding any, remedy string) {
	c.status = max(c.status, status)
	oneLine := strings.Join(strings.Fields(fmt.Sprint(finding)), " ")
	fmt.Printf("FAIL  %-9s %s\n      %-9s %s\n", what, oneLine, "to mend:", remedy)
}

func (c *doctorCommand) checkPostgres(ctx context.Context, db *store.Store) (s postgres.Server, usable bool) {
	s, err := db.Inspect(ctx)
	if err != nil {
		c.fail(program.Unreachable, "Postgres", err, remedyForUnreachable(err))
		return s, false
	}
	usable = true
	unusable := func(finding, remedy string) {
		c.fail(program.Failure, "Postgres", finding, remedy)
		usable = false
	}
	if s.Major < postgres.OldestPostgres {
		unusable("version "+s.Version+" is too old",
			fmt.Sprintf("upgrade to Postgres %d or later", postgres.OldestPostgres))
	}
	if s.Standby {
		unusable("this server is a read-only standby", "point --database-url at the primary, or promote this server")
	} else if s.ReadOnly {
		unusable("it is read-only: default_transaction_read_only is on", "turn that off for Cairn's database and user")
	}
	if s.DiskFull {
		unusable("its disk is full", freeSpace)
	}
	if s.SharedSessions && !c.Pooled {
		unusable("a pooler in transaction mode stands before it",
			"give each of Cairn's programs --pooled (CAIRN_POOLED=true), or set pool_mode = session")
	}
	if !s.Fsync {
		c.fail(program.Failure, "Postgres", "fsync is off, so a crash can lose accepted jobs",
			"set fsync = on in postgresql.conf")
	}
	if usable {
		c.pass("Postgres", "version "+s.Version)
	}
	if s.Connections*5 >= s.MaxConnections*4 {
		finding := fmt.Sprintf("%d of the %d connections that it allows are in use", s.Connections, s.MaxConnections)
		c.warn("Postgres", finding, moreConnections)
	}
	return s, usable
}

func remedyForUnreachable(err error) string {
	switch {
	case postgres.DiskFull(err):
		return freeSpace
	case postgres.OutOfConnections(err):
		return moreConnections
	}
	return "start it, or correct --database-url"
}

func (c *doctorCommand) checkSchema(ctx context.Context, db *store.Store, s postgres.Server) bool {
	version, err := db.Schema(ctx)
	if err == nil && version == postgres.LatestSchema() {
		err = db.FindDamage(ctx)
	}
	behind := fmt.Sprintf("version %d, and this build needs %d", version, postgres.LatestSchema())
	foreign, isForeign := errors.AsType[postgres.ForeignTable](err)
	newer, isNewer := errors.AsType[postgres.NewerSchema](err)
	damaged, isDamaged := errors.AsType[postgres.DamagedSchema](err)
	switch {
	case isDamaged:
		c.fail(program.Failure, "schema", damaged.Finding(), postgres.DamageAdvice)
	case isNewer:
		c.fail(program.Failure, "schema", newer.Finding(), postgres.NewerBuildAdvice)
	case isForeign:
		c.fail(program.Failure, "schema", foreign.Finding(), postgres.OwnSchemaAdvice)
	case err != nil:
		c.fail(program.Unreachable, "schema", err, "connect as the user who owns Cairn's tables")
	case version == postgres.LatestSchema():
		c.pass("schema", fmt.Sprintf("version %d", version))
		return true
	case s.Schema == "":
		c.fail(program.Failure, "schema", "no schema on the search path exists, or the user "+s.User+" may use none",
			"CREATE SCHEMA that the URL's search_path names, and GRANT USAGE, CREATE on it to the user")
	case !s.MayCreate:
		c.fail(program.Failure, "schema", behind+"; the user "+s.User+" lacks the CREATE privilege",
			fmt.Sprintf("GRANT CREATE ON SCHEMA %q TO %q, and then run cairn migrate", s.Schema, s.User))
	default:
		c.fail(program.Failure, "schema", behind, "stop every API and worker, and run cairn migrate")
	}
	return false
}

// checkRedis returns the outage of Postgres that the deployment's processes report there, if any.
func (c *doctorCommand) checkRedis(ctx context.Context, deployment string) (outage string) {
	if c.RedisURL == "" {
		reason := "give --redis-url"
		if c.folder != nil {
			reason = "it runs only under cairn up"
		}
		fmt.Printf("skip  %-9s not checked; %s\n", "Redis", reason)
		return ""
	}
	r, err := queue.CheckRedis(ctx, c.RedisURL, deployment)
	switch {
	case err != nil:
		c.fail(program.Unreachable, "Redis", err, "start it, raise its maxmemory if it is full, or correct --redis-url")
	case r.Cluster:
		c.fail(program.Failure, "Redis", "it is a Redis Cluster, which Cairn does not support",
			"use a single Redis, or Sentinel")
	case r.Forbidden != nil:
		finding := "the user may not run the queue's scripts, or send its hints: " + r.Forbidden.Error()
		c.fail(program.Failure, "Redis", finding,
			"ACL SETUSER its name with ~asynq:* &asynq:* +@read +@write +@scripting +@pubsub +@connection")
	case r.Policy == "":
		c.pass("Redis", "takes writes; it would not tell its maxmemory-policy, which should be noeviction")
	case r.Policy != "noeviction":
		finding := "its maxmemory-policy is " + r.Policy + ", so it may drop tasks and delay work"
		c.fail(program.Failure, "Redis", finding, "set maxmemory-policy noeviction in redis.conf")
	default:
		c.pass("Redis", "takes writes, maxmemory-policy noeviction")
	}
	return r.Outage
}

func (c *doctorCommand) checkWorkers(ctx context.Context, db *store.Store) {
	overview, err := db.Overview(ctx)
	switch {
	case err != nil:
		c.fail(program.Unreachable, "workers", err, "connect as the user who owns Cairn's tables")
		return
	case c.folder != nil && !c.folder.IsUp:
		c.fail(program.Failure, "workers", "cairn up is not running in "+c.Data, "start it")
		return
	case len(overview.Workers) == 0:
		c.fail(program.Failure, "workers", "no worker is alive",
			"start cairn-worker with the same --database-url and --redis-url")
		return
	}
	c.pass("workers", fmt.Sprintf("%d alive", len(overview.Workers)))
	if reason := queue.Obstacle(overview.Demand, queue.Surroundings{}, jobs.Noun(game.All)); reason != nil {
		fmt.Printf("note  %-9s %s\n", "backlog", *reason)
	}
}
