package api

import (
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"

	"cairn/model"
)

// checkKeyless decides whether an API that asks for no keys may serve a request.
// Whoever it serves is an admin, so the request must come straight from this machine.
func (a *API) checkKeyless(r *http.Request) error {
	if !IsLoopback(r.Host) {
		// A page elsewhere can point its own host name at this machine.
		return model.Errorf(model.Forbidden,
			"without keys, the API answers only to localhost or a loopback address; for any other name, %s", turnKeysOn)
	}
	if sign := signOfProxy(r); sign != "" {
		return model.Errorf(model.Forbidden,
			"without keys, the API serves no forwarded request, and this one %s; behind a proxy, %s", sign, turnKeysOn)
	}
	if a.OwnerOnly {
		return checkOwner(r)
	}
	return nil
}

const turnKeysOn = "turn keys on: give cairn up --auth, or run cairn-api without --no-auth"

// proxyHeaders are added by proxies and tunnels, as is every header that starts with X-Forwarded-.
var proxyHeaders = []string{
	"Forwarded", "Via", "X-Real-Ip", "X-Client-Ip", "True-Client-Ip", "Cf-Connecting-Ip", "X-Original-Forwarded-For",
}

// signOfProxy says what shows that a request was forwarded, or returns the empty string.
func signOfProxy(r *http.Request) string {
	for name := range r.Header {
		if strings.HasPrefix(name, "X-Forwarded-") || slices.Contains(proxyHeaders, name) {
			return "has the header " + name
		}
	}
	if !r.ProtoAtLeast(1, 1) {
		// By default, nginx adds no header, and shows only in the version that it speaks.
		return "came over HTTP/1.0, as from nginx"
	}
	return ""
}

// checkOwner refuses a request from any user but this process's own and root.
func checkOwner(r *http.Request) error {
	const root = 0
	user, err := connectionOf(r).user()
	if err != nil {
		return model.Errorf(model.Forbidden,
			"without keys, cairn up serves only its own user and root, and it cannot tell who sent this (%v); "+
				"give cairn up --auth, and use a key", err)
	}
	if user != root && user != os.Geteuid() {
		return model.Errorf(model.Forbidden,
			"without keys, cairn up serves only its own user and root, and this came from user %d; "+
				"to share it, give cairn up --auth, and make a key for each user", user)
	}
	return nil
}

// IsLoopback reports whether a host, with or without a port, can only be this machine.
func IsLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, _ := netip.ParseAddr(strings.Trim(host, "[]"))
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}
