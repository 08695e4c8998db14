package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"time"

	"cairn/internal/games"
	"cairn/internal/input"
	"cairn/internal/model"
	"cairn/internal/solver/stones"
	"cairn/internal/store"
)

// File is one stream of games in a submission.
type File struct {
	Name    string // empty for a bare request body
	Number  int    // its place among the files of a multipart upload, or store.NoFile
	Content io.Reader
}

// Files yields the files of a submission in order. Each is read before the next is asked for.
type Files = iter.Seq2[File, error]

var errNoInput = &model.Error{Code: model.InvalidInput, Message: "the request is empty: it holds no game", Line: 1, Column: 1}

// entry is an item on its way into Postgres.
type entry struct {
	store.NewItem
	cost     time.Duration
	line     int
	tooLarge bool
}

// intake turns files into entries. The text of a large board goes to Postgres
// piece by piece as it is read, before its hash is known.
type intake struct {
	ctx      context.Context
	store    *store.Store // nil to store nothing
	options  input.Options
	reader   input.Reader
	file     File
	warnings []model.Warning

	canonical input.Canonical
	blob      int64 // of the game being read, or zero
	pieces    int
	packed    []byte
	err       error   // of storing a piece
	blobs     []int64 // all that were begun
}

func (s *Service) newIntake(ctx context.Context, defaults stones.Rule) *intake {
	in := &intake{ctx: ctx, store: s.store}
	in.options = input.Options{Defaults: defaults, MaxCells: s.limits.MaxCells, Warn: in.warn}
	in.canonical.Spill = in.spill
	return in
}

// each passes every entry of the files on, in order. No entry at all is an error.
func (in *intake) each(files Files, take func(entry) error) error {
	var outcome error = errNoInput
	for file, err := range files {
		if err != nil {
			return err
		}
		in.file, in.options.Name = file, file.Name
		for in.reader.Reset(in, in.options); ; outcome = nil {
			e, err := in.next()
			if errors.Is(err, io.EOF) {
				break
			} else if err == nil {
				err = take(e)
			}
			if err != nil {
				return err
			}
		}
	}
	return outcome
}

// Read reads the open file, until there is no point in going on.
func (in *intake) Read(p []byte) (int, error) {
	if in.err == nil {
		in.err = context.Cause(in.ctx)
	}
	if in.err != nil {
		return 0, in.err
	}
	n, err := in.file.Content.Read(p)
	if model.CodeOf(err) == model.BrokenUpload && in.file.Name != "" {
		err = model.Errorf(model.BrokenUpload, "%.200s: %v", input.CleanText(in.file.Name), err)
	}
	return n, err
}

func (in *intake) warn(w input.Warning) {
	if len(in.warnings) < model.MaxWarnings {
		name := input.CleanText(in.file.Name[:min(len(in.file.Name), input.MaxNameBytes)])
		in.warnings = append(in.warnings, model.Warning{Code: w.Code, Message: w.Message, Name: model.Optional(name), Line: w.Line})
	}
}

func (in *intake) spill(piece []byte) {
	if in.store == nil || in.err != nil {
		return
	}
	if in.blob == 0 {
		if in.blob, in.err = in.store.NewBlob(in.ctx); in.err != nil {
			return
		}
		in.blobs = append(in.blobs, in.blob)
	}
	in.packed = encoder().EncodeAll(piece, in.packed[:0])
	in.err = in.store.AddPiece(in.ctx, in.blob, in.pieces, in.packed)
	in.pieces++
}

// next returns the open file's next entry, or io.EOF.
func (in *intake) next() (entry, error) {
	in.blob, in.pieces = 0, 0
	g, err := in.reader.Next(&in.canonical)
	if err == nil {
		err = in.err
	}
	if err != nil {
		return entry{}, err
	}
	e := entry{NewItem: store.NewItem{Name: g.Name, File: in.file.Number}, line: g.Line}
	if g.Err == nil {
		err = in.describe(&e, g)
	} else {
		e.Error, e.tooLarge = games.Invalid(g.Err), g.Err.TooLarge
	}
	return e, err
}

// describe gives an entry the job of the valid game that was just read.
func (in *intake) describe(e *entry, g input.Game) error {
	text, cost := in.canonical.Finish(g), games.Cost(g)
	description, err := json.Marshal(games.Describe(g))
	e.Job = &store.NewJob{
		Hash: text.Hash, Game: g.Kind, Version: games.Version(g.Kind), Input: description,
		Text: store.Text{Bytes: text.Size, BlobID: in.blob, Tail: pack(text.Tail)},
	}
	e.Class, _ = classFor(cost.Memory) // if none will do, the worker says so
	e.cost = cost.Time
	return err
}

// close lets go of the blobs that no job took: those of duplicates and of invalid games.
func (in *intake) close() {
	if len(in.blobs) > 0 {
		// If this fails, they expire by themselves.
		_ = lastWord(in.ctx, func(ctx context.Context) error { return in.store.DiscardBlobs(ctx, in.blobs) })
	}
}
