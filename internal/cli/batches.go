package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cairn/internal/client"
	"cairn/internal/model"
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

type batchesCommand struct {
	Name  string `help:"Only batches of this name, in any letter case. A final * makes it a prefix."`
	State string `default:"" enum:",receiving,running,done,cancelled,aborted" help:"Only receiving, running, done, cancelled or aborted batches."`
	BatchFilterFlags
	ListFlags
}

func (c *batchesCommand) Run(ctx context.Context) error {
	filter := c.query(map[string]string{"name": c.Name, "state": c.State})
	return c.use(func(api *client.Client) error { return batchView.print(c.Format, api.Batches(ctx, filter, c.limit())) })
}

// BatchArgument names a batch.
type BatchArgument struct {
	Batch string `arg:"" help:"The batch's id."`
	Remote
}

type watchCommand struct{ BatchArgument }

func (c *watchCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		api.Patience = batchPatience
		batch, err := api.Batch(ctx, c.Batch, 0)
		if err != nil {
			return err
		}
		if batch, err = follow(ctx, api, batch); errors.Is(err, context.Canceled) {
			return nil // detaching is how a watch is meant to end early
		} else if err != nil {
			return err
		}
		fmt.Println(describeBatch(batch))
		if batch.State != model.BatchDone || batch.Counts.Solved < batch.Counts.Total {
			say("see the items with: cairn items %s", batch.ID)
			return errReported
		}
		return nil
	})
}

func printBatch(batch model.Batch, err error) error {
	if err == nil {
		fmt.Println(describeBatch(batch))
	}
	return err
}

type cancelCommand struct {
	Target string `arg:"" name:"batch|hash" help:"A batch's id; or a job's hash, or a prefix that fits no other, to withdraw its single submissions."`
	Remote
}

func (c *cancelCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		batch, err := api.Cancel(ctx, c.Target)
		if !client.NotFound(err) || !looksLikeHash(c.Target) {
			return printBatch(batch, err)
		}
		job, err := api.CancelJob(ctx, strings.ToLower(c.Target))
		if err != nil {
			return err
		}
		fmt.Printf("job %s %s\n", shortHash(job.Hash), job.State)
		if job.State == model.Pending {
			say("a batch still awaits it; cairn status shows which, if it is running")
		}
		return nil
	})
}

type retryCommand struct{ BatchArgument }

func (c *retryCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error { return printBatch(api.Retry(ctx, c.Batch)) })
}

type deleteCommand struct {
	BatchArgument
	Results bool `help:"Also remove each of its jobs that nothing else refers to, with its result."`
}

func (c *deleteCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		err := api.Delete(ctx, c.Batch, c.Results)
		if err == nil && c.Results {
			say("batch %s deleted, with the results that nothing else refers to", c.Batch)
		} else if err == nil {
			say("batch %s deleted; its results stay", c.Batch)
		}
		return err
	})
}
