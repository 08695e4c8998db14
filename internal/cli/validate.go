package cli

import (
	"context"
	"errors"
	"io"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/testset"
)

type validateCommand struct {
	Paths []string `arg:"" optional:"" default:"-" sep:"none" help:"Files, folders, .zip, .tar, .gz or .zst; - or nothing for standard input."`
	ProblemFlag
	PickFlags
}

func (c *validateCommand) Run(ctx context.Context) error {
	defer exitOnInterrupt(ctx)()
	set, err := c.pick(c.Paths, testset.Options{})
	if err != nil {
		return err
	}
	defer set.Close()
	valid := 0
	for _, file := range set.Files {
		err := file.Read(func(content io.Reader, _ bool) error { return c.Problem.named.Validate(content) })
		if err != nil {
			say("%s:%v", file.Label(), faultOfFile(err))
		} else {
			valid++
		}
	}
	say("%d of %s valid for %s", valid, game.Counted(len(set.Files), "input"), c.Problem.named.ID)
	if valid < len(set.Files) {
		return errReported
	}
	return nil
}

// faultOfFile gives any error in reading a file the form of a fault in it.
func faultOfFile(err error) *input.Error {
	if fault, ok := errors.AsType[*input.Error](err); ok {
		return fault
	}
	return &input.Error{Line: 1, Column: 1, Message: cannotRead(err).Error()}
}
