package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cairn/client"
	"cairn/internal/export"
	"cairn/internal/program"
	"cairn/model"
)

// explainedItems is itemView with a column for errors. A list of the items of all batches also names each one's batch.
func explainedItems(ofAllBatches bool) view[model.Item] {
	v := itemView
	v.headings = slices.Concat(itemView.headings, []string{"ERROR"})
	if ofAllBatches {
		v.headings = slices.Concat([]string{"BATCH"}, v.headings)
		v.csv = export.ItemsOfAllBatches
	}
	v.cells = func(item model.Item) []string {
		cells := itemView.cells(item)
		if ofAllBatches {
			cells = slices.Concat([]string{item.Batch}, cells)
		}
		switch e := item.Error; {
		case e == nil:
			return cells
		case e.Line > 0:
			return append(cells, fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message))
		default:
			return append(cells, e.Message)
		}
	}
	return v
}

type itemsCommand struct {
	Batch string      `arg:"" optional:"" help:"The batch's id. Without one, the items of all batches, newest batch first."`
	State model.State `default:"" enum:",pending,solved,failed,invalid,cancelled" help:"Only pending, solved, failed, invalid or cancelled items."`
	Name  string      `help:"Only items of this name, or last path part, in any letter case. A final * makes it a prefix."`
	Hash  string      `help:"Only the items of this job."`
	BatchFilterFlags
	Format string `default:"table" enum:"table,text,ndjson,csv" help:"table, text, ndjson or csv."`
	Limit  *uint  `placeholder:"N" help:"Most rows; 0 for all (default: 100 in a table of all batches, otherwise all)."`
	Remote
}

func (c *itemsCommand) Run(ctx context.Context) error {
	filter := c.query(map[string]string{"hash": c.Hash})
	if c.Batch != "" && len(filter) > 0 {
		return program.Exitf(program.Usage,
			"only --name and --state filter one batch; leave the batch out to search them all")
	}
	if c.Name != "" {
		filter.Set("name", c.Name)
	}
	if c.State != "" {
		filter.Set("state", string(c.State))
	}
	if c.Batch == "" || c.Limit != nil {
		filter = ListFlags{Format: c.Format, Limit: c.Limit}.limited(filter)
	}
	return c.use(func(api *client.Client) error {
		if c.Batch == "" {
			return explainedItems(true).print(c.Format, api.FindItems(ctx, filter))
		}
		err := explainedItems(false).print(c.Format, api.Items(ctx, c.Batch, filter))
		return explainSweep(ctx, api, c.Batch, err)
	})
}

type feedCommand struct {
	After  string `placeholder:"CURSOR" help:"Start after this cursor, or now (default: at the oldest item)."`
	Follow bool   `help:"Keep waiting for more, until Ctrl-C."`
	LabelFlag
	Format string `default:"table" enum:"table,ndjson,csv" help:"table, ndjson or csv."`
	Remote
}

func (c *feedCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		out := explainedItems(true).open(c.Format)
		var reached string // the cursor after the last item that was printed
		defer func() {
			if reached != "" {
				say("go on from here with: cairn feed --after %s", reached)
			}
		}()
		for page, err := range api.Feed(ctx, client.FeedOptions{After: c.After, Labels: c.Label, Follow: c.Follow}) {
			if errors.Is(err, context.Canceled) && c.Follow {
				return nil // Ctrl-C is the usual way to stop following
			}
			if err != nil {
				return err
			}
			for _, item := range page.Data {
				out.Write(item)
			}
			// A table's headings wait for its first rows, which set their widths.
			if len(page.Data) > 0 || !c.Follow {
				if err := out.Flush(); err != nil {
					return err
				}
			}
			reached = page.Next
			if c.Follow {
				api.Patience = batchPatience
			}
		}
		return nil
	})
}
