package cli

import (
	"context"

	"cairn/internal/client"
)

type resultsCommand struct {
	FilterFlags
	ListFlags
}

func (c *resultsCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		return resultView.print(c.Format, api.Results(ctx, c.query(), c.limit()))
	})
}
