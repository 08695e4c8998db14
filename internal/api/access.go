package api

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"cairn/internal/model"
)

const (
	keyCookie = "cairn_key"
	// keyTrust is how long a key is taken on trust after Postgres vouched for it, and so how long it outlives its revocation.
	keyTrust = 2 * time.Second
	// burstSeconds of a key's rate may be spent at once.
	burstSeconds = 4
)

var crossOrigin = http.NewCrossOriginProtection()

// admit decides whether a request may use the route of a pattern.
func (a *API) admit(r *http.Request, pattern string) (model.Key, error) {
	if a.NoAuth && !IsLoopback(r.Host) {
		// A page elsewhere can point its own host name at this machine.
		return model.Key{}, model.Errorf(model.Forbidden, "without keys, the API answers only to localhost or a loopback address")
	}
	if a.NoAuth && looksForwarded(r) {
		a.warnOfProxy.Do(func() {
			a.Log.WarnContext(r.Context(), "what looks like a forwarded request has reached an API that needs no keys, so whoever can reach the proxy is an admin; "+
				"give cairn up --auth, or drop --no-auth")
		})
	}
	secret, explicit := presentedSecret(r)
	// Another site can make a browser send the cookie, but not a key that it does not know.
	if (a.NoAuth || !explicit) && crossOrigin.Check(r) != nil {
		return model.Key{}, model.Errorf(model.Forbidden, "a page from another origin may not change anything here")
	}
	needed, known := a.roles[pattern]
	if a.NoAuth || needed == public {
		return model.Key{}, nil
	}
	key, err := a.authenticate(r.Context(), secret, pattern == metricsRoute)
	if err == nil && known && !key.Role.Includes(needed) {
		err = model.Errorf(model.Forbidden, "this needs a key with the role %s, and yours has %s", needed, key.Role)
	}
	return key, err
}

// looksForwarded also goes by the version of HTTP, since nginx by default adds no header and speaks 1.0.
func looksForwarded(r *http.Request) bool {
	marks := []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}
	return !r.ProtoAtLeast(1, 1) || slices.ContainsFunc(marks, func(name string) bool { return r.Header.Get(name) != "" })
}

// IsLoopback reports whether a host, with or without a port, can only be this machine.
func IsLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, _ := netip.ParseAddr(strings.Trim(host, "[]"))
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}

func presentedSecret(r *http.Request) (secret string, explicit bool) {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret), true
	}
	if cookie, err := r.Cookie(keyCookie); err == nil {
		return cookie.Value, false
	}
	return "", false
}

// keyring holds the keys seen so far, by secret. Only valid ones enter, so it stays small.
type keyring struct{ sync.Map }

type heldKey struct {
	model.Key
	checked time.Time
	limiter *rate.Limiter
}

// authenticate finds a secret's key. If throughOutage is set, what Postgres last said of it stands while Postgres is away.
func (a *API) authenticate(ctx context.Context, secret string, throughOutage bool) (model.Key, error) {
	if secret == "" {
		return model.Key{}, model.Errorf(model.Unauthorized, "this needs an API key, sent as Authorization: Bearer KEY")
	}
	entry, _ := a.keys.Load(secret)
	held, _ := entry.(heldKey)
	if time.Since(held.checked) > keyTrust {
		lenient := throughOutage && entry != nil
		if lenient {
			var cancel func()
			ctx, cancel = context.WithTimeout(ctx, keyTrust)
			defer cancel()
		}
		switch key, err := a.Store.Key(ctx, secret); {
		case err == nil:
			if held.Key, held.checked = key, time.Now(); held.limiter == nil {
				held.limiter = rate.NewLimiter(rate.Limit(a.Rate), max(int(a.Rate*burstSeconds), 1))
			}
			a.keys.Store(secret, held)
		case model.CodeOf(err) == model.NotFound:
			a.keys.Delete(secret)
			return key, model.Errorf(model.Unauthorized, "the API key is unknown or revoked")
		case !lenient:
			return key, err
		}
	}
	if !held.limiter.Allow() {
		return held.Key, model.Errorf(model.RateLimited, "the key is over the limit of %g requests a second (--rate); send games in batches", a.Rate)
	}
	return held.Key, nil
}

type sessionReply struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

func sessionCookie(r *http.Request, secret string, lifetime time.Duration) *sessionReply {
	return &sessionReply{http.Cookie{
		Name: keyCookie, Value: secret, Path: "/", MaxAge: int(lifetime.Seconds()), HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	}}
}

func (a *API) signIn(ctx context.Context, in *exchange) (*sessionReply, error) {
	secret, _ := presentedSecret(in.request)
	_, err := a.authenticate(ctx, secret, false)
	return sessionCookie(in.request, secret, 30*24*time.Hour), err
}

func signOut(_ context.Context, in *exchange) (*sessionReply, error) {
	return sessionCookie(in.request, "", -time.Second), nil
}
