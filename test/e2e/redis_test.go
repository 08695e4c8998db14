package e2e

import (
	"os/exec"
	"testing"

	"cairn/internal/local"
	h "cairn/test/harness"
)

func TestEveryFormOfRedisURL(t *testing.T) {
	t.Parallel()
	plain, secure, sentinel := h.FreePort(t), h.FreePort(t), h.FreePort(t)
	cert, key := h.Certificate(t)
	c := h.New(t)
	c.Redis.Stop()
	c.StartRedis("--bind", "127.0.0.1", "--port", plain, "--requirepass", "main",
		"--tls-port", secure, "--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no",
		"--user", "cairn", "on", ">own", "~asynq:*", "&asynq:*", "+@all")
	config := "bind 127.0.0.1\nport " + sentinel + "\n" +
		"sentinel monitor queue 127.0.0.1 " + plain + " 1\n" +
		"sentinel auth-pass queue main\n"
	redis := h.Must(local.FindRedis())(t)
	watcher := h.Start(t, exec.CommandContext(t.Context(), redis, h.WriteFile(t, "conf", config), "--sentinel"))
	watcher.Await(`\+monitor`)

	for i, url := range []string{
		"redis://:main@127.0.0.1:" + plain + "/1",
		"redis://cairn:own@127.0.0.1:" + plain + "/2",
		"rediss://cairn:own@127.0.0.1:" + secure + "/3?skip_verify=true",
		"unix://:main@" + c.RedisURL[len("unix://"):] + "?db=4",
		"redis-sentinel://127.0.0.1:" + sentinel + ",127.0.0.1:" + sentinel + "/5?master=queue&password=main",
		"redis://127.0.0.1:" + sentinel + "/6?master_name=queue&username=cairn&password=own",
	} {
		api := c.API("--redis-url", url)
		worker := c.Worker("--redis-url", url)
		api.Verify(api.Submit("", h.Boards(2, 4, uint64(i))), h.Answers(2, 4, uint64(i)))
		api.Kill()
		worker.Kill()
	}
}
