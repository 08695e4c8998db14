package sweep

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"cairn/internal/game"
	"cairn/internal/solver/placing"
	"cairn/model"
)

// maxBlankLines bounds the lines that hold no row.
const maxBlankLines = 2 * game.MaxSide

const doubtfulSpaces = "every row %s with a space, which may be a cell or a margin: " +
	"remove the margin, or write those cells with another character"

// gridReader reads rows of characters. They may follow a Moving AI header, of which any line may be missing.
type gridReader struct {
	Terrain
	alphabet   *alphabet // nil while every cell has been '.'
	style      rowStyle
	hasHeader  bool
	titleAhead bool // the next line that is not empty is a title
	line, rows int
	widthFrom  string // where the width came from, as a message says it
	firstFault string // what is wrong with the first row's line, if anything

	rowsStartingWithSpace int
	rowsEndingWithSpace   int
	lastRowLine           int
	lineSpacing           int // from the first row to the second
}

func readGrid(text io.Reader, start sample, hasTitle bool, walls string) (*Terrain, error) {
	g := &gridReader{
		alphabet:   start.alphabet(walls),
		style:      start.style(walls),
		hasHeader:  start.hasMovingAIHeader(),
		titleAhead: hasTitle,
		widthFrom:  "the header's width is",
		firstFault: start.checkFirstLine(walls),
	}
	if err := g.readLines(text); err != nil {
		return nil, err
	}
	switch {
	case g.rows < g.height:
		const format = "too few rows: the header's height is %d, but the file ends after %d"
		return nil, faultAt(g.line+1, 1, format, g.height, g.rows)
	case g.rows == 0 && g.hasHeader:
		return nil, faultAt(g.line+1, 1, "the map has a header, and no row")
	case g.rows == 0:
		return nil, faultAt(1, 1, "the file is empty: it holds no map")
	case g.rowsStartingWithSpace == g.rows:
		return nil, faultAt(g.lastRowLine, 1, doubtfulSpaces, "starts")
	case g.rowsEndingWithSpace == g.rows:
		return nil, faultAt(g.lastRowLine, g.width, doubtfulSpaces, "ends")
	}
	g.height = g.rows
	if lastPlayer := int(slices.Max(g.cells)) - '0'; lastPlayer > 2 {
		g.speeds = slices.Repeat([]int64{1}, lastPlayer)
	}
	if walls != "" && bytes.IndexByte(g.cells, placing.Wall) < 0 {
		g.warn("no_walls", 0, fmt.Sprintf("the map has none of the walls %.40q, so every cell is open", walls))
	}
	return &g.Terrain, nil
}

func (g *gridReader) warn(code string, line int, message string) {
	g.warnings = append(g.warnings, model.Warning{Code: code, Message: message, Line: line})
}

func (g *gridReader) readLines(text io.Reader) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, (utf8.UTFMax+1)*game.MaxSide)
	lines.Split(scanAnyLines)
	for lines.Scan() {
		g.line++
		if err := g.readLine(strings.TrimRight(lines.Text(), string(endOfFileMark))); err != nil {
			return cmp.Or(lines.Err(), err) // A line that a failed read has cut short is not at fault.
		}
		if cells := int64(g.width) * int64(g.height); cells > MaxMapCells {
			return tooManyCells(g.line, "", cells)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return faultAt(g.line+1, 1, "the row is over the limit of %s", game.Counted(game.MaxSide, "cell"))
	}
	return lines.Err()
}

// scanAnyLines is [bufio.ScanLines], for which a lone carriage return ends a line too.
func scanAnyLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func (g *gridReader) readLine(line string) (err error) {
	row, indent := g.rowIn(line)
	switch word, value := g.headerLine(row); {
	case g.line-g.rows > maxBlankLines:
		return faultAt(g.line, 1, "over the limit of %s that hold no row", game.Counted(maxBlankLines, "line"))
	case g.titleAhead && line != "":
		g.titleAhead = false
		g.warn("title_skipped", g.line, fmt.Sprintf("skipped the title %.40q", line))
		return nil
	case row == "", word == "type", word == "map":
		return nil
	case word == "height":
		g.height, err = g.side(word, value)
		return err
	case word == "width":
		g.width, err = g.side(word, value)
		return err
	case g.firstFault != "":
		return faultAt(g.line, 1, "%s", g.firstFault)
	}
	return g.addRow(row, indent)
}

// rowIn returns the part of a line that holds cells, and how many characters come before it.
func (g *gridReader) rowIn(line string) (row string, indent int) {
	if g.style == verbatim {
		return g.withoutStraySpaces(line), 0
	}
	around := margin
	if g.style == separated {
		around = separators
	}
	line = strings.TrimRight(line, around)
	row = strings.TrimLeft(line, around)
	return row, len(line) - len(row)
}

// withoutStraySpaces drops the spaces that follow a whole row, and those of a line that is too short or long for one.
func (g *gridReader) withoutStraySpaces(line string) string {
	row := strings.TrimRight(line, margin)
	isBlank := row == "" && g.width > 0 && len(line) != g.width
	if isBlank || row != "" && utf8.RuneCountInString(row) == g.width {
		return row
	}
	return line
}

// headerLine splits a line that may be part of the header.
func (g *gridReader) headerLine(line string) (word, value string) {
	if !g.hasHeader || g.rows > 0 || len(line) > 100 {
		return "", ""
	}
	word, value, _ = strings.Cut(strings.Join(strings.Fields(strings.ToLower(line)), " "), " ")
	return word, value
}

func (g *gridReader) side(word, value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 || n > game.MaxSide {
		return 0, faultAt(g.line, 1, "the %s must be a whole number from 1 to 1,000,000, not %q", word, value)
	}
	return n, nil
}

// clump matches several characters with no separator between them.
var clump = regexp.MustCompile(`[^\s,;"][^\s,;"\p{Mn}]+`)

func (g *gridReader) addRow(row string, indent int) error {
	if g.style == separated {
		if at := clump.FindStringIndex(row); at != nil {
			const format = "%.20q is no cell: a grid has one character between its separators, and no title"
			return faultAt(g.line, indent+utf8.RuneCountInString(row[:at[0]])+1, format, row[at[0]:at[1]])
		}
	}
	length, err := g.addCells(row, indent)
	if err != nil {
		return err
	}
	if g.width == 0 {
		g.width = length
		g.widthFrom = "the first row has"
	}
	g.rows++
	if strings.HasPrefix(row, " ") {
		g.rowsStartingWithSpace++
	}
	if strings.HasSuffix(row, " ") {
		g.rowsEndingWithSpace++
	}
	switch {
	case length != g.width:
		return g.unevenRow(length, indent)
	case g.height > 0 && g.rows > g.height:
		return faultAt(g.line, indent+1, "too many rows: the header's height is %d, but another follows", g.height)
	case len(g.cells) > MaxMapCells:
		return tooManyCells(g.line, "at least ", int64(len(g.cells)))
	case max(g.width, g.rows) > game.MaxSide:
		return sideTooLong(g.line)
	}
	return g.checkSpacing()
}

// unevenRow refuses a row of the wrong length. A short one is not filled up with spaces, because a row that an editor
// has stripped looks just like one that has lost a cell, or like the end of a file that was cut short.
func (g *gridReader) unevenRow(length, indent int) error {
	message := fmt.Sprintf("row %d has %s, but %s %d", g.rows, game.Counted(length, "cell"), g.widthFrom, g.width)
	if g.style == verbatim {
		message += "; spaces count as cells, so if an editor has stripped those at the end of a row, put them back"
	}
	return faultAt(g.line, indent+min(length, g.width)+1, "%s", message)
}

// addCells returns how many cells the row has.
func (g *gridReader) addCells(row string, column int) (length int, err error) {
	if g.alphabet == nil {
		g.alphabet = sample{row}.alphabet("")
	}
	known := cmp.Or(g.alphabet, boardAlphabet)
	for _, r := range row {
		column++
		// A variation selector is part of the emoji before it.
		if g.style == separated && strings.ContainsRune(separators, r) || unicode.Is(unicode.Variation_Selector, r) {
			continue
		}
		cell := known.cellOf(r)
		if cell == 0 {
			const format = "unknown terrain %q (%[1]U) at %d,%d: %s"
			return 0, faultAt(g.line, column, format, r, length, g.rows, known.advice)
		}
		g.cells = append(g.cells, cell)
		length++
	}
	return length, nil
}

// checkSpacing refuses blank lines between only some rows, since no header says whether a second map starts there.
// A Moving AI file is known to hold one map.
func (g *gridReader) checkSpacing() error {
	spacing := g.line - g.lastRowLine
	g.lastRowLine = g.line
	if g.rows == 2 {
		g.lineSpacing = spacing
	}
	mayBeMovingAI := g.hasHeader || g.alphabet == nil || g.alphabet == movingAIAlphabet
	if g.rows <= 2 || spacing == g.lineSpacing || mayBeMovingAI {
		return nil
	}
	return faultAt(g.line, 1, "there are blank lines between only some rows: remove them; a sweep takes one map")
}
