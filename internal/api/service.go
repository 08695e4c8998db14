package api

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"cairn/model"
)

const metricsRoute = "GET /metrics"

func (a *API) addServiceRoutes() {
	group := routeGroup{tag: "Service"}

	op := group.get("/v1/status", "get-status", "Show the workers, what they run, and the backlog")
	route(a, model.Read, op, a.getStatus)

	op = group.get("/v1/solvers", "list-solvers", "List the operator's own solvers, and the workers that offer them")
	route(a, model.Read, op, a.listSolvers)

	op = group.get("/v1/key", "get-key", "Show the name and the role of the key in use")
	route(a, model.Read, op, a.getAccess)

	op = group.get("/healthz", "get-health", "Check that the process runs")
	route(a, public, op, getHealth)

	op = group.get("/readyz", "get-readiness", "Check that Postgres answers, and takes writes")
	route(a, public, op, a.getReadiness)

	op = group.post("/signin", "sign-in", "Keep the Bearer key in a cookie, for the web page")
	route(a, public, op, a.signIn)

	op = group.post("/signout", "sign-out", "Drop that cookie")
	route(a, public, op, signOut)

	a.mount(metricsRoute, model.Read, a.Metrics)
	a.mount("GET /openapi.json", public, http.HandlerFunc(a.serveOpenAPI))
}

func (a *API) serveOpenAPI(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(a.huma.OpenAPI()) // nobody is left to tell of a failure
}

func (a *API) getStatus(ctx context.Context, _ *struct{}) (*reply[model.Status], error) {
	return replyWith(a.Service.Status(ctx))
}

type health struct {
	Status string `json:"status"`
}

func getHealth(context.Context, *struct{}) (*reply[health], error) {
	return replyWith(health{"ok"}, nil)
}

func (a *API) getReadiness(ctx context.Context, _ *struct{}) (*reply[health], error) {
	if a.serving.Err() != nil {
		return nil, model.Errorf(model.Unavailable, "the API is shutting down")
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return replyWith(health{"ready"}, a.Service.Ready(ctx))
}
