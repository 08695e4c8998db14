package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"cairn/client"
	"cairn/model"
)

// workKind lets a command treat a batch and a sweep alike. T is a model.Batch or a model.Sweep.
type workKind[T any] struct {
	noun, unit string
	get        func(api *client.Client, ctx context.Context, id string, wait time.Duration) (T, error)
	progress   func(T) progress
	describe   func(T) string
}

var batchKind = workKind[model.Batch]{
	noun:     "batch",
	unit:     "items",
	get:      (*client.Client).Batch,
	describe: describeBatch,
	progress: func(b model.Batch) progress {
		return progress{b.Counts.Total - b.Counts.Pending, b.Counts.Total, model.Text(b.WaitingFor), b.Finished()}
	},
}

var sweepKind = workKind[model.Sweep]{
	noun:     "sweep",
	unit:     "rows",
	get:      (*client.Client).Sweep,
	describe: describeSweep,
	progress: func(s model.Sweep) progress {
		return progress{s.Counts.Total - s.Counts.Pending, s.Counts.Total, model.Text(s.WaitingFor), s.Finished()}
	},
}

// pollWait is how long the API may hold each request for the progress of running work.
const pollWait = 500 * time.Millisecond

// follow shows the progress of some work until it finishes, and returns it as it is then. Ctrl-C leaves it running.
func (k workKind[T]) follow(ctx context.Context, api *client.Client, id string, work T) (_ T, err error) {
	if k.progress(work).finished {
		return work, nil
	}
	meter := newMeter(k.noun+" "+id, k.unit, k.progress(work).done, true)
	for err == nil && !k.progress(work).finished {
		meter.show(k.progress(work))
		work, err = k.get(api, ctx, id, pollWait)
	}
	meter.end()
	if err != nil && ctx.Err() != nil {
		say("detached; the %s goes on. Resume with: cairn watch %s", k.noun, id)
	} else if err != nil {
		say("lost sight of the %s. Resume with: cairn watch %s", k.noun, id)
	}
	return work, err
}

// watch follows the work that has an id, and prints how it ended.
func (k workKind[T]) watch(ctx context.Context, api *client.Client, id string) (T, error) {
	work, err := k.get(api, ctx, id, 0)
	if err != nil {
		return work, err
	}
	work, err = k.follow(ctx, api, id, work)
	return work, k.print(work, err)
}

// print takes what a call of the client returned. It prints a line about the work, or else returns the error.
func (k workKind[T]) print(work T, err error) error {
	if err != nil {
		return err
	}
	fmt.Println(printable(k.describe(work)))
	return nil
}

// batchOrSweep treats an id as a batch's. If no batch has it, it treats it as a sweep's.
func batchOrSweep(id string, asBatch, asSweep func() error) error {
	if err := asBatch(); !client.NotFound(err) {
		return err
	}
	err := asSweep()
	if client.NotFound(err) {
		setDetail(err, fmt.Sprintf("no batch has the id %q, nor does any sweep", id))
	}
	return err
}

// explainSweep takes the error of a command for batches only. If the id is a sweep's, it names the right command.
func explainSweep(ctx context.Context, api *client.Client, id string, asBatch error) error {
	if !client.NotFound(asBatch) {
		return asBatch
	}
	if _, err := api.Sweep(ctx, id, 0); err == nil {
		setDetail(asBatch, fmt.Sprintf("%s is a sweep, which has rows and no items; try: cairn sweep show %[1]s", id))
	}
	return asBatch
}

// setDetail replaces the message of a refusal by the service.
func setDetail(err error, detail string) {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		refusal.Detail = detail
	}
}

func describeBatch(b model.Batch) string {
	return fmt.Sprintf("batch %s %s: %s%s", b.ID, b.State, describeCounts(b.Counts), describeTime(b.SolveSeconds))
}

func describeSweep(s model.Sweep) string {
	text := fmt.Sprintf("sweep %s %s: %s%s", s.ID, s.State, describeRows(s), describeTime(s.SolveSeconds))
	if s.Error != nil {
		text += fmt.Sprintf("; %s: %s", s.Error.Code, s.Error.Message)
	}
	return text
}

func describeTime(solveSeconds float64) string {
	if solveSeconds < 1 {
		return ""
	}
	return "; workers spent " + seconds(solveSeconds) + " on it"
}
