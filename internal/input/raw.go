package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cairn/internal/game"
	"cairn/model"
)

// rawReader reads a file as the input of a solver of the operator's own: all its bytes as they are, or each line.
type rawReader struct {
	options Options
	content *bufio.Reader
	line    int // the number of the last line that was read
	inputs  int // returned so far
	ended   bool
}

// reset starts on another file.
func (r *rawReader) reset(content io.Reader, options Options) {
	r.options = options
	r.inputs = 0
	r.line = 0
	r.ended = false
	if r.options.Lines {
		// Lines are text, so a byte-order mark belongs to none of them.
		content = transform.NewReader(content, unicode.BOMOverride(transform.Nop))
	}
	if r.content == nil {
		r.content = bufio.NewReaderSize(nil, 64<<10)
	}
	r.content.Reset(content)
}

// next streams the next input into a canonical text. The error is io.EOF after the last one.
func (r *rawReader) next(text *Canonical) (Entry, error) {
	solver := r.options.Solver
	for !r.ended {
		r.line++
		text.reset()
		text.write([]byte(game.CustomHeader(solver.Name)))
		copyInput := r.copyAll
		if r.options.Lines {
			copyInput = r.copyLine
		}
		size, err := copyInput(text)
		if err != nil {
			return Entry{}, err
		}
		if size == 0 && (r.options.Lines || r.options.MayBeEmpty) {
			continue
		}
		input := model.CustomInput{Solver: solver.Name, Bytes: size}
		e := Entry{Line: r.line, Game: game.Custom{CustomInput: input, Memory: solver.MemoryBytes}}
		r.inputs++
		e.nameAfter(model.CleanText(r.options.Name), r.inputs)
		return e, nil
	}
	return Entry{}, io.EOF
}

// isOneLine reports whether a file that was read by lines had no line end.
func (r *rawReader) isOneLine() bool { return r.options.Lines && r.ended && r.line == 1 }

func (r *rawReader) copyAll(text *Canonical) (int64, error) {
	r.ended = true
	return r.content.WriteTo(textWriter{text})
}

// copyLine copies a line with one \n as its end, or nothing if the line is empty. A line may be of any length.
func (r *rawReader) copyLine(text *Canonical) (size int64, err error) {
	for goesOn := true; goesOn; {
		var piece []byte
		piece, err = r.content.ReadSlice('\n')
		goesOn = errors.Is(err, bufio.ErrBufferFull)
		r.ended = errors.Is(err, io.EOF)
		if err != nil && !goesOn && !r.ended {
			return 0, err
		}
		piece = bytes.TrimSuffix(piece, []byte("\n"))
		piece, endsInReturn := bytes.CutSuffix(piece, []byte("\r"))
		text.write(piece)
		size += int64(len(piece))
		if goesOn && endsInReturn {
			_ = r.content.UnreadByte() // Only what follows shows whether it ends the line. It was just read.
		}
	}
	if size == 0 {
		return 0, nil
	}
	text.write([]byte("\n"))
	return size + 1, nil
}

type textWriter struct{ text *Canonical }

func (w textWriter) Write(data []byte) (int, error) {
	w.text.write(data)
	return len(data), nil
}
