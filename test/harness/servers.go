package harness

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/pem"
	"io/fs"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"cairn/internal/local"
)

// FreePort returns a loopback port that nothing listens on.
func FreePort(t testing.TB) string {
	listener := Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// WriteFile writes a new file in a folder of its own, and returns its path.
func WriteFile(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	Check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Certificate writes a certificate for 127.0.0.1, and its key.
func Certificate(t testing.TB) (cert, key string) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	pair := server.TLS.Certificates[0]
	write := func(kind string, der []byte) string {
		return WriteFile(t, "pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	cert = write("CERTIFICATE", pair.Certificate[0])
	key = write("PRIVATE KEY", Must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))(t))
	return cert, key
}

// StartServer starts a program of the system, which may be in a folder that only root's PATH has.
// It is asked to stop at the end of the test, since a kill would orphan its children.
func StartServer(t testing.TB, port, name string, args ...string) *Process {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		name = "/usr/sbin/" + name
	}
	p := Start(t, exec.CommandContext(context.Background(), name, args...))
	t.Cleanup(func() { p.Stop(syscall.SIGTERM) })
	Eventually(t, name+" listens", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", "127.0.0.1:"+port)
		if p.Ended() {
			t.Fatalf("%s ended: %s", name, p.Log())
		}
		return err == nil && conn.Close() == nil
	})
	return p
}

// Standby starts a streaming replica of the cluster's own Postgres.
func (c *Cluster) Standby() *local.Postgres {
	dir := filepath.Join(c.dir, "standby")
	data := filepath.Join(dir, "data")
	primary := c.Proxied(0).DatabaseURL // the server's user cannot reach another's socket
	backup := filepath.Join(c.Postgres.Bin, "pg_basebackup")
	err := RunIn(c.dir, backup, "--dbname", primary, "--pgdata", data, "--write-recovery-conf", "--checkpoint", "fast")
	Check(c.t, err)
	owner := Must(os.Stat(c.DataFolder()))(c.t).Sys().(*syscall.Stat_t)
	Check(c.t, filepath.WalkDir(data, func(path string, _ fs.DirEntry, err error) error {
		return cmp.Or(err, os.Chown(path, int(owner.Uid), int(owner.Gid)))
	}))
	standby := Must(local.StartPostgres(context.Background(), dir))(c.t)
	c.t.Cleanup(standby.Stop)
	return standby
}

// DataFolder returns the data folder of the cluster's own Postgres.
func (c *Cluster) DataFolder() string { return filepath.Join(c.dir, "postgres", "data") }
