package e2e

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestAKeylessAPIRefusesAForwardedRequest(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	keyless := c.API()
	guarded := c.GuardedAPI().As(c.NewKey("site", "read"))
	for _, name := range []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Port", "X-Real-Ip"} {
		refusal := keyless.Post("/v1/batches", board, name+": 1").Refused(403, model.Forbidden)
		h.Contains(t, refusal.Detail, name, "--auth")
		guarded.Get("/v1/results", name+": 1").Expect(200)
	}
	h.Equal(t, "jobs stored", c.Count(`SELECT count(*) FROM jobs`), 0)

	asNginxSends := stall(t, keyless, "GET /v1/results HTTP/1.0\r\nHost: localhost\r\n\r\n")
	h.Contains(t, h.Must(bufio.NewReader(asNginxSends).ReadString('\n'))(t), "403")
	keyless.Get("/v1/results").Expect(http.StatusOK)
}

func TestAKeylessUpServesOnlyItsOwnUserAndRoot(t *testing.T) {
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		t.Skip("only root on Linux can send a request as another user")
	}
	t.Parallel()
	const nobody = 65534
	curlAsNobody := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "curl", append([]string{"--silent", "--noproxy", "*"}, args...)...)
		cmd.Dir = "/"
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		return h.Run(t, cmd).Expect(t, 0).Stdout
	}
	data := t.TempDir()
	start := func(flags ...string) (*h.Process, string) {
		args := append([]string{"up", "--data", data, "--listen", "127.0.0.1:0"}, flags...)
		up := h.Start(t, h.Command(t, "cairn", args...))
		return up, up.Await(`up at (\S+)\n(?s:.*)Next`)
	}

	keyless, url := start()
	h.At(t, url).Post("/v1/jobs?wait=60s", "5\n").Expect(200)
	h.Contains(t, curlAsNobody(url+"/v1/results"), `"status":403`, "user 65534", "--auth")
	keyless.Stop(syscall.SIGINT)

	guarded, url := start("--auth")
	database := guarded.Await(`DATABASE_URL='(.*)'`)
	create := h.Command(t, "cairn", "keys", "create", "guest", "--role", "read", "--database-url", database)
	key := h.Run(t, create).Expect(t, 0).Stdout
	h.Contains(t, curlAsNobody("--oauth2-bearer", key[:len(key)-1], url+"/v1/results"), `"answer":"SK"`)
	guarded.Stop(syscall.SIGINT)
}
