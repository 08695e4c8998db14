package queue

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

// redisTimeout bounds every exchange with Redis, so that a frozen one holds nothing up for long.
const redisTimeout = 2 * time.Second

// redisIdleTime is short, so that after one connection has proved silent, the others need not each prove it too.
const redisIdleTime = redisTimeout

// redisConnections is the size of a process's pool. A worker's wait for hints takes one of them.
// Each subscription, of which asynq's server has one, takes a connection outside it.
const redisConnections = 3

// noPool has pipelines share that pool, where go-redis would give them another.
const noPool = -1

// ErrBadRedisURL is returned for a Redis URL that cannot be read. It omits the
// URL, which may hold a password.
var ErrBadRedisURL = errors.New("the Redis URL is not valid; it looks like redis://user:password@host:6379/0, " +
	"rediss://host:6379, unix:///run/redis.sock or redis-sentinel://host1:26379,host2:26379?master=name")

func init() {
	logging.Disable() // go-redis logs globally, and each failure also reaches us as an error
}

// openRedis builds a client without connecting. asynq's own parser would drop the ACL user and the options.
func openRedis(address string) (*redis.Client, error) {
	address = strings.Replace(address, "redis-socket://", "unix://", 1)
	if scheme, rest, ok := strings.Cut(address, "-sentinel://"); ok {
		address = sentinelURL(scheme, rest)
	}
	if u, err := url.Parse(address); err == nil && u.Query().Has("master_name") {
		options, err := redis.ParseFailoverURL(address)
		if err != nil {
			return nil, ErrBadRedisURL
		}
		options.ContextTimeoutEnabled = true
		options.ConnMaxIdleTime = redisIdleTime
		options.PoolSize = redisConnections
		options.PipelinePoolSize = noPool
		return withHook(redis.NewFailoverClient(options)), nil
	}
	options, err := redis.ParseURL(address)
	if err != nil {
		return nil, ErrBadRedisURL
	}
	options.ContextTimeoutEnabled = true
	options.ConnMaxIdleTime = redisIdleTime
	options.PoolSize = redisConnections
	options.PipelinePoolSize = noPool
	return withHook(redis.NewClient(options)), nil
}

func withHook(client *redis.Client) *redis.Client {
	client.AddHook(boundedCommands{})
	return client
}

// sentinelURL rewrites asynq's form, user@host1,host2/0?master=name, as go-redis's.
func sentinelURL(scheme, rest string) string {
	rest, rawQuery, _ := strings.Cut(rest, "?")
	afterUser := strings.LastIndex(rest, "@") + 1
	user := rest[:afterUser]
	hostList, database, _ := strings.Cut(rest[afterUser:], "/")
	hosts := strings.Split(hostList, ",")
	query, _ := url.ParseQuery(rawQuery) // what is malformed is missed by the next parser
	if !query.Has("master") && !query.Has("master_name") {
		return ""
	}
	if query.Has("master") {
		query.Set("master_name", query.Get("master"))
		query.Del("master")
	}
	query["addr"] = append(query["addr"], hosts[1:]...)
	return scheme + "://" + user + hosts[0] + "/" + database + "?" + query.Encode()
}

// boundedCommands is a go-redis hook that bounds each command, and pauses after one
// that failed. asynq retries a refused dequeue at once, and would spin.
type boundedCommands struct{}

func (boundedCommands) DialHook(next redis.DialHook) redis.DialHook { return next }

func (boundedCommands) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		bounded, cancel := context.WithTimeout(ctx, redisTimeout)
		defer cancel()
		return next(bounded, commands)
	}
}

func (boundedCommands) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		bounded, cancel := context.WithTimeout(ctx, redisTimeout)
		defer cancel()
		err := next(bounded, cmd)
		isScript := strings.HasPrefix(cmd.Name(), "eval")
		if err != nil && isScript && !errors.Is(err, redis.Nil) && !redis.HasErrorPrefix(err, "NOSCRIPT") {
			Sleep(ctx, 500*time.Millisecond)
		}
		return err
	}
}
