package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"cairn/client"
	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/picture"
	"cairn/internal/program"
	"cairn/internal/testset"
	"cairn/model"
)

// fileShow shows the games of files. It shows the service's job where there is one, and solves the others here.
type fileShow struct {
	*localSolver
	flags  ShowFlags
	stored *storedJobs

	last   model.Job // the one that was shown last
	shown  int
	faulty bool
}

func newFileShow(flags ShowFlags, limits LimitFlags, api *client.Client) *fileShow {
	s := &fileShow{localSolver: newLocalSolver(limits), flags: flags, stored: newStoredJobs(api)}
	s.keepHashes()
	if flags.Format == "text" || flags.PNG != "" {
		s.keepPictures()
	}
	return s
}

// showGames shows each game of a text. The label stands for the text in messages.
func (s *fileShow) showGames(ctx context.Context, label string, text io.Reader, options input.Options) error {
	options.Warn = func(w input.Warning) { warn(label, w.Line, w.Message) }
	reader := input.NewReader(text, options)
	for {
		e, err := reader.Next(s.sink())
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("cannot read %s: %w", label, err)
		case e.Err != nil:
			say("%s:%v", label, e.Err)
			s.faulty = true
		default:
			if err := s.showGame(ctx, e); err != nil {
				return err
			}
		}
	}
}

// showGame shows the game that was just read.
func (s *fileShow) showGame(ctx context.Context, e input.Entry) error {
	if s.flags.PNG != "" && s.shown > 0 {
		return program.Exitf(program.Usage, "--png draws one board, and the input holds several games")
	}
	job := s.describe(e)
	if err := s.flags.checkRound(job); err != nil {
		return err
	}
	if stored, found := s.stored.find(ctx, job.Hash); found {
		job = stored
	} else {
		s.settle(&job, s.solve(ctx, e.Game)[0])
	}
	if job.State == model.Failed {
		s.faulty = true
	}
	if s.flags.printsBoard(job) {
		if _, err := s.picture.Play(ctx, s.flags.lastRound()); err != nil {
			return err
		}
	}
	if s.flags.Format == "text" && s.shown > 0 {
		fmt.Println()
	}
	if s.flags.Format == "text" && e.Name != "" {
		fmt.Print(factLine("name", printable(e.Name)))
	}
	s.last = job
	s.shown++
	return s.flags.print(job, s.picture)
}

// showFiles shows the games of some files, and draws the picture if one was asked for.
func (s *fileShow) showFiles(ctx context.Context, files []*testset.File, options input.Options) error {
	for _, file := range files {
		if len(files) > 1 {
			options.Name = file.Name
		}
		if err := file.Verify(); err != nil {
			return fmt.Errorf("cannot read %s: %w", file.Label(), err)
		}
		show := func(text io.Reader, _ bool) error { return s.showGames(ctx, file.Label(), text, options) }
		if err := file.Read(show); err != nil {
			return err
		}
	}
	if s.faulty {
		return errReported
	}
	if s.flags.PNG != "" {
		return s.draw(ctx)
	}
	return nil
}

// draw draws the only game that was shown.
func (s *fileShow) draw(ctx context.Context) error {
	if s.last.Game != game.BoardType.Name {
		return picture.ErrNoBoard
	}
	if !s.flags.printsBoard(s.last) { // A board that was printed has been played already.
		if _, err := s.picture.Play(ctx, s.flags.lastRound()); err != nil {
			return err
		}
	}
	return s.flags.PNG.draw(s.picture)
}
