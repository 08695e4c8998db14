package queue

import (
	"context"
	"strings"

	"github.com/redis/go-redis/v9"
)

// probeScript writes a key, passes on an outage of Postgres if there is one, and returns the last that was passed on.
var probeScript = redis.NewScript(`
	redis.call('SET', KEYS[1], '', 'EX', 60)
	if ARGV[1] ~= '' then redis.call('SET', KEYS[2], ARGV[1], 'PX', ARGV[2]) end
	return redis.call('GET', KEYS[2]) or ''`)

// probe checks that Redis runs a script that writes, as all of asynq's do. A full one still answers PING.
func probe(ctx context.Context, client *redis.Client, deployment, outage string) (heard string, err error) {
	prefix := "asynq:{cairn-" + deployment + "}:"
	keys := []string{prefix + "probe", prefix + "outage"}
	return probeScript.Run(ctx, client, keys, outage, outageLasts.Milliseconds()).Text()
}

// evictionPolicy returns Redis's maxmemory-policy, or "" if it will not say.
func evictionPolicy(ctx context.Context, client *redis.Client) string {
	info := client.InfoMap(ctx, "memory")
	return info.Item("Memory", "maxmemory_policy")
}

// RedisReport is what a look at Redis found.
type RedisReport struct {
	Cluster   bool
	Policy    string // of eviction, which should be noeviction; empty if it would not say
	Forbidden error  // its refusal of this user's scripts or hints
	Outage    string // of Postgres, as some process of the deployment has just met it
}

// CheckRedis connects, and returns an error if Redis is out of reach or takes no writes.
func CheckRedis(ctx context.Context, address, deployment string) (r RedisReport, err error) {
	client, err := openRedis(address)
	if err != nil {
		return r, err
	}
	defer client.Close()
	r.Cluster = isCluster(ctx, *client.Options())
	if r.Cluster {
		return r, nil
	}
	if r.Outage, err = probe(ctx, client, deployment, ""); err == nil {
		err = client.Publish(ctx, channel(deployment, Batches), "[]").Err()
	}
	switch {
	case err == nil:
	case strings.Contains(err.Error(), "cluster mode"),
		strings.Contains(err.Error(), "CLUSTERDOWN"),
		redis.HasErrorPrefix(err, "MOVED"):
		r.Cluster = true // it has refused INFO
	case redis.HasErrorPrefix(err, "NOPERM"),
		strings.Contains(err.Error(), "user executing the script"),
		strings.Contains(err.Error(), "ACL failure"):
		r.Forbidden = err
	default:
		return r, err
	}
	r.Policy = evictionPolicy(ctx, client)
	return r, nil
}

// isCluster asks in database 0, because a cluster refuses any other before it answers a command.
func isCluster(ctx context.Context, options redis.Options) bool {
	options.DB = 0
	client := withHook(redis.NewClient(&options))
	defer client.Close()
	return client.InfoMap(ctx, "cluster").Item("Cluster", "cluster_enabled") == "1"
}
