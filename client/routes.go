package client

import (
	"context"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"cairn/model"
)

func call[T any](ctx context.Context, c *Client, method, path string, query url.Values) (value T, err error) {
	err = c.do(ctx, request{method: method, path: path, query: query, read: into(&value)})
	return value, err
}

// list yields up to limit entries of a list, or all if limit is zero, page by page.
func list[T any](ctx context.Context, c *Client, path string, filter url.Values, limit int) iter.Seq2[T, error] {
	return pages(filter, limit, func(query url.Values) (model.Page[T], error) {
		return call[model.Page[T]](ctx, c, http.MethodGet, path, query)
	})
}

// pages is like list, but gets each page from fetch.
func pages[T any](filter url.Values, limit int, fetch func(url.Values) (model.Page[T], error)) iter.Seq2[T, error] {
	const maxPage = 1000
	return func(yield func(T, error) bool) {
		query := url.Values{}
		maps.Copy(query, filter)
		for left := limit; limit == 0 || left > 0; {
			query.Set("limit", strconv.Itoa(maxPage))
			if limit > 0 {
				query.Set("limit", strconv.Itoa(min(left, maxPage)))
			}
			page, err := fetch(query)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, entry := range page.Data {
				if !yield(entry, nil) {
					return
				}
			}
			if page.Next == nil {
				return
			}
			left -= len(page.Data)
			query.Set("cursor", *page.Next)
		}
	}
}

func batchPath(id string) string { return "/v1/batches/" + url.PathEscape(id) }
func jobPath(hash string) string { return "/v1/jobs/" + url.PathEscape(hash) }

// Job returns the job whose hash starts with a prefix.
func (c *Client) Job(ctx context.Context, prefix string) (model.Job, error) {
	return call[model.Job](ctx, c, http.MethodGet, jobPath(prefix), nil)
}

// CancelJob cancels a job that was submitted by itself. Batches that contain it still solve it.
func (c *Client) CancelJob(ctx context.Context, prefix string) (model.Job, error) {
	return call[model.Job](ctx, c, http.MethodPost, jobPath(prefix)+"/cancel", nil)
}

// Input passes a job's canonical text to read. If the connection breaks, it calls read again with the whole text.
func (c *Client) Input(ctx context.Context, hash string, read func(io.Reader) error) error {
	return c.do(ctx, request{method: http.MethodGet, path: jobPath(hash) + "/input", read: read})
}

// Batch returns a batch, once it has finished or the wait is over.
func (c *Client) Batch(ctx context.Context, id string, wait time.Duration) (model.Batch, error) {
	return call[model.Batch](ctx, c, http.MethodGet, batchPath(id), url.Values{"wait": {wait.String()}})
}

// Batches yields the newest batches that a filter picks; all of them if limit is zero.
func (c *Client) Batches(ctx context.Context, filter url.Values, limit int) iter.Seq2[model.Batch, error] {
	return list[model.Batch](ctx, c, "/v1/batches", filter, limit)
}

// Items yields the items that a filter picks from a batch, or from all batches if the id is empty.
func (c *Client) Items(ctx context.Context, id string, filter url.Values, limit int) iter.Seq2[model.Item, error] {
	if id == "" {
		return list[model.Item](ctx, c, "/v1/items", filter, limit)
	}
	return list[model.Item](ctx, c, batchPath(id)+"/items", filter, limit)
}

// Feed returns the items that ended after a cursor, once there are some or the wait is over.
func (c *Client) Feed(ctx context.Context, after string, labels []string, wait time.Duration) (model.FeedPage, error) {
	query := url.Values{"after": {after}, "label": labels, "limit": {"1000"}, "wait": {wait.String()}}
	return call[model.FeedPage](ctx, c, http.MethodGet, "/v1/feed", query)
}

// BatchStats counts the wins of a batch's solved items.
func (c *Client) BatchStats(ctx context.Context, id string) (model.BatchStats, error) {
	return call[model.BatchStats](ctx, c, http.MethodGet, batchPath(id)+"/stats", nil)
}

// Cancel stops what is pending in a batch.
func (c *Client) Cancel(ctx context.Context, id string) (model.Batch, error) {
	return call[model.Batch](ctx, c, http.MethodPost, batchPath(id)+"/cancel", nil)
}

// Retry runs what failed or was cancelled in a batch.
func (c *Client) Retry(ctx context.Context, id string) (model.Batch, error) {
	return call[model.Batch](ctx, c, http.MethodPost, batchPath(id)+"/retry", nil)
}

// Delete cancels a batch and forgets it, and perhaps the results that only it refers to.
func (c *Client) Delete(ctx context.Context, id string, withResults bool) error {
	r := request{method: http.MethodDelete, path: batchPath(id)}
	if withResults {
		r.query = url.Values{"results": {"true"}}
	}
	return c.do(ctx, r)
}

// Results yields the newest results that a filter picks; all of them if limit is zero.
func (c *Client) Results(ctx context.Context, filter url.Values, limit int) iter.Seq2[model.Job, error] {
	return list[model.Job](ctx, c, "/v1/results", filter, limit)
}

// Stats sums up the results that a filter picks.
func (c *Client) Stats(ctx context.Context, filter url.Values) (model.Stats, error) {
	return call[model.Stats](ctx, c, http.MethodGet, "/v1/stats", filter)
}

// Groups yields the same stats for each day, game, number of players or set of moves, as by says.
func (c *Client) Groups(ctx context.Context, filter url.Values, by string) iter.Seq2[model.Group, error] {
	return pages(filter, 0, func(query url.Values) (page model.Page[model.Group], err error) {
		query.Set("group_by", by)
		stats, err := c.Stats(ctx, query)
		if stats.GroupPage != nil {
			page.Data = stats.Groups
			page.Next = stats.Next
		}
		return page, err
	})
}

// Status returns the workers and the backlog.
func (c *Client) Status(ctx context.Context) (model.Status, error) {
	return call[model.Status](ctx, c, http.MethodGet, "/v1/status", nil)
}
