package e2e

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	h "cairn/test/harness"
)

func TestTheCommandLineSendsNoKeyInClearUnlessToldTo(t *testing.T) {
	t.Parallel()
	var keysInClear atomic.Int64
	plain := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			keysInClear.Add(1)
		}
		h.Must(io.WriteString(w, `{"data":[]}`))(t)
	}))
	defer plain.Close()
	downgrading := httptest.NewUnstartedServer(http.RedirectHandler(plain.URL+"/v1/batches", http.StatusFound))
	downgrading.Config.ErrorLog = log.New(io.Discard, "", 0)
	downgrading.StartTLS()
	defer downgrading.Close()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: downgrading.Certificate().Raw})
	trusted := h.WriteFile(t, "certificate.pem", string(certificate))
	batches := func(url string) h.Output {
		cmd := h.Command(t, "cairn", "batches", "--url", url)
		cmd.Env = append(cmd.Env, "CAIRN_KEY=cairn_secret", "NO_PROXY=*", "SSL_CERT_FILE="+trusted)
		return h.Run(t, cmd)
	}

	loopback := strings.TrimPrefix(plain.URL, "http://")
	// This is not a loopback address, and yet it leads to the same server.
	elsewhere := strings.Replace(loopback, "127.0.0.1", "0.0.0.0", 1)
	h.Contains(t, batches(elsewhere).Expect(t, 3).Stderr, "HTTPS", "--url http://"+elsewhere)
	h.Contains(t, batches(downgrading.URL).Expect(t, 3).Stderr, "redirects to "+plain.URL, "plain HTTP")
	h.Equal(t, "keys sent in clear", keysInClear.Load(), 0)

	batches(loopback).Expect(t, 0)
	batches("http://"+elsewhere).Expect(t, 0)
	h.Equal(t, "keys sent as asked", keysInClear.Load(), 2)
}
