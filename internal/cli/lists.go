package cli

import (
	"context"
	"net/url"
	"strconv"

	"cairn/client"
)

// ListFlags say how to print a list.
type ListFlags struct {
	Format string `default:"table" enum:"table,ndjson,csv" help:"table, ndjson or csv."`
	Limit  *uint  `placeholder:"N" help:"Most rows; 0 for all (default: 100 in a table, otherwise all)."`
	Remote
}

func (f ListFlags) limit() int {
	switch {
	case f.Limit != nil:
		return int(*f.Limit)
	case f.Format == "table":
		return 100
	}
	return 0
}

// limited returns a filter with the limit of the flags.
func (f ListFlags) limited(filter url.Values) url.Values {
	filter.Set("limit", strconv.Itoa(f.limit()))
	return filter
}

// NewestFlags are the flags that the lists of batches and of sweeps share.
type NewestFlags struct {
	SubmittedBy string `placeholder:"NAME" help:"Only what the API key of this name sent."`
	BatchFilterFlags
	ListFlags
}

func (f NewestFlags) filter(name, state string) url.Values {
	return f.limited(f.query(map[string]string{"name": name, "state": state, "submitted_by": f.SubmittedBy}))
}

type batchesCommand struct {
	Name  string `help:"Only batches of this name, in any letter case. A final * makes it a prefix."`
	State string `default:"" enum:",receiving,running,done,cancelled,aborted" help:"Only receiving, running, done, cancelled or aborted batches."`
	NewestFlags
}

func (c *batchesCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		return batchView.print(c.Format, api.Batches(ctx, c.filter(c.Name, c.State)))
	})
}

type sweepsCommand struct {
	Name  string `help:"Only sweeps of this name, in any letter case. A final * makes it a prefix."`
	State string `default:"" enum:",running,done,cancelled" help:"Only running, done or cancelled sweeps."`
	NewestFlags
}

func (c *sweepsCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		return sweepView.print(c.Format, api.Sweeps(ctx, c.filter(c.Name, c.State)))
	})
}

type resultsCommand struct {
	FilterFlags
	ListFlags
}

func (c *resultsCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		return resultView.print(c.Format, api.Results(ctx, c.limited(c.query())))
	})
}
