package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/export"
	"cairn/internal/jobs"
	"cairn/internal/model"
)

// StateParam picks items by their state.
type StateParam struct {
	State model.State `query:"state" enum:"pending,solved,failed,invalid,cancelled"`
}

type listItemsRequest struct {
	BatchParam
	StateParam
	From int64 `query:"from" minimum:"0" maximum:"1000000000000" doc:"The least index to return."`
	ListParams
}

func (a *API) listItems(ctx context.Context, in *listItemsRequest) (*huma.StreamResponse, error) {
	return list(
		ctx,
		a,
		in.ListParams,
		"items",
		export.Items(),
		func(cursor string, limit int) (model.Page[model.Item], error) {
			return a.Service.Items(
				ctx,
				in.ID,
				jobs.ItemQuery{State: in.State, From: in.From, Cursor: cursor, Limit: limit},
			)
		},
	)
}

type findItemsRequest struct {
	NameParam
	Hash string `query:"hash" doc:"A job's hash, or a prefix that fits no other."`
	StateParam
	BatchFilterParams
	ListParams
}

func (a *API) findItems(ctx context.Context, in *findItemsRequest) (*huma.StreamResponse, error) {
	search := jobs.ItemSearch{Name: in.Name, State: in.State}
	var err error
	if search.Batches, err = in.filter(); err != nil {
		return nil, err
	}
	if in.Hash != "" {
		if !model.IsHashPrefix(in.Hash) {
			return nil, badParameter("hash", "expected up to 64 hex digits")
		}
		hash, err := a.Service.FindHash(ctx, in.Hash)
		if err != nil && model.CodeOf(err) != model.NotFound {
			return nil, err
		}
		search.Hash = &hash // no job has the zero hash
	}
	return list(
		ctx,
		a,
		in.ListParams,
		"items",
		export.ItemsOfAllBatches(),
		func(cursor string, limit int) (model.Page[model.Item], error) {
			search.Cursor, search.Limit = cursor, limit
			return a.Service.FindItems(ctx, search)
		},
	)
}

type feedRequest struct {
	After string `query:"after" doc:"The next of an earlier reply, or now. Without it, the feed starts at the oldest item."`
	LabelParam
	Limit int    `query:"limit" minimum:"1" maximum:"1000" default:"100"`
	Wait  string `query:"wait" example:"30s" doc:"Hold an empty reply until something arrives, for at most this long (up to 60s)."`
}

func (a *API) getFeed(ctx context.Context, in *feedRequest) (*reply[model.FeedPage], error) {
	wait, release, err := a.hold(ctx, WaitParam{in.Wait})
	if err != nil {
		return nil, err
	}
	defer release()
	return replyWith(a.Service.Feed(ctx, in.After, in.Labels, in.Limit, wait))
}
