package cli

import (
	"context"
	"fmt"
	"os"

	"cairn/client"
	"cairn/internal/export"
)

type whoamiCommand struct {
	Format string `default:"text" enum:"text,ndjson" help:"text or ndjson."`
	Remote
}

func (c *whoamiCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		access, err := api.Access(ctx)
		if err != nil {
			return err
		}
		if c.Format == export.NDJSON {
			return export.NewJSONEncoder(os.Stdout).Encode(access)
		}
		name := "none, since the service uses no keys"
		if access.Name != nil {
			name = *access.Name
		}
		fmt.Print(factLine("key", name), factLine("role", string(access.Role)))
		return nil
	})
}
