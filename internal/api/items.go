package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/export"
	"cairn/internal/jobs"
	"cairn/model"
)

// StateParam picks items by their state.
type StateParam struct {
	State model.State `query:"state" enum:"pending,solved,failed,invalid,cancelled"`
}

type listItemsRequest struct {
	IDParam
	NameParam
	StateParam
	From int64 `query:"from" minimum:"0" maximum:"1000000000000" doc:"The least index to return."`
	ListParams
}

func (a *API) listItems(ctx context.Context, in *listItemsRequest) (*huma.StreamResponse, error) {
	fetch := func(cursor string, limit int) (model.Page[model.Item], error) {
		query := jobs.ItemQuery{Name: in.Name, State: in.State, From: in.From, Cursor: cursor, Limit: limit}
		return a.Service.Items(ctx, in.ID, query)
	}
	return list(ctx, a, in.ListParams, "items", export.Items(), fetch)
}

type findItemsRequest struct {
	NameParam
	Hash string `query:"hash" doc:"A job's hash, or a prefix that fits no other."`
	StateParam
	BatchFilterParams
	ListParams
}

func (a *API) findItems(ctx context.Context, in *findItemsRequest) (*huma.StreamResponse, error) {
	batches, err := in.filter()
	if err != nil {
		return nil, err
	}
	search := jobs.ItemSearch{Batches: batches, Name: in.Name, State: in.State}
	if in.Hash != "" {
		if !model.IsHashPrefix(in.Hash) {
			return nil, badParameter("hash", "expected up to 64 hex digits")
		}
		hash, err := a.Service.FindHash(ctx, in.Hash)
		if err != nil && model.CodeOf(err) != model.NotFound {
			return nil, err
		}
		search.Hash = &hash // if no job was found, this is the zero hash, which matches no item
	}
	fetch := func(cursor string, limit int) (model.Page[model.Item], error) {
		search.Cursor = cursor
		search.Limit = limit
		return a.Service.FindItems(ctx, search)
	}
	return list(ctx, a, in.ListParams, "items", export.ItemsOfAllBatches(), fetch)
}

type feedRequest struct {
	After string `query:"after" doc:"The next of an earlier reply, or now. Without it, the feed starts at the oldest item."`
	LabelParam
	Limit int    `query:"limit" minimum:"1" maximum:"1000" default:"100"`
	Wait  string `query:"wait" example:"30s" doc:"Hold an empty reply until something arrives, for at most this long (up to 60s)."`
}

func (a *API) getFeed(ctx context.Context, in *feedRequest) (*reply[model.FeedPage], error) {
	wait, release, err := a.acquireWait(ctx, WaitParam{in.Wait})
	if err != nil {
		return nil, err
	}
	defer release()
	return replyWith(a.Service.Feed(ctx, in.After, in.Labels, in.Limit, wait))
}
