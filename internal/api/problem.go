package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/web"
	"cairn/model"
)

var statuses = map[model.Code]int{
	model.Unauthorized:        http.StatusUnauthorized,
	model.Forbidden:           http.StatusForbidden,
	model.NotFound:            http.StatusNotFound,
	model.MethodNotAllowed:    http.StatusMethodNotAllowed,
	model.UploadIdle:          http.StatusRequestTimeout,
	model.Conflict:            http.StatusConflict,
	model.UploadInProgress:    http.StatusConflict,
	model.TooLarge:            http.StatusRequestEntityTooLarge,
	model.UnsupportedEncoding: http.StatusUnsupportedMediaType,
	model.InvalidInput:        http.StatusUnprocessableEntity,
	model.InvalidParameter:    http.StatusUnprocessableEntity,
	model.BrokenUpload:        http.StatusUnprocessableEntity,
	model.KeyReused:           http.StatusUnprocessableEntity,
	model.RateLimited:         http.StatusTooManyRequests,
	model.Internal:            http.StatusInternalServerError,
	model.Unavailable:         http.StatusServiceUnavailable,
	model.QueryTimeout:        http.StatusServiceUnavailable,
}

const problemType = "application/problem+json"

var errInternal = model.Errorf(
	model.Internal,
	"something went wrong; the API's log has the cause, under this reply's X-Request-Id",
)

// problem is a [model.Problem] that huma can send.
type problem model.Problem

func newProblem(e *model.Error) *problem {
	status := statuses[e.Code]
	return &problem{
		Title:  http.StatusText(status),
		Status: status,
		Detail: e.Message,
		Code:   e.Code,
		Reason: e.Reason,
		Line:   e.Line,
		Column: e.Column,
	}
}

func (p *problem) Error() string             { return p.Detail }
func (p *problem) GetStatus() int            { return p.Status }
func (p *problem) ContentType(string) string { return problemType }

func (p *problem) GetHeaders() http.Header {
	switch p.Code {
	case model.RateLimited, model.Unavailable, model.UploadInProgress:
		return http.Header{"Retry-After": {"2"}}
	case model.Unauthorized:
		return http.Header{"Www-Authenticate": {"Bearer"}}
	}
	return nil
}

// When huma refuses a parameter, it makes the error through this global. Replacing it gives those errors Cairn's form.
func init() {
	huma.NewError = func(status int, _ string, causes ...error) huma.StatusError {
		if status >= http.StatusInternalServerError {
			return newProblem(errInternal)
		}
		var faults []string
		for _, cause := range causes {
			if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
				_, name, _ := strings.Cut(detail.Location, ".")
				faults = append(faults, name+": "+detail.Message)
			}
		}
		return newProblem(model.Errorf(model.InvalidParameter, "%s", strings.Join(faults, "; ")))
	}
}

// problem turns an error into a reply. It shows a *model.Error as it is.
// Any other error may hold SQL or a password, so its text goes only to the log.
func (a *API) problem(ctx context.Context, err error) *problem {
	shown, ok := errors.AsType[*model.Error](err)
	switch {
	case !ok && ctx.Err() != nil:
		shown = model.Errorf(model.Unavailable, "the request was cut short")
	case !ok || statuses[shown.Code] == 0:
		a.Log.ErrorContext(ctx, "request failed", "error", err)
		shown = errInternal
	case shown.Code == model.Unavailable:
		a.Log.WarnContext(ctx, "request refused", "error", err)
	}
	return newProblem(shown)
}

// refuse replies with an error that arose outside huma. A browser that asked for a page gets it as a page.
func (a *API) refuse(w http.ResponseWriter, r *http.Request, err error) {
	p := a.problem(r.Context(), err)
	for name, values := range p.GetHeaders() {
		w.Header()[name] = values
	}
	if wantsPage(r) {
		_, err := r.Cookie(cookieName(r))
		hadKey := err == nil
		web.Refuse(w, model.Problem(*p), hadKey)
		return
	}
	w.Header().Set("Content-Type", problemType)
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // nobody is left to tell of a failure
}
