package harness

import (
	"fmt"
	"net/url"
	"os"
	"strings"
)

// Pooler starts a PgBouncer for a database that is reached over TCP, and returns the URL that leads through it.
func (c *Cluster) Pooler(databaseURL string, settings ...string) string {
	server := Must(url.Parse(databaseURL))(c.t)
	port := FreePort(c.t)
	lines := []string{
		"[databases]",
		fmt.Sprintf("pooled = host=127.0.0.1 port=%s dbname=%s user=cairn", server.Port(), server.Path[1:]),
		"[pgbouncer]",
		"listen_addr = 127.0.0.1",
		"listen_port = " + port,
		"unix_socket_dir =",
		"auth_type = any",
	}
	if os.Geteuid() == 0 {
		lines = append(lines, "user = nobody") // it will not run as root
	}
	config := strings.Join(append(lines, settings...), "\n") + "\n"
	StartServer(c.t, port, "pgbouncer", WriteFile(c.t, "pgbouncer.ini", config))
	return "postgres://cairn@127.0.0.1:" + port + "/pooled?sslmode=disable"
}

// Pooled migrates the cluster's database, and returns the cluster as it is seen through a PgBouncer in
// transaction mode. Its programs are told of that. The pooler has its default settings, but takes more clients.
func (c *Cluster) Pooled() *Cluster {
	c.Cairn("migrate").Expect(c.t, 0)
	behind := *c
	behind.DatabaseURL = c.Pooler(c.Proxied(0).DatabaseURL, "pool_mode = transaction", "max_client_conn = 2000")
	behind.IsPooled = true
	return &behind
}
