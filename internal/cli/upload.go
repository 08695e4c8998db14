package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"cairn/client"
	"cairn/internal/input"
	"cairn/internal/jobs"
	"cairn/internal/testset"
	"cairn/model"
)

// upload sends files as a new batch, or into the one that is to be resumed, and prints the batch's warnings.
func (c *submitCommand) upload(ctx context.Context, api *client.Client, files []*testset.File) (model.Batch, error) {
	reading := c.options()
	if c.Solver != "" {
		reading.Solver = &model.Solver{Name: string(c.Solver)}
		reading.Lines = c.Lines
	}
	options := c.batchOptions()
	options.Fingerprint = func(first int) (string, error) { return fingerprint(ctx, files[:first], reading) }
	meter, outgoing := newUploadMeter(files)
	// The service reads a hash only in Cairn's own JSON, which neither a judge's layout nor a solver's input is.
	if options.Problem == "" && options.Solver == "" {
		stop := exitOnInterrupt(ctx)
		for i, file := range files {
			outgoing[i].Game = soleGame(file, reading)
		}
		stop()
	}

	var batch model.Batch
	var err error
	if c.Resume == "" {
		batch, err = api.Submit(ctx, options, outgoing...)
	} else {
		batch, err = api.Resume(ctx, c.Resume, options, outgoing...)
	}
	meter.end()
	if err != nil {
		return batch, c.advise(batch, err)
	}
	for _, w := range batch.Warnings {
		warn((&testset.File{Name: model.Text(w.Name)}).Label(), w.Line, w.Message)
	}
	return batch, nil
}

// advise takes the error of an upload, and says what to do next.
func (c *submitCommand) advise(batch model.Batch, err error) error {
	if unfinished, ok := errors.AsType[*client.UploadError](err); ok {
		const advice = "the upload is not complete"
		command := resumeCommand(os.Args, unfinished.BatchID)
		if slices.Contains(c.Paths, testset.Stdin) {
			say("%s, and needs the same standard input again. Resume with: %s", advice, command)
		} else {
			say("%s. Resume with: %s", advice, command)
		}
	}
	switch {
	case c.Resume != "" && client.NotFound(err):
		return fmt.Errorf("%w\nTry: the same command without --resume", err)
	case batch.UploadComplete:
		return fmt.Errorf("%w\nTry: cairn watch %s", err, batch.ID)
	}
	return err
}

// fingerprint reads some files as the service does, and returns the fingerprint of their items.
func fingerprint(ctx context.Context, files []*testset.File, options input.Options) (string, error) {
	contents := func(yield func(input.File, error) bool) {
		for number, file := range files {
			more := false
			err := file.Read(func(content io.Reader, _ bool) error {
				more = yield(input.File{Name: file.Name, Number: number, Content: content}, nil)
				return nil
			})
			if err != nil {
				yield(input.File{}, err)
			}
			if !more {
				return
			}
		}
	}
	return jobs.Fingerprint(ctx, &input.Upload{Files: contents, Options: options})
}
