package input

import (
	"bytes"
	"fmt"
	"io"
	"strconv"

	"cairn/internal/game"
	"cairn/internal/games"
	"cairn/internal/games/stonegame"
	"cairn/internal/model"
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

	warnedOfCommas bool
}

type form int

const (
	unread form = iota
	boardText
	lineText
	jsonText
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
	r.lines = lines{source: source{r: content, storage: r.storage, line: 1}, ahead: r.ahead[:0], spare: append(r.spare, r.ahead...)}
	r.options, r.form, r.games, r.promisedAt, r.warnedOfCommas = options, unread, 0, 0, false
	r.board.lines, r.board.maxCells, r.board.castlesOptional = &r.lines, options.MaxCells, options.CastlesOptional
	r.json.source, r.json.grid, r.json.options, r.json.list = &r.source, &r.board.grid, &r.options, nil
}

// Next reads the next game, giving its rows to sink if it is a board. A game
// that cannot be read comes back with Err set, and a file yields at least one.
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
	switch {
	case r.failure != nil:
		return Entry{}, r.failure
	case !found:
		return Entry{}, io.EOF
	}
	r.games++
	r.name(&g)
	return g, nil
}

func (r *Reader) readGame(g *Entry) bool {
	if r.form == jsonText {
		return r.json.read(g)
	}
	if r.form == finished || r.upcoming(0) == nil {
		return false
	}
	l := r.upcoming(0)
	g.Line = l.number
	if r.form == lineText && r.options.Counted && r.games == 0 && r.promisedAt == 0 {
		return r.readCount(l, g)
	}
	if r.form == boardText {
		if g.Err = r.board.read(); g.Err == nil {
			g.Game = r.board.game()
		}
		return true
	}
	g.Game, g.Err = r.parseLine(l)
	if r.games == 0 && r.promisedAt == 0 && g.Err == nil && onlyNumbers(l, 1) {
		r.notePromise(l)
	}
	r.warnOfCommas(l, g.Game)
	r.drop()
	return true
}

// readCount takes the first line of a counted stone file, and then reads as readGame does.
func (r *Reader) readCount(l *line, g *Entry) bool {
	if onlyNumbers(l, 1) {
		r.notePromise(l)
	} else {
		g.Err = l.errorAt(l.start(), "expected the count of games, alone on the first line (--counted)")
	}
	r.drop()
	return g.Err != nil || r.readGame(g)
}

func (r *Reader) notePromise(l *line) {
	r.promised, _ = leadingDigits(l.text[l.start():])
	r.promisedAt = l.number
}

// warnOfCommas warns, once in a file, of a heap that may have been meant as a list.
func (r *Reader) warnOfCommas(l *line, g game.Game) {
	if heap, isOne := g.(stonegame.Game); isOne && heap.Heap >= 1000 && !r.warnedOfCommas && bytes.IndexByte(l.text[:min(l.start()+4, len(l.text))], ',') > 0 {
		if match := heapOrList.FindSubmatch(l.text); match != nil {
			r.warnedOfCommas = true
			r.warn("commas_in_heap", l.number, fmt.Sprintf("%[1]s was read as one heap of %[2]d stones; for several heaps, write heaps=%[1]s", match[1], heap.Heap))
		}
	}
}

// parseLine reads a game of one line. A line that no type claims is taken for a stone game.
func (r *Reader) parseLine(l *line) (game.Game, *Error) {
	switch g, fault := r.offerLine(l.text); {
	case fault != nil:
		return nil, l.errorAt(max(fault.Column-1, 0), "%s", fault.Message)
	case g != nil:
		return g, nil
	}
	return parseStones(l, stonegame.DefaultRule(r.options.Defaults))
}

// offerLine returns what the first type that claims a line makes of it.
func (r *Reader) offerLine(text []byte) (game.Game, *model.Error) {
	for _, t := range games.All {
		if t.ParseLine != nil {
			if g, fault := t.ParseLine(string(text), r.options.Defaults); g != nil || fault != nil {
				return g, fault
			}
		}
	}
	return nil, nil
}

// closingFault returns what, at the end of the file, is wrong with it as a whole.
func (r *Reader) closingFault() *Error {
	switch games := int64(r.games); {
	case r.fatal != nil:
		return r.fatal
	case r.promisedAt > 0 && r.promised != games && (r.form == boardText || r.options.Counted):
		noun := map[form]string{boardText: "board", lineText: "game"}[r.form]
		return errorAt(r.promisedAt, 1, "the count on the first line is %s, but the file holds %s", grouped(r.promised), several(r.games, noun))
	case games == 0 && r.form == jsonText:
		return errorAt(1, 1, "the array is empty: it holds no game")
	case games == 0 && r.promisedAt > 0:
		return errorAt(r.promisedAt, 1, "the count on the first line is 0: the file holds no game")
	case games == 0:
		return errorAt(1, 1, "the file is empty: it holds no game")
	case r.promisedAt > 0 && r.form == lineText && r.promised == games-1 && games > 1:
		r.warn("count_as_heap", r.promisedAt, "the first number equals the number of heaps after it, and was solved as a heap; if it is their count, give --counted (over HTTP, ?counted=true)")
	}
	return nil
}

// name names a game after its file, unless it has a name of its own.
func (r *Reader) name(g *Entry) {
	if g.Named = g.Name != ""; g.Named || r.options.Name == "" {
		return
	}
	g.Name = r.options.Name
	if len(g.Name) > MaxNameBytes {
		g.Name = model.CleanText(g.Name[:MaxNameBytes-len("\uFFFD")])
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
