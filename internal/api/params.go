package api

import (
	"context"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/jobs"
	"cairn/model"
)

const maxWait = 60 * time.Second

func badParameter(name string, problem any) error {
	return model.Errorf(model.InvalidParameter, "%s: %v", name, problem)
}

// WaitParam lets a request wait for its work to finish.
type WaitParam struct {
	Wait string `query:"wait" example:"30s" doc:"Hold the reply until the work finishes, for at most this long (up to 60s)."`
}

// duration returns how long to wait. A bare number counts seconds.
func (p WaitParam) duration() (time.Duration, error) {
	if p.Wait == "" {
		return 0, nil
	}
	if _, err := strconv.ParseUint(p.Wait, 10, 16); err == nil {
		p.Wait += "s"
	}
	duration, err := time.ParseDuration(p.Wait)
	if err != nil || duration < 0 || duration > maxWait {
		return 0, badParameter("wait", "expected a duration such as 30s, up to the limit of 60s")
	}
	return duration, nil
}

// acquireWait counts a request against MaxWaits, if it asks to wait.
func (a *API) acquireWait(ctx context.Context, p WaitParam) (wait jobs.Wait, release func(), err error) {
	duration, err := p.duration()
	if err != nil {
		return jobs.Wait{}, nil, err
	}
	if duration == 0 {
		return jobs.Wait{}, func() {}, nil
	}
	release, err = a.waits.tryAcquire(ctx)
	return jobs.Wait{For: duration, Stop: a.serving}, release, err
}

// RuleParams are the defaults for stone games.
type RuleParams struct {
	Moves  string `query:"moves" doc:"Moves, such as 1,3,4, 1..5 or any, for stone games that name none."`
	Misere bool   `query:"misere" doc:"Misere play for stone games that do not say."`
}

func (p RuleParams) defaults(e exchange) (rule game.Defaults, err error) {
	query := e.request.URL.Query()
	if query.Has("misere") && query.Get("misere") == "" {
		return rule, badParameter("misere", "expected true or false")
	}
	rule.Misere = p.Misere
	if query.Has("moves") {
		if rule.Moves, err = input.ParseMoves(p.Moves); err != nil {
			return rule, badParameter("moves", err)
		}
	}
	return rule, nil
}

// PageParams pick a page of a list.
type PageParams struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"100"`
	Cursor string `query:"cursor" doc:"The next of the page before."`
}

// ListParams pick a page, or an export.
type ListParams struct {
	PageParams
	Format   string `query:"format" enum:"json,ndjson,csv" default:"json" doc:"ndjson and csv stream every match instead of a page."`
	Filename string `query:"filename" doc:"Names the download of ndjson or csv, less its extension."`
}

// LabelParam picks batches by their labels. checkTarget validates them.
type LabelParam struct {
	Labels []string `query:"label,explode" doc:"A label that the batch must have. Repeatable."`
}

// NameParam picks by name.
type NameParam struct {
	Name string `query:"name" maxLength:"1100" doc:"A whole name or its last path part, in any letter case. A final * makes it a prefix of either."`
}

// SenderParam picks batches or sweeps by who sent them.
type SenderParam struct {
	SubmittedBy string `query:"submitted_by" doc:"The exact name of the API key that sent it."`
}

// BatchFilterParams pick batches.
type BatchFilterParams struct {
	LabelParam
	Since string `query:"since" doc:"The batch was created at or after this RFC 3339 time, or UTC date."`
	Until string `query:"until" doc:"The batch was created before this RFC 3339 time, or UTC date."`
}

func (p BatchFilterParams) filter() (f jobs.BatchFilter, err error) {
	f.Labels = p.Labels
	if f.Since, err = parseTime("since", p.Since); err != nil {
		return f, err
	}
	f.Until, err = parseTime("until", p.Until)
	return f, err
}

// parseTime reads the parameter of this name as a time or a date. It returns the zero time for an empty text.
func parseTime(name, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	text = strings.ReplaceAll(text, " ", "+") // the + of an offset arrives as a space, unless it was escaped
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, badParameter(name, "expected a time such as 2026-01-31T09:00:00Z, or a date such as 2026-01-31")
}

// optional is a parameter whose absence differs from its zero value. It implements [huma.ParamWrapper].
type optional[T any] struct {
	Value T
	set   bool
}

func (o optional[T]) Schema(r huma.Registry) *huma.Schema {
	return huma.SchemaFromType(r, reflect.TypeFor[T]())
}

func (o *optional[T]) Receiver() reflect.Value      { return reflect.ValueOf(&o.Value).Elem() }
func (o *optional[T]) OnParamSet(isSet bool, _ any) { o.set = isSet }

// pointer returns the value, or nil if the parameter was absent.
func (o optional[T]) pointer() *T {
	if !o.set {
		return nil
	}
	return &o.Value
}
