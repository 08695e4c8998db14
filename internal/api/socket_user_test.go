package api

import (
	"errors"
	"net"
	"os"
	"runtime"
	"testing"

	h "cairn/test/harness"
)

func TestOnlyAnOpenSocketHasAUser(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lists the user of each socket")
	}
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(address, func(t *testing.T) {
			listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
			if err != nil {
				t.Skipf("this machine lacks the address: %v", err)
			}
			defer listener.Close()
			client := h.Must(new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String()))(t)
			server := h.Must(listener.Accept())(t)
			defer server.Close()
			h.Equal(t, "the user", h.Must(socketUser(server))(t), os.Geteuid())

			h.Check(t, client.Close())
			if user, err := socketUser(server); !errors.Is(err, errNoSocket) {
				t.Errorf("a closed socket has the user %d, and the error %v", user, err)
			}
		})
	}
}
