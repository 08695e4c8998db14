package api

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/model"
)

const metricsRoute = "GET /metrics"

func (a *API) addServiceRoutes() {
	op := func(method, path, id, summary string) huma.Operation {
		return huma.Operation{Method: method, Path: path, OperationID: id, Summary: summary, Tags: []string{"Service"}}
	}
	route(
		a,
		model.Read,
		op(http.MethodGet, "/v1/status", "get-status", "Show the workers, what they run, and the backlog"),
		func(ctx context.Context, _ *struct{}) (*reply[model.Status], error) {
			return replyWith(a.Service.Status(ctx))
		},
	)
	route(a, public, op(http.MethodGet, "/healthz", "get-health", "Check that the process runs"),
		func(context.Context, *struct{}) (*reply[health], error) { return replyWith(health{"ok"}, nil) })
	route(
		a,
		public,
		op(http.MethodGet, "/readyz", "get-readiness", "Check that Postgres answers, and takes writes"),
		a.ready,
	)
	route(
		a,
		public,
		op(http.MethodPost, "/signin", "sign-in", "Keep the Bearer key in a cookie, for the web page"),
		a.signIn,
	)
	route(a, public, op(http.MethodPost, "/signout", "sign-out", "Drop that cookie"), signOut)
	a.mount(metricsRoute, model.Read, a.Metrics)
	a.mount("GET /openapi.json", public, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		_ = encoder.Encode(a.huma.OpenAPI()) // nobody is left to tell of a failure
	}))
}

type health struct {
	Status string `json:"status"`
}

func (a *API) ready(ctx context.Context, _ *struct{}) (*reply[health], error) {
	if a.serving.Err() != nil {
		return nil, model.Errorf(model.Unavailable, "the API is shutting down")
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return replyWith(health{"ready"}, a.Service.Ready(ctx))
}
