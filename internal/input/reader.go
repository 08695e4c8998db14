package input

import (
	"io"
	"strconv"

	"cairn/internal/game"
	"cairn/model"
)

// Reader reads the games of one file.
type Reader struct {
	lines
	options Options
	form    form
	board   boardReader
	json    jsonReader
	games   int  // returned so far
	faulty  bool // one of them was broken

	first      firstNumber
	titleFault *Error // set if the first line may not be a title; it is returned as the next entry

	// These read a file in a judge's layout.
	scanner  *Scanner
	nextGame NextGame
}

// form is the way in which a file is written.
type form int

const (
	unread form = iota
	boardText
	lineText
	jsonText
	judgeText
	finished
)

// NewReader returns a reader of a file's content.
func NewReader(content io.Reader, options Options) *Reader {
	r := &Reader{}
	r.Reset(content, options)
	return r
}

// Reset starts on another file, reusing the reader's buffers.
func (r *Reader) Reset(content io.Reader, options Options) {
	if options.MaxCells == 0 {
		options.MaxCells = DefaultMaxCells
	}
	options.Name = model.CleanText(options.Name)
	r.lines = lines{
		source: source{r: content, storage: r.storage, line: 1},
		ahead:  r.ahead[:0],
		spare:  append(r.spare, r.ahead...),
	}
	r.options = options
	r.form = unread
	r.games = 0
	r.faulty = false
	r.first = firstNumber{}
	r.titleFault = nil
	r.board.lines = &r.lines
	r.board.maxCells = options.MaxCells
	r.board.castlesOptional = options.CastlesOptional
	r.json.source = &r.source
	r.json.grid = &r.board.grid
	r.json.options = &r.options
	r.json.list = nil
}

// Next reads the next game, giving its rows to sink if it is a board. A game that cannot be read
// comes back with Err set. Even an empty file yields one entry, unless the options allow it to be empty.
// The error is io.EOF after the last game, or the failure of the content's reader.
func (r *Reader) Next(sink Sink) (Entry, error) {
	if r.form == unread {
		r.form = r.findForm()
	}
	var g Entry
	r.board.reset(sink)
	found := r.readGame(&g)
	if !found && r.form != finished {
		g.Err = r.closingFault()
		r.form = finished
		found = g.Err != nil
	}
	if g.Err != nil && !r.faulty {
		r.faulty = true
		g.Err = r.explainFirstFault(g.Err)
	}
	switch {
	case r.failure != nil:
		return Entry{}, r.failure
	case !found:
		return Entry{}, io.EOF
	}
	r.games++
	g.nameAfter(r.options.Name, r.games)
	return g, nil
}

// readGame reads the next entry, and reports whether there was one.
func (r *Reader) readGame(g *Entry) bool {
	switch {
	case r.titleFault != nil:
		g.Line = r.titleFault.Line
		g.Err = r.titleFault
		r.titleFault = nil
		r.faulty = true // No layout of the later lines explains this fault.
		return true
	case r.form == jsonText:
		return r.json.read(g)
	case r.form == judgeText:
		return r.readInLayout(g)
	case r.form == finished || r.upcoming(0) == nil:
		return false
	case r.form == lineText:
		return r.readLine(g)
	}
	g.Line = r.upcoming(0).number
	g.Err = r.board.read()
	if g.Err == nil {
		g.Game = r.board.game()
	}
	r.first.entries++
	return true
}

// readLine reads the next entry of a text that has a game on each line.
func (r *Reader) readLine(g *Entry) bool {
	l := r.upcoming(0)
	g.Line = l.number
	isFirst := l.number == r.opening.firstLine
	startsWithNumber := isFirst && onlyNumbers(l, 1)
	if startsWithNumber {
		r.noteFirstNumber(l)
	} else {
		r.first.follow(l)
	}
	switch {
	case !isFirst || !r.options.saysCounted():
		g.Game, g.Err = r.parseUnambiguous(l)
	case startsWithNumber:
		r.drop()
		return r.readGame(g)
	default:
		g.Err = l.errorAt(l.start(), "expected the count of games, alone on the first line (--counted)")
	}
	r.drop()
	return true
}

// parseUnambiguous reads a game of one line, unless its commas allow another reading.
func (r *Reader) parseUnambiguous(l *line) (game.Game, *Error) {
	g, err := r.parseLine(l)
	switch g.(type) {
	case game.Stones, game.Range:
		err = checkCommas(l)
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}

// parseLine reads a game of one line.
func (r *Reader) parseLine(l *line) (game.Game, *Error) {
	return parseStones(l, game.DefaultRule(r.options.Defaults))
}

// closingFault returns what, at the end of the file, is wrong with it as a whole.
func (r *Reader) closingFault() *Error {
	switch {
	case r.fatal != nil:
		return r.fatal
	case r.first.line > 0:
		return r.countFault()
	case r.games > 0 || r.options.MayBeEmpty:
		return nil
	case r.form == jsonText:
		return errorAt(1, 1, "the array is empty: it holds no game")
	}
	return errorAt(1, 1, "the file is empty: it holds no game")
}

// nameAfter names a game after its file and its place there, from 1, unless it has a name of its own.
func (e *Entry) nameAfter(file string, place int) {
	e.Named = e.Name != ""
	if e.Named || file == "" {
		return
	}
	e.Name = file
	if len(e.Name) > MaxNameBytes {
		e.Name = model.CleanText(e.Name[:MaxNameBytes-len("\uFFFD")])
		e.Err = errorAt(max(e.Line, 1), 1, "the file's name is over the limit of %s bytes", grouped(MaxNameBytes))
	}
	if place > 1 {
		e.Name += "#" + strconv.Itoa(place)
	}
}

func (r *Reader) warn(code string, line int, message string) {
	if r.options.Warn != nil {
		r.options.Warn(Warning{Code: code, Message: message, Line: line})
	}
}
