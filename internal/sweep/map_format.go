package sweep

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/internal/game"
)

// This file tells from the start of a text which kind of map it is, and how its rows are written.

// sampleBytes is how much of a text is looked at.
const sampleBytes = 64 << 10

var (
	// tiledMap matches the XML, JSON and Lua of the editor Tiled. Its JSON has the cells before most other keys.
	tiledMap = regexp.MustCompile(`<map\s[^>]*\borientation=|\b(tiledversion|tilewidth|compressionlevel)"?\s*[:=]|` +
		`"layers"\s*:\s*\[\s*\{\s*"(data|chunks|compression)"`)
	antsMap = regexp.MustCompile(`(^|[\r\n])\s*(rows|cols)[ \t]+\d+\s(?s:.*)[\r\n]\s*m \S`)
)

// refuseOtherFormats names a format that people keep maps in, and that Cairn does not read.
func refuseOtherFormats(head []byte) error {
	picture, isPicture := strings.CutPrefix(http.DetectContentType(head), "image/")
	switch {
	case isPicture && bytes.IndexByte(head, 0) >= 0:
		const format = "this is a %s picture, and Cairn reads only PNG: save it as one, with a pixel for each cell"
		return faultAt(1, 1, format, strings.ToUpper(picture))
	case tiledMap.Match(head):
		return faultAt(1, 1, "this is a Tiled map, which does not say which of its tiles are walls: "+
			"save the walls as a grid of text, or as a PNG with a pixel for each cell")
	case antsMap.Match(head):
		return faultAt(1, 1, "this is an Ants map, of the AI Challenge: its edges wrap around, and Cairn's do not")
	}
	return nil
}

// sample is the first lines of a text, without the empty ones.
type sample []string

func sampleOf(head []byte) sample {
	if end := bytes.LastIndexAny(head, "\r\n"); len(head) == sampleBytes && end > 0 {
		head = head[:end] // The last line is cut short.
	}
	return strings.FieldsFunc(string(head), func(r rune) bool { return r == '\r' || r == '\n' || r == endOfFileMark })
}

// trimmed returns the lines without the spaces around them, and without those that have only separators.
func (s sample) trimmed() (rows sample) {
	for _, line := range s {
		if strings.Trim(line, separators) != "" {
			rows = append(rows, strings.Trim(line, margin))
		}
	}
	return rows
}

func (s sample) containsAny(chars string) bool {
	return slices.ContainsFunc(s, func(line string) bool { return strings.ContainsAny(line, chars) })
}

// isEven reports whether all lines are equally long.
func (s sample) isEven() bool {
	return !slices.ContainsFunc(s, func(line string) bool {
		return utf8.RuneCountInString(line) != utf8.RuneCountInString(s[0])
	})
}

const number = `-?\d+(\.\d+)?([eE][-+]?\d+)?`

var (
	movingAIHeader = regexp.MustCompile(`(?i)^(map|(type|height|width)[ \t]+\S+)$`)
	boardHeaderRow = regexp.MustCompile(`^[\pZ\p{Cf},;"]*\pN+([\s\pZ\p{Cf},;"]+\pN+){2}`)
	gameStart      = regexp.MustCompile(`(?i)^(heaps|\d+([\s,;]|$))`)
	jsonStart      = regexp.MustCompile(`^(\{|\[\s*([\[{"\d]|$))`)
	numbersRow     = regexp.MustCompile(`^` + number + `([\s,;]+` + number + `)+[\s,;]*$`)
	cellsRow       = regexp.MustCompile(`^[\d\s,;"]*[.#@][.#@GSEOTW\d\s,;"]*$`)
	threeDigits    = regexp.MustCompile(`^(\D*\d){3}\D*$`)
	// separatedRow matches single characters with separators between them, or a spreadsheet's empty row.
	separatedRow = regexp.MustCompile(`^[ \t]*"?[^\s,;"]"?(([ \t]|[,;] ?)"?[^\s,;"]"?)+[\s,;]*$|^[,;]+$`)
)

func (s sample) hasMovingAIHeader() bool {
	rows := s.trimmed()
	return len(rows) > 0 && movingAIHeader.MatchString(rows[0])
}

// isSeparated reports whether separators stand between the cells, as in 0,1,1 or in 0 1 1. Spaces are often cells
// themselves, so every line must agree on those. For the others most lines do, and the rest are then at fault.
func (s sample) isSeparated() bool {
	matching := 0
	for _, line := range s {
		if separatedRow.MatchString(line) {
			matching++
		}
	}
	return matching == len(s) || 2*matching >= len(s) && s.containsAny(",;\t")
}

// isBoard reports whether the text is JSON, or has a board's header. A title and a count may come before that.
func (s sample) isBoard(walls string) bool {
	if s.startsWithCastles() {
		return false
	}
	rows := s.trimmed()
	for _, row := range rows[:min(len(rows), 3)] {
		switch {
		case jsonStart.MatchString(row):
			return true
		case boardHeaderRow.MatchString(row):
			// The first row of a grid of digits may look like a header too.
			return slices.ContainsFunc(rows, cellsRow.MatchString) || walls == "" && !s.isDigitTable()
		case cellsRow.MatchString(row):
			return false
		}
	}
	return false
}

func (s sample) isDigitTable() bool { return s.isSeparated() && s.trimmed().isEven() }

// startsWithCastles reports whether the numbers that start a table are castles, as in "1 2 3 . .". They are if other
// cells follow before a board would have given its speeds.
func (s sample) startsWithCastles() bool {
	rows := s.trimmed()
	if len(rows) < 2 || !s.isDigitTable() {
		return false
	}
	return cellsRow.MatchString(rows[0]) || threeDigits.MatchString(rows[0]) && cellsRow.MatchString(rows[1])
}

// looksLikeGrid reports whether a text that is no board is meant as rows of cells, in any alphabet.
func (s sample) looksLikeGrid() bool {
	rows := s.trimmed()
	rows = rows[:min(len(rows), 2)]
	switch {
	case s.hasMovingAIHeader(), slices.ContainsFunc(rows, cellsRow.MatchString):
		return true
	case len(rows) == 0, s.containsAny("\x00"):
		return false
	case !slices.ContainsFunc(rows, gameStart.MatchString):
		return true
	case len(rows) == 1:
		return false
	case numbersRow.MatchString(rows[0]):
		return s.isDigitTable()
	}
	// Lines of one digit, and lines with a rule, are more likely to be stone games.
	return rows.isEven() && len(rows[0]) > 1 && !strings.Contains(rows[0], "moves")
}

// rowStyle is how a line holds its cells.
type rowStyle int

const (
	withMargins rowStyle = iota // Spaces around the row are no cells.
	separated                   // No space, comma, semicolon or quote is a cell.
	verbatim                    // Every character is a cell, even a space.
)

const (
	margin        = " \t"
	separators    = " \t,;\""
	endOfFileMark = '\x1a'
)

func (s sample) style(walls string) rowStyle {
	rows := s.trimmed()
	isOpen := func(r rune) bool { return !strings.ContainsRune(walls, r) }
	hasOpenCell := slices.ContainsFunc(rows, func(row string) bool { return strings.ContainsFunc(row, isOpen) })
	switch {
	case strings.ContainsAny(walls, separators):
		return verbatim
	case s.isSeparated():
		return separated
	case walls == "", s.hasMovingAIHeader(), rows.isEven() && hasOpenCell && !rows.containsAny(" "):
		return withMargins
	}
	return verbatim
}

// checkFirstLine explains a first line that is no row, which would otherwise be blamed on the second.
func (s sample) checkFirstLine(walls string) string {
	rows := s.trimmed()
	switch {
	case len(rows) == 0, s.hasMovingAIHeader(), s.isSeparated():
		return ""
	case len(rows) > 2 && !rows[:2].isEven() && rows[1:].isEven() && !s[:2].isEven():
		return "this line has " + game.Counted(utf8.RuneCountInString(rows[0]), "character") +
			", unlike the rows below it: remove any title or size above a grid, and make its rows equally long"
	case numbersRow.MatchString(rows[0]) && strings.Trim(rows[0], walls+" ") != "":
		return "this line is a list of numbers: a grid has no header, and one character for each cell"
	}
	return ""
}
