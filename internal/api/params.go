package api

import (
	"context"
	"strconv"
	"time"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/jobs"
	"cairn/internal/model"
)

const maxWait = 60 * time.Second

func badParameter(name string, problem any) error {
	return model.Errorf(model.InvalidParameter, "%s: %v", name, problem)
}

// WaitParam is the parameter that holds a reply.
type WaitParam struct {
	Wait string `query:"wait" example:"30s" doc:"Hold the reply until the work finishes, for at most this long (up to 60s)."`
}

// hold takes one of the MaxWaits places, if the request asks to wait.
func (a *API) hold(ctx context.Context, p WaitParam) (wait jobs.Wait, release func(), err error) {
	if p.Wait != "" {
		if _, err := strconv.ParseUint(p.Wait, 10, 16); err == nil {
			p.Wait += "s"
		}
		if wait.For, err = time.ParseDuration(p.Wait); err != nil || wait.For < 0 || wait.For > maxWait {
			return wait, nil, badParameter("wait", "expected a duration such as 30s, up to the limit of 60s")
		}
	}
	if wait.For == 0 {
		return wait, func() {}, nil
	}
	wait.Stop = a.serving
	release, err = a.waits.tryAcquire(ctx)
	return wait, release, err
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
	if rule.Misere = p.Misere; query.Has("moves") {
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
	Format string `query:"format" enum:"json,ndjson,csv" default:"json" doc:"ndjson and csv stream every match instead of a page."`
	// Filename is here for the reference: takeFilename has it before any handler.
	Filename string `query:"filename" doc:"Names the download of ndjson or csv, less its extension."`
}

// LabelParam picks batches by their labels. They are checked with the query as a whole.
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

func (p BatchFilterParams) filter() (f model.BatchFilter, err error) {
	f.Labels = p.Labels
	if f.Since, err = parseTime("since", p.Since); err == nil {
		f.Until, err = parseTime("until", p.Until)
	}
	return f, err
}
