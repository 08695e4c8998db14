package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"cairn/client"
	"cairn/internal/program"
	"cairn/model"
)

type cancelCommand struct {
	Targets []string `arg:"" optional:"" sep:"none" name:"id|hash" help:"Ids of batches or sweeps. A job's hash, or a prefix that fits no other, cancels a job that was submitted by itself."`

	SubmittedBy *string `placeholder:"NAME" help:"Cancel every unfinished batch and sweep that this key sent."`
	Remote
}

// Validate is called by kong, which reports an error as wrong usage.
func (c *cancelCommand) Validate() error {
	switch {
	case c.SubmittedBy == nil && len(c.Targets) == 0:
		return errors.New("give one or more ids, or --submitted-by NAME")
	case c.SubmittedBy != nil && len(c.Targets) > 0:
		return errors.New("give ids or --submitted-by, but not both")
	case c.SubmittedBy != nil && *c.SubmittedBy == "":
		// As a filter, an empty name would pick everybody's work.
		return errors.New("--submitted-by needs the name of a key")
	}
	return nil
}

func (c *cancelCommand) Run(ctx context.Context) error {
	if c.SubmittedBy == nil {
		return c.cancelEach(ctx, c.Targets)
	}
	var ids []string
	err := c.use(func(api *client.Client) (err error) {
		ids, err = unfinishedOf(ctx, api, *c.SubmittedBy)
		return err
	})
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		say("no unfinished batch or sweep was submitted by %s", *c.SubmittedBy)
	}
	return c.cancelEach(ctx, ids)
}

// unfinishedOf returns the ids of a sender's unfinished batches and sweeps.
func unfinishedOf(ctx context.Context, api *client.Client, sender string) (ids []string, err error) {
	// Uploads are listed first. In the other order, one that completed between the two lists would be missed.
	for _, state := range []model.BatchState{model.BatchReceiving, model.BatchRunning} {
		listed := ids
		for batch, err := range api.Batches(ctx, client.BatchFilter{SubmittedBy: sender, State: state}) {
			if err != nil {
				return nil, err
			}
			if !slices.Contains(listed, batch.ID) {
				ids = append(ids, batch.ID)
			}
		}
	}
	for sweep, err := range api.Sweeps(ctx, client.BatchFilter{SubmittedBy: sender, State: model.BatchRunning}) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, sweep.ID)
	}
	return ids, nil
}

// cancelEach goes on past a target that fails, and then exits with the status of the first that did.
func (c *cancelCommand) cancelEach(ctx context.Context, targets []string) error {
	var firstFailure error
	for _, target := range targets {
		err := c.use(func(api *client.Client) error { return cancelOne(ctx, api, target) })
		if err == nil {
			continue
		}
		if len(targets) == 1 || ctx.Err() != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "cairn: %s: %v\n", printable(target), err)
		if firstFailure == nil {
			firstFailure = &program.ExitError{Status: statusOf(err)}
		}
	}
	return firstFailure
}

func statusOf(err error) int {
	if exit, ok := errors.AsType[*program.ExitError](err); ok {
		return exit.Status
	}
	return program.Failure
}

// cancelOne tries a target as a batch's id, then as a sweep's, and then as a job's hash.
func cancelOne(ctx context.Context, api *client.Client, target string) error {
	asBatch := func() error { return batchKind.print(api.Cancel(ctx, target)) }
	asSweep := func() error { return sweepKind.print(api.CancelSweep(ctx, target)) }
	err := batchOrSweep(target, asBatch, asSweep)
	if !client.NotFound(err) || !model.IsHashPrefix(target) {
		return err
	}
	job, err := api.CancelJob(ctx, strings.ToLower(target))
	if err != nil {
		return err
	}
	fmt.Printf("job %s %s\n", shortHash(job.Hash), job.State)
	if job.State == model.Pending {
		say("a batch still awaits it; cairn status shows which, if it is running")
	}
	return nil
}
