package api

import (
	"context"

	"cairn/internal/input"
	"cairn/internal/jobs"
	"cairn/model"
)

// This file holds what the routes of batches and of sweeps have in common. T is a model.Batch or a model.Sweep.

// IDParam names a batch or a sweep.
type IDParam struct {
	ID string `path:"id"`
}

// NewBatchParams are what a submitter says of a batch or a sweep.
type NewBatchParams struct {
	Name           string         `query:"name"`
	Labels         []string       `query:"label,explode" doc:"Up to 16, each of 1 to 255 characters, with no comma or control character."`
	Priority       model.Priority `query:"priority" enum:"high,normal,low" default:"normal"`
	IdempotencyKey string         `header:"Idempotency-Key" maxLength:"255" doc:"A repeat by the same API key, with the same content, returns the first one, and resumes its upload if that broke off."`
}

func (p NewBatchParams) batch(ctx context.Context) (jobs.NewBatch, error) {
	if len(p.Name) > input.MaxNameBytes {
		return jobs.NewBatch{}, badParameter("name", "over the limit of 1,024 bytes")
	}
	labels, err := model.TidyLabels(p.Labels)
	return jobs.NewBatch{
		Name:           model.CleanText(p.Name),
		Labels:         labels,
		Priority:       p.Priority,
		IdempotencyKey: model.CleanText(p.IdempotencyKey),
		SubmittedBy:    keyName(ctx),
	}, err
}

// byID returns a handler that passes the id in the path to act, and replies with what it returns.
func byID[T any](act func(ctx context.Context, id string) (T, error)) handler[IDParam, reply[T]] {
	return func(ctx context.Context, in *IDParam) (*reply[T], error) {
		return replyWith(act(ctx, in.ID))
	}
}

type awaitRequest struct {
	IDParam
	WaitParam
}

// awaitByID is byID for a route that takes ?wait=.
func awaitByID[T any](a *API, get func(context.Context, string, jobs.Wait) (T, error)) handler[awaitRequest, reply[T]] {
	return func(ctx context.Context, in *awaitRequest) (*reply[T], error) {
		wait, release, err := a.acquireWait(ctx, in.WaitParam)
		if err != nil {
			return nil, err
		}
		defer release()
		return replyWith(get(ctx, in.ID, wait))
	}
}

// NewestParams pick a page of the newest batches or sweeps. The state is not among them, since its values differ.
type NewestParams struct {
	SenderParam
	BatchFilterParams
	PageParams
}

// listNewest replies with the page that fetch finds for a name, a state and the other parameters.
func listNewest[T any](
	ctx context.Context, name string, state model.BatchState, p NewestParams,
	fetch func(context.Context, jobs.BatchFilter, string, int) (model.Page[T], error),
) (*reply[model.Page[T]], error) {
	filter, err := p.filter()
	if err != nil {
		return nil, err
	}
	filter.Name = name
	filter.State = state
	filter.SubmittedBy = p.SubmittedBy
	return replyWith(fetch(ctx, filter, p.Cursor, p.Limit))
}
