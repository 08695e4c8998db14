package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"

	"cairn/internal/local"
	h "cairn/test/harness"
)

func freePort(t *testing.T) string {
	listener := h.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// certificate writes a certificate for 127.0.0.1, and its key.
func certificate(t *testing.T) (cert, key string) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	pair := server.TLS.Certificates[0]
	encode := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	dir := folder(t, "cert", encode("CERTIFICATE", pair.Certificate[0]), "key", encode("PRIVATE KEY", h.Must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))))
	return filepath.Join(dir, "cert"), filepath.Join(dir, "key")
}

func TestEveryFormOfRedisURL(t *testing.T) {
	t.Parallel()
	plain, secure, sentinel := freePort(t), freePort(t), freePort(t)
	cert, key := certificate(t)
	c := h.New(t)
	c.Redis.Stop()
	c.StartRedis("--bind", "127.0.0.1", "--port", plain, "--requirepass", "main",
		"--tls-port", secure, "--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no",
		"--user", "cairn", "on", ">own", "~asynq:*", "&asynq:*", "+@all")
	config := "bind 127.0.0.1\nport " + sentinel + "\nsentinel monitor queue 127.0.0.1 " + plain + " 1\nsentinel auth-pass queue main\n"
	watcher := h.Start(t, exec.CommandContext(t.Context(), h.Must(local.FindRedis()), filepath.Join(folder(t, "conf", config), "conf"), "--sentinel"))
	watcher.Await(`\+monitor`)

	for i, url := range []string{
		"redis://:main@127.0.0.1:" + plain + "/1",
		"redis://cairn:own@127.0.0.1:" + plain + "/2",
		"rediss://cairn:own@127.0.0.1:" + secure + "/3?skip_verify=true",
		"unix://:main@" + c.RedisURL[len("unix://"):] + "?db=4",
		"redis-sentinel://127.0.0.1:" + sentinel + ",127.0.0.1:" + sentinel + "/5?master=queue&password=main",
		"redis://127.0.0.1:" + sentinel + "/6?master_name=queue&username=cairn&password=own",
	} {
		api, worker := c.API("--redis-url", url), c.Worker("--redis-url", url)
		api.Verify(api.Submit("", h.Boards(2, 4, uint64(i))), h.Answers(2, 4, uint64(i)))
		api.Kill()
		worker.Kill()
	}
}
