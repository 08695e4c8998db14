package sweep

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"cairn/internal/game"
	"cairn/internal/solver/placing"
)

// movingAICells gives each terrain of the Moving AI format its cell. Ground and swamp are open.
// Trees, water and what is out of bounds are walls.
var movingAICells = [256]byte{
	'.': placing.Open, 'G': placing.Open, 'S': placing.Open,
	'@': placing.Wall, 'O': placing.Wall, 'T': placing.Wall, 'W': placing.Wall,
}

// maxBlankLines bounds the lines that hold no row.
const maxBlankLines = 2 * game.MaxSide

// movingAI reads a map of the Moving AI benchmarks. Any line of its header may be missing.
type movingAI struct {
	Terrain
	line, rows int
	widthFrom  string // where the width came from, as a message says it
}

func readMovingAI(text io.Reader) (*Terrain, error) {
	m := &movingAI{widthFrom: "the header's width is"}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 2*game.MaxSide)
	lines.Split(scanAnyLines)
	for lines.Scan() {
		m.line++
		line := bytes.TrimRight(lines.Bytes(), " \t\x1a")
		row := bytes.TrimLeft(line, " \t")
		var err error
		switch word, value := m.headerLine(row); {
		case m.line-m.rows > maxBlankLines:
			err = faultAt(m.line, 1, "over the limit of %s that hold no row", game.Counted(maxBlankLines, "line"))
		case len(row) == 0, word == "type", word == "map":
		case word == "height":
			m.height, err = m.side(word, value)
		case word == "width":
			m.width, err = m.side(word, value)
		default:
			err = m.addRow(row, len(line)-len(row))
		}
		if cells := int64(m.width) * int64(m.height); err == nil && cells > MaxMapCells {
			err = tooManyCells(m.line, "", cells)
		}
		if err != nil {
			return nil, err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, faultAt(m.line+1, 1, "the row is over the limit of %s", game.Counted(game.MaxSide, "cell"))
	case err != nil:
		return nil, err
	case m.rows < m.height:
		const format = "too few rows: the header's height is %d, but the file ends after %d"
		return nil, faultAt(m.line+1, 1, format, m.height, m.rows)
	case m.rows == 0:
		return nil, faultAt(m.line+1, 1, "the map has a header, and no row")
	}
	m.height = m.rows
	return &m.Terrain, nil
}

// scanAnyLines is [bufio.ScanLines], for which a lone carriage return ends a line too.
func scanAnyLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// headerLine splits a line that may be part of the header.
func (m *movingAI) headerLine(line []byte) (word, value string) {
	if m.rows > 0 || len(line) == 0 || len(line) > 100 {
		return "", ""
	}
	word, value, _ = strings.Cut(strings.Join(strings.Fields(strings.ToLower(string(line))), " "), " ")
	return word, value
}

func (m *movingAI) side(word, value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 || n > game.MaxSide {
		return 0, faultAt(m.line, 1, "the %s must be a whole number from 1 to 1,000,000, not %q", word, value)
	}
	return n, nil
}

func (m *movingAI) addRow(row []byte, indent int) error {
	for i, c := range row {
		if movingAICells[c] == 0 {
			r, _ := utf8.DecodeRune(row[i:])
			const format = "unknown terrain %q (%[1]U) at %d,%d: " +
				"'.', 'G' and 'S' are open, and '@', 'O', 'T' and 'W' are walls"
			return faultAt(m.line, indent+i+1, format, r, i, m.rows)
		}
		m.cells = append(m.cells, movingAICells[c])
	}
	if m.width == 0 {
		m.width = len(row)
		m.widthFrom = "the first row has"
	}
	m.rows++
	switch {
	case len(row) != m.width:
		column := indent + min(len(row), m.width) + 1
		cells := game.Counted(len(row), "cell")
		return faultAt(m.line, column, "row %d has %s, but %s %d", m.rows, cells, m.widthFrom, m.width)
	case m.height > 0 && m.rows > m.height:
		return faultAt(m.line, indent+1, "too many rows: the header's height is %d, but another follows", m.height)
	case len(m.cells) > MaxMapCells:
		return tooManyCells(m.line, "at least ", int64(len(m.cells)))
	case max(m.width, m.rows) > game.MaxSide:
		return faultAt(m.line, 1, "a side of the map is over the limit of %s", game.Counted(game.MaxSide, "cell"))
	}
	return nil
}
