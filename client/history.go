package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"strconv"

	"cairn/model"
)

// Results yields the results that a [ResultFilter] picks, newest first.
func (c *Client) Results(ctx context.Context, filter Filter) iter.Seq2[model.Job, error] {
	return list[model.Job](ctx, c, "/v1/results", filter)
}

// FindItems yields the items of all batches that an [ItemSearch] picks, newest batch first.
func (c *Client) FindItems(ctx context.Context, filter Filter) iter.Seq2[model.Item, error] {
	return list[model.Item](ctx, c, "/v1/items", filter)
}

// Stats sums up the results that a [ResultFilter] picks.
func (c *Client) Stats(ctx context.Context, filter Filter) (model.Stats, error) {
	return call[model.Stats](ctx, c, http.MethodGet, "/v1/stats", parameters(filter))
}

// Groups yields the same stats for each day, game, number of players or set of moves, as by says.
func (c *Client) Groups(ctx context.Context, filter Filter, by model.GroupBy) iter.Seq2[model.Group, error] {
	return pages(filter, func(query url.Values) (page model.Page[model.Group], err error) {
		query.Set("group_by", string(by))
		stats, err := c.Stats(ctx, query)
		if stats.GroupPage != nil {
			page.Data = stats.Groups
			page.Next = stats.Next
		}
		return page, err
	})
}

// LargestGroups yields only the n groups that have the most results, the largest first.
func (c *Client) LargestGroups(
	ctx context.Context, filter Filter, by model.GroupBy, n int,
) iter.Seq2[model.Group, error] {
	query := parameters(filter)
	query.Set("top", strconv.Itoa(n))
	return c.Groups(ctx, query, by)
}

// FeedOptions say which part of the feed to read.
type FeedOptions struct {
	After  string   `query:"after"` // the Next of an earlier page, or "now"; empty for the oldest item
	Labels []string `query:"label"` // an item's batch must have them all
	Follow bool     // wait for more items until the context ends, instead of ending after the newest
}

// Feed yields the items of all batches in the order in which they ended, a page at a time. A page may be empty.
// To handle each item once, store a page's Next together with what you made of its items, and start after it.
func (c *Client) Feed(ctx context.Context, options FeedOptions) iter.Seq2[model.FeedPage, error] {
	return func(yield func(model.FeedPage, error) bool) {
		query := queryOf(options)
		query.Set("limit", strconv.Itoa(maxPage))
		for {
			page, err := call[model.FeedPage](ctx, c, http.MethodGet, "/v1/feed", query)
			if !yield(page, err) || err != nil {
				return
			}
			query.Set("after", page.Next)
			// The first request does not wait, so that the caller has a cursor for "now" at once.
			if options.Follow {
				query.Set("wait", longestWait.String())
			} else if len(page.Data) == 0 {
				return
			}
		}
	}
}
