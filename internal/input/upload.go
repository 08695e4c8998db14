package input

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"

	"cairn/internal/game"
	"cairn/model"
)

// File is one stream of games in a submission.
type File struct {
	Name    string // empty for a bare request body
	Number  int    // its index among the files of a multipart upload, or game.NoFile
	Field   string // set to the field's name if this is a form field and not a file
	Content io.Reader

	// IfOneLine is set if a client may have stripped the content's line ends. If the content then
	// has none, this is added to each fault, and a bare number of several digits is refused.
	IfOneLine string
}

// Upload is the files of a submission, as a [game.Source].
type Upload struct {
	// Files yields them in order. Each is read before the next is asked for.
	Files   iter.Seq2[File, error]
	Options Options // Name and Warn are ignored, and set for each file

	warnings []model.Warning
}

var errNoInput = &model.Error{
	Code:    model.InvalidInput,
	Message: "the request is empty: it holds no game",
	Line:    1,
	Column:  1,
}

var errJoinedHeaps = &model.Error{
	Code:   model.InvalidInput,
	Line:   1,
	Column: 1,
	Message: "the body is a bare number with no line end, so it may be one heap, or several that curl -d has joined: " +
		"send a file with curl --data-binary @FILE, and one heap with a line end or with -H 'Content-Type: text/plain'",
}

// isOneLine reports whether no line end has been read, and none comes soon.
func (r *Reader) isOneLine() bool {
	return r.line == 1 && !bytes.ContainsAny(r.head(surveyBytes), "\r\n")
}

// mayBeJoinedHeaps reports whether the first line is a bare number of several digits.
func (r *Reader) mayBeJoinedHeaps() bool {
	first := r.opening.shapes[0]
	return first.isLone() && first.firstDigits > 1
}

// Each implements [game.Source].
func (u *Upload) Each(ctx context.Context, spill func([]byte) error, take func(game.Entry) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var reader Reader
	var raw rawReader
	canonical := Canonical{Spill: func(piece []byte) {
		if err := spill(piece); err != nil {
			stop(err)
		}
	}}
	empty := true
	for file, err := range u.Files {
		if err != nil {
			return err
		}
		if file.Field != "" {
			message := "the form's field " + excerpt(file.Field) +
				" is no file, and was read as games; options go in the query"
			u.warnOf(file, Warning{Code: "field_as_game", Line: 1, Message: message})
		}
		options := u.Options
		options.Name = file.Name
		options.MayBeEmpty = u.Options.MayBeEmpty && file.Number == game.NoFile
		options.Warn = func(w Warning) { u.warnOf(file, w) }
		next := func() (Entry, error) { return reader.Next(&canonical) }
		if options.Solver != nil {
			raw.reset(fileReader{ctx, file}, options)
			next = func() (Entry, error) { return raw.next(&canonical) }
		} else {
			reader.Reset(fileReader{ctx, file}, options)
		}
		for {
			e, err := next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
			if file.IfOneLine != "" && raw.isOneLine() {
				u.warnOf(file, Warning{Code: "one_line", Line: 1, Message: "there is only one input" + file.IfOneLine})
			}
			if file.IfOneLine != "" && options.Solver == nil && reader.isOneLine() {
				if reader.mayBeJoinedHeaps() {
					return errJoinedHeaps
				}
				if e.Err != nil {
					e.Err.Message += file.IfOneLine
				}
			}
			entry := e.inFile(file, &canonical)
			entry.MustBeKnown = entry.ByHash && options.HashesMustBeKnown
			err = context.Cause(ctx)
			if err == nil {
				err = take(entry)
			}
			if err != nil {
				return err
			}
			empty = false
		}
	}
	if empty && !u.Options.MayBeEmpty {
		return errNoInput
	}
	return nil
}

func (e Entry) inFile(file File, canonical *Canonical) game.Entry {
	entry := game.Entry{Name: e.Name, Named: e.Named, File: file.Number, Line: e.Line}
	if e.Err != nil {
		entry.Fault = e.Err.Invalid()
		entry.TooLarge = e.Err.TooLarge
		if e.Err.Hash != nil {
			entry.ByHash = true
			entry.Text.Hash = *e.Err.Hash
		}
	} else {
		entry.Game = e.Game
		entry.Text = canonical.Finish(e.Game)
	}
	return entry
}

// Warnings implements [game.Source].
func (u *Upload) Warnings() []model.Warning { return u.warnings }

// Warn adds a warning, unless the upload has as many as a batch keeps.
func (u *Upload) Warn(w model.Warning) {
	if len(u.warnings) < model.MaxWarnings {
		u.warnings = append(u.warnings, w)
	}
}

func (u *Upload) warnOf(file File, w Warning) {
	name := model.CleanText(file.Name[:min(len(file.Name), MaxNameBytes)])
	u.Warn(model.Warning{Code: w.Code, Message: w.Message, Name: model.Optional(name), Line: w.Line})
}

// fileReader reads a file until its context ends. It adds the file's name to the error of a broken upload.
type fileReader struct {
	ctx  context.Context
	file File
}

func (r fileReader) Read(p []byte) (int, error) {
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	n, err := r.file.Content.Read(p)
	if model.CodeOf(err) == model.BrokenUpload && r.file.Name != "" {
		err = model.Errorf(model.BrokenUpload, "%.200s: %v", model.CleanText(r.file.Name), err)
	}
	return n, err
}
