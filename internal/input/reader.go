package input

import (
	"io"
	"strconv"

	"cairn/internal/solver/stones"
)

// Reader reads the games of one file.
type Reader struct {
	lines
	options Options
	form    form
	board   boardReader
	json    jsonReader
	games   int // returned so far

	// A file of boards may start with their count, and a file of heaps may
	// look as if it did. promisedAt is the line of that number, or zero.
	promised   int64
	promisedAt int
}

type form int

const (
	unread form = iota
	boardText
	stoneText
	jsonText
	finished
)

var defaultMoves = DefaultMoves()

// NewReader returns a reader of a file's content.
func NewReader(content io.Reader, options Options) *Reader {
	r := &Reader{}
	r.Reset(content, options)
	return r
}

// Reset starts on another file, reusing the reader's buffers.
func (r *Reader) Reset(content io.Reader, options Options) {
	if options.Defaults.Moves == nil {
		options.Defaults = stones.Rule{Moves: defaultMoves, Misere: options.Defaults.Misere}
	}
	if options.MaxCells == 0 {
		options.MaxCells = DefaultMaxCells
	}
	options.Name = CleanText(options.Name)
	r.lines = lines{source: source{r: content, storage: r.storage, line: 1}, ahead: r.ahead[:0], spare: append(r.spare, r.ahead...)}
	r.options, r.form, r.games, r.promisedAt = options, unread, 0, 0
	r.board.lines, r.board.maxCells = &r.lines, options.MaxCells
	r.json = jsonReader{source: &r.source, grid: &r.board.grid, options: &r.options, frame: r.json.frame}
}

// Next reads the next game, giving its rows to sink if it is a board. A game
// that cannot be read comes back with Err set, and a file yields at least one.
// The error is io.EOF after the last game, or the failure of the content's reader.
func (r *Reader) Next(sink Sink) (Game, error) {
	if r.form == unread {
		r.form = r.findForm()
	}
	var g Game
	r.board.reset(sink)
	found := r.readGame(&g)
	if !found && r.form != finished {
		g.Err = r.closingFault()
		r.form = finished
		found = g.Err != nil
	}
	switch {
	case r.failure != nil:
		return Game{}, r.failure
	case !found:
		return Game{}, io.EOF
	}
	r.games++
	r.name(&g)
	if g.Kind == Expansion && g.Err == nil {
		g.Board, g.Castles = r.board.Header, r.board.castles
	}
	return g, nil
}

func (r *Reader) findForm() form {
	if r.holdsJSON(r.readPreamble()) {
		return jsonText
	}
	if r.holdsBoards() {
		return boardText
	}
	return stoneText
}

func (r *Reader) readGame(g *Game) bool {
	if r.form == jsonText {
		return r.json.read(g)
	}
	if r.form == finished || r.upcoming(0) == nil {
		return false
	}
	l := r.upcoming(0)
	g.Line = l.number
	if r.form == boardText {
		g.Kind, g.Err = Expansion, r.board.read()
		return true
	}
	g.Kind, g.Err = Stones, parseStones(l, r.options.Defaults, g)
	if r.games == 0 && g.Err == nil && onlyNumbers(l, 1) {
		r.promised, r.promisedAt = g.Heap, l.number
	}
	r.drop()
	return true
}

// closingFault returns what, at the end of the file, is wrong with it as a whole.
func (r *Reader) closingFault() *Error {
	switch games := int64(r.games); {
	case r.fatal != nil:
		return r.fatal
	case games == 0 && r.form == jsonText:
		return errorAt(1, 1, "the array is empty: it holds no game")
	case games == 0:
		return errorAt(1, 1, "the file is empty: it holds no game")
	case r.promisedAt == 0:
	case r.form == boardText && r.promised != games:
		return errorAt(r.promisedAt, 1, "the count on the first line is %s, but the file holds %s", grouped(r.promised), several(r.games, "board"))
	case r.form == stoneText && r.promised == games-1 && games > 1:
		r.warn("count_as_heap", r.promisedAt, "the first number equals the number of heaps after it; stone files have no count, so it was solved as a heap")
	}
	return nil
}

// name names a game after its file, unless it has a name of its own.
func (r *Reader) name(g *Game) {
	if g.Name != "" || r.options.Name == "" {
		return
	}
	g.Name = r.options.Name
	if len(g.Name) > MaxNameBytes {
		g.Name = CleanText(g.Name[:MaxNameBytes-len("\uFFFD")])
		g.Err = errorAt(max(g.Line, 1), 1, "the file's name is over the limit of %s bytes", grouped(MaxNameBytes))
	}
	if r.games > 1 {
		g.Name += "#" + strconv.Itoa(r.games)
	}
}

func (r *Reader) warn(code string, line int, message string) {
	if r.options.Warn != nil {
		r.options.Warn(Warning{Code: code, Message: message, Line: line})
	}
}
