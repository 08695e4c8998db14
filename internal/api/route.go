package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"cairn/model"
)

// routeGroup describes operations that share a tag in the reference, and the start of their paths.
type routeGroup struct{ tag, prefix string }

func (g routeGroup) get(path, id, summary string) huma.Operation {
	return g.operation(http.MethodGet, path, id, summary)
}

func (g routeGroup) post(path, id, summary string) huma.Operation {
	return g.operation(http.MethodPost, path, id, summary)
}

// submit describes a POST that answers 202, since its work goes on afterwards.
func (g routeGroup) submit(path, id, summary string) huma.Operation {
	op := g.post(path, id, summary)
	op.DefaultStatus = http.StatusAccepted
	return op
}

func (g routeGroup) delete(path, id, summary string) huma.Operation {
	return g.operation(http.MethodDelete, path, id, summary)
}

func (g routeGroup) operation(method, path, id, summary string) huma.Operation {
	return huma.Operation{
		Method:      method,
		Path:        g.prefix + path,
		OperationID: id,
		Summary:     summary,
		Tags:        []string{g.tag},
	}
}

// handler serves one operation. huma fills I from the request, and writes O as the reply.
type handler[I, O any] = func(context.Context, *I) (*O, error)

// route adds an operation, and returns its entry in the OpenAPI document.
// This is the one place where a handler's error becomes a reply.
func route[I, O any](a *API, role model.Role, op huma.Operation, handle handler[I, O]) *huma.Operation {
	a.roles[op.Method+" "+op.Path] = role
	if role != public {
		op.Security = []map[string][]string{{"key": {}}}
		op.Description += "\n\nNeeds the role `" + string(role) + "`."
	}
	huma.Register(a.huma, op, func(ctx context.Context, in *I) (*O, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, a.problem(ctx, err)
		}
		return out, nil
	})
	path := a.huma.OpenAPI().Paths[op.Path]
	switch op.Method {
	case http.MethodPost:
		return path.Post
	case http.MethodDelete:
		return path.Delete
	}
	return path.Get
}

// mount adds a route that the OpenAPI document does not list.
func (a *API) mount(pattern string, role model.Role, handler http.Handler) {
	a.roles[pattern] = role
	a.mux.Handle(pattern, handler)
}

// reply is a JSON reply with the status 200.
type reply[T any] struct{ Body T }

func replyWith[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

// accepted is the reply to a submission.
type accepted[T any] struct {
	Status   int
	Location string `header:"Location"`
	Body     T
}

// exchange gives a handler the raw request and response, so that it can stream the body.
// If the body were declared to huma, huma would read all of it into memory first.
type exchange struct {
	request  *http.Request
	response http.ResponseWriter
}

// Resolve implements [huma.Resolver].
func (e *exchange) Resolve(ctx huma.Context) []error {
	e.request, e.response = humago.Unwrap(ctx)
	return nil
}
