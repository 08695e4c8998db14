package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"strconv"

	"cairn/model"
)

// maxPage is the most entries that the API gives in one page.
const maxPage = 1000

// list yields the entries of a list, page by page.
func list[T any](ctx context.Context, c *Client, path string, filter Filter) iter.Seq2[T, error] {
	return pages(filter, func(query url.Values) (model.Page[T], error) {
		return call[model.Page[T]](ctx, c, http.MethodGet, path, query)
	})
}

// pages is like list, but gets each page from fetch.
func pages[T any](filter Filter, fetch func(url.Values) (model.Page[T], error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		query := parameters(filter)
		limit, _ := strconv.Atoi(query.Get("limit")) // absent means zero, which is no limit
		for yielded := 0; limit == 0 || yielded != limit; {
			size := maxPage
			if limit != 0 {
				size = min(limit-yielded, maxPage)
			}
			query.Set("limit", strconv.Itoa(size))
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
			yielded += len(page.Data)
			query.Set("cursor", *page.Next)
		}
	}
}

// parameters returns a filter as a query that the caller may change.
func parameters(filter Filter) url.Values {
	if filter == nil {
		return url.Values{}
	}
	query, _ := url.ParseQuery(filter.Encode()) // what was encoded can be parsed
	return query
}
