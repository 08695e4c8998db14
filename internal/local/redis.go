package local

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
)

// Redis is a running Redis or Valkey. It keeps nothing on disk: Postgres has all that matters.
type Redis struct {
	server
	URL string
}

const redisSocket = "redis.sock"

// FindRedis returns the path of the server's binary.
func FindRedis() (string, error) {
	for _, name := range []string{"redis-server", "valkey-server"} {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", errors.New("no redis-server or valkey-server is installed\n" +
		"Try: sudo apt install redis-server, sudo dnf install valkey, or brew install redis")
}

// StartRedis starts a server in a folder. Settings are further arguments, such as "--maxmemory", "1mb".
func StartRedis(ctx context.Context, dir string, settings ...string) (*Redis, error) {
	binary, err := FindRedis()
	if err != nil {
		return nil, err
	}
	h, err := openHome(ctx, dir, "pid")
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(h.short, redisSocket)
	cmd := exec.CommandContext(context.WithoutCancel(ctx), binary, append([]string{
		"--port", "0", "--unixsocket", redisSocket, "--unixsocketperm", "700", "--pidfile", "pid",
		"--save", "", "--appendonly", "no", "--maxmemory-policy", "noeviction",
	}, settings...)...)
	cmd.Dir = h.path
	cmd.Env = append(os.Environ(), "LC_ALL=C") // Redis 8 will not start under a locale that is not installed
	s, err := startServer(ctx, h, cmd, func() bool {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
		return err == nil && conn.Close() == nil
	})
	if err != nil {
		h.close()
		return nil, err
	}
	return &Redis{s, "unix://" + socket}, nil
}
