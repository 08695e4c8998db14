package cli

import (
	"context"
	"errors"

	"cairn/client"
	"cairn/internal/game"
	"cairn/model"
)

// IDArgument names a batch or a sweep.
type IDArgument struct {
	ID string `arg:"" name:"id" help:"The id of a batch or a sweep."`
	Remote
}

type watchCommand struct{ IDArgument }

func (c *watchCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		api.Patience = batchPatience
		asBatch := func() error { return c.watchBatch(ctx, api) }
		asSweep := func() error { return c.watchSweep(ctx, api) }
		err := batchOrSweep(c.ID, asBatch, asSweep)
		if errors.Is(err, context.Canceled) {
			return nil // Ctrl-C is the usual way to end a watch early
		}
		return err
	})
}

func (c *watchCommand) watchBatch(ctx context.Context, api *client.Client) error {
	batch, err := batchKind.watch(ctx, api, c.ID)
	if err != nil {
		return err
	}
	if batch.State != model.BatchDone || batch.Counts.Solved < batch.Counts.Total {
		say("see the items with: cairn items %s", batch.ID)
		return errReported
	}
	return nil
}

func (c *watchCommand) watchSweep(ctx context.Context, api *client.Client) error {
	s, err := sweepKind.watch(ctx, api, c.ID)
	if err != nil {
		return err
	}
	say("see the rows with: cairn sweep show %s", s.ID)
	if s.Counts.Solved < s.Counts.Total {
		return errReported
	}
	return nil
}

type retryCommand struct{ IDArgument }

func (c *retryCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		asBatch := func() error { return batchKind.print(api.Retry(ctx, c.ID)) }
		asSweep := func() error { return sweepKind.print(api.RetrySweep(ctx, c.ID)) }
		return batchOrSweep(c.ID, asBatch, asSweep)
	})
}

type deleteCommand struct {
	IDArgument
	Results bool `help:"Also remove each of a batch's jobs that nothing else refers to, with its result."`
}

func (c *deleteCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		asBatch := func() error { return c.deleteBatch(ctx, api) }
		asSweep := func() error { return c.deleteSweep(ctx, api) }
		return batchOrSweep(c.ID, asBatch, asSweep)
	})
}

func (c *deleteCommand) deleteBatch(ctx context.Context, api *client.Client) error {
	if c.Results {
		return c.deleteWithResults(ctx, api)
	}
	if err := api.Delete(ctx, c.ID, false); err != nil {
		return err
	}
	say("batch %s deleted; its results stay", c.ID)
	return nil
}

func (c *deleteCommand) deleteWithResults(ctx context.Context, api *client.Client) error {
	meter := newMeter("removing the results of batch "+c.ID, "items", 0, true)
	removal, err := api.DeleteWithResults(ctx, c.ID, func(sofar model.Removal) {
		meter.show(progress{done: sofar.ItemsDone, total: sofar.Items})
	})
	meter.end()
	if err != nil {
		return err
	}
	jobs := game.Counted(removal.Jobs, "job")
	if removal.Finished {
		say("batch %s deleted; removed %s that nothing else referred to, with their results", c.ID, jobs)
	} else {
		say("batch %s deleted; removed %s before the connection broke, and the service removes the rest", c.ID, jobs)
	}
	return nil
}

func (c *deleteCommand) deleteSweep(ctx context.Context, api *client.Client) error {
	if err := api.DeleteSweep(ctx, c.ID); err != nil {
		return err
	}
	say("sweep %s deleted, with its rows unless another sweep shares them", c.ID)
	return nil
}
