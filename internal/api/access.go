package api

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"cairn/model"
)

var crossOrigin = http.NewCrossOriginProtection()

// admit decides whether a request may use the route with this pattern. It returns the request's API key, if it
// needed one.
func (a *API) admit(r *http.Request, pattern string) (model.Key, error) {
	if a.NoAuth {
		if err := a.checkKeyless(r); err != nil {
			return model.Key{}, err
		}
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
	key, err := a.keys.authenticate(r.Context(), secret, pattern == metricsRoute)
	if err == nil && known && !key.Role.Includes(needed) {
		err = model.Errorf(model.Forbidden, "this needs a key with the role %s, and yours has %s", needed, key.Role)
	}
	return key, err
}

type keyInContext struct{}

func withKey(ctx context.Context, key model.Key) context.Context {
	return context.WithValue(ctx, keyInContext{}, key)
}

// keyOf returns the key that a request was admitted with. It is the zero key if the request needed none.
func keyOf(ctx context.Context) model.Key {
	key, _ := ctx.Value(keyInContext{}).(model.Key)
	return key
}

func keyName(ctx context.Context) string { return keyOf(ctx).Name }

func (a *API) getAccess(ctx context.Context, _ *struct{}) (*reply[model.Access], error) {
	if a.NoAuth {
		return replyWith(model.Access{Role: model.Admin}, nil)
	}
	key := keyOf(ctx)
	return replyWith(model.Access{Name: &key.Name, Role: key.Role}, nil)
}

// cookieName returns the name of the cookie that holds the web page's key. A browser shares its cookies among all
// ports of a host, so the name includes the port. Otherwise two Cairns on one host would overwrite each other's keys.
func cookieName(r *http.Request) string {
	address := url.URL{Host: r.Host}
	if address.Port() == "" {
		return "cairn_key"
	}
	return "cairn_key_" + address.Port()
}

// presentedSecret returns the secret that a request carries. It is explicit if it came in a header, not in the cookie.
func presentedSecret(r *http.Request) (secret string, explicit bool) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret), true
	}
	if cookie, err := r.Cookie(cookieName(r)); err == nil {
		return cookie.Value, false
	}
	return "", false
}

type sessionReply struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

func sessionCookie(r *http.Request, secret string, lifetime time.Duration) *sessionReply {
	return &sessionReply{
		http.Cookie{
			Name:     cookieName(r),
			Value:    secret,
			Path:     "/",
			MaxAge:   int(lifetime.Seconds()),
			HttpOnly: true,
			SameSite: http.SameSiteStrictMode,
			Secure:   overHTTPS(r),
		},
	}
}

// overHTTPS reports whether the browser used HTTPS. Its Origin says so even if a proxy does not.
func overHTTPS(r *http.Request) bool {
	return r.TLS != nil ||
		r.Header.Get("X-Forwarded-Proto") == "https" ||
		strings.HasPrefix(r.Header.Get("Origin"), "https://")
}

func (a *API) signIn(ctx context.Context, in *exchange) (*sessionReply, error) {
	secret, _ := presentedSecret(in.request)
	_, err := a.keys.authenticate(ctx, secret, false)
	return sessionCookie(in.request, secret, 30*24*time.Hour), err
}

func signOut(_ context.Context, in *exchange) (*sessionReply, error) {
	return sessionCookie(in.request, "", -time.Second), nil
}
