package cli

import (
	"context"
	"errors"
	"fmt"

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
	SenderFlag
	BatchFilterFlags
	ListFlags
}

func (c *batchesCommand) Run(ctx context.Context) error {
	filter := c.query(map[string]string{"name": c.Name, "state": c.State, "submitted_by": c.SubmittedBy})
	return c.use(
		func(api *client.Client) error { return batchView.print(c.Format, api.Batches(ctx, filter, c.limit())) },
	)
}

// BatchArgument names a batch or a sweep.
type BatchArgument struct {
	Batch string `arg:"" name:"id" help:"The id of a batch or a sweep."`
	Remote
}

// orSweep tries an id as a sweep's, if it was no batch's.
func orSweep(id string, asBatch error, asSweep func() error) error {
	if !client.NotFound(asBatch) {
		return asBatch
	}
	err := asSweep()
	if refusal, _ := errors.AsType[*client.Error](err); client.NotFound(err) {
		refusal.Detail = fmt.Sprintf("no batch has the id %q, nor does any sweep", id)
	}
	return err
}

// explainSweep points to the right command, if the id that was no batch's is a sweep's.
func explainSweep(ctx context.Context, api *client.Client, id string, asBatch error) error {
	if refusal, _ := errors.AsType[*client.Error](asBatch); client.NotFound(asBatch) {
		if _, err := api.Sweep(ctx, id, 0); err == nil {
			refusal.Detail = fmt.Sprintf("%s is a sweep, which has rows and no items; try: cairn sweep show %[1]s", id)
		}
	}
	return asBatch
}

type watchCommand struct{ BatchArgument }

func (c *watchCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		api.Patience = batchPatience
		err := orSweep(c.Batch, c.watchBatch(ctx, api), func() error { return c.watchSweep(ctx, api) })
		if errors.Is(err, context.Canceled) {
			return nil // detaching is how a watch is meant to end early
		}
		return err
	})
}

func (c *watchCommand) watchBatch(ctx context.Context, api *client.Client) error {
	batch, err := api.Batch(ctx, c.Batch, 0)
	if err == nil {
		batch, err = follow(ctx, api, batch)
	}
	if err = printBatch(
		batch,
		err,
	); err == nil &&
		(batch.State != model.BatchDone || batch.Counts.Solved < batch.Counts.Total) {
		say("see the items with: cairn items %s", batch.ID)
		return errReported
	}
	return err
}

func (c *watchCommand) watchSweep(ctx context.Context, api *client.Client) error {
	s, err := api.Sweep(ctx, c.Batch, 0)
	if err == nil {
		s, err = followSweep(ctx, api, s)
	}
	if err = printSweep(s, err); err != nil {
		return err
	}
	if say("see the rows with: cairn sweep show %s", s.ID); s.Counts.Solved < s.Counts.Total {
		return errReported
	}
	return nil
}

func printBatch(batch model.Batch, err error) error {
	if err == nil {
		fmt.Println(describeBatch(batch))
	}
	return err
}

func printSweep(s model.Sweep, err error) error {
	if err == nil {
		fmt.Println(printable(describeSweep(s)))
	}
	return err
}

type retryCommand struct{ BatchArgument }

func (c *retryCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		return orSweep(
			c.Batch,
			printBatch(api.Retry(ctx, c.Batch)),
			func() error { return printSweep(api.RetrySweep(ctx, c.Batch)) },
		)
	})
}

type deleteCommand struct {
	BatchArgument
	Results bool `help:"Also remove each of a batch's jobs that nothing else refers to, with its result."`
}

func (c *deleteCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		done := "batch %s deleted; its results stay"
		if c.Results {
			done = "batch %s deleted, with the results that nothing else refers to"
		}
		err := orSweep(c.Batch, api.Delete(ctx, c.Batch, c.Results), func() error {
			done = "sweep %s deleted, with its rows unless another sweep shares them"
			return api.DeleteSweep(ctx, c.Batch)
		})
		if err == nil {
			say(done, c.Batch)
		}
		return err
	})
}
