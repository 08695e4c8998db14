package jobs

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
		return redis.NewFailoverClient(options), nil
	}
	options, err := redis.ParseURL(address)
	if err != nil {
		return nil, ErrBadRedisURL
	}
	options.ContextTimeoutEnabled = true
	return redis.NewClient(options), nil
}

// sentinelURL rewrites asynq's form, user@host1,host2/0?master=name, as go-redis's.
func sentinelURL(scheme, rest string) string {
	rest, rawQuery, _ := strings.Cut(rest, "?")
	user, rest := rest[:strings.LastIndex(rest, "@")+1], rest[strings.LastIndex(rest, "@")+1:]
	hostList, database, _ := strings.Cut(rest, "/")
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

// patience is a go-redis hook that bounds each command, and pauses after one
// that failed. asynq retries a refused dequeue at once, and would spin.
type patience struct{}

func (patience) DialHook(next redis.DialHook) redis.DialHook { return next }

func (patience) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (patience) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		bounded, cancel := context.WithTimeout(ctx, redisTimeout)
		defer cancel()
		err := next(bounded, cmd)
		isScript := strings.HasPrefix(cmd.Name(), "eval")
		if err != nil && isScript && !errors.Is(err, redis.Nil) && !redis.HasErrorPrefix(err, "NOSCRIPT") {
			sleep(ctx, 500*time.Millisecond)
		}
		return err
	}
}

// probe checks that Redis takes writes. A full one still answers PING.
func probe(ctx context.Context, client *redis.Client) error {
	return client.Set(ctx, "asynq:cairn-probe", "", time.Minute).Err()
}

// evictionPolicy returns Redis's maxmemory-policy, or "" if it will not say.
func evictionPolicy(ctx context.Context, client *redis.Client) string {
	info := client.InfoMap(ctx, "memory")
	return info.Item("Memory", "maxmemory_policy")
}

// CheckRedis connects, and returns the eviction policy, which should be
// noeviction, and an error if Redis takes no writes.
func CheckRedis(ctx context.Context, address string) (policy string, err error) {
	client, err := openRedis(address)
	if err != nil {
		return "", err
	}
	defer client.Close()
	client.AddHook(patience{})
	err = probe(ctx, client)
	return evictionPolicy(ctx, client), err
}
