package input

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
)

// This file recognises files that plainly hold no games, so that each gives one error and not one for every line.

// surveyBytes is how far to search for a sign of a game, in a file that does not start like one.
const surveyBytes = 64 << 10

var (
	movingAIHeader = regexp.MustCompile(`^(?i)type\s+\w+\s+(height|width)\s+\d`)
	gameLine       = regexp.MustCompile(`(?i)(^|[\r\n])[^\pL\r\n]*(\pN|heaps)`)
	numberLine     = regexp.MustCompile(`(?i)(^|[\r\n])\s*(\d+\s*[\r\n]|\d+ \d|\d+ m|heaps)`)
	jsonObject     = regexp.MustCompile(`\{\s*"`)
	jsonGame       = regexp.MustCompile(`(?i)"(game|speeds|grid|stones|heaps|from)"\s*:`)
)

// StartsLikeAGame reports whether content is meant as games, sound or broken. It reads only its start.
func StartsLikeAGame(content io.Reader) (bool, error) {
	r := NewReader(content, Options{})
	if r.findForm() == jsonText {
		return jsonGame.Match(r.head(surveyBytes)), r.failure
	}
	l := r.upcoming(0)
	if l == nil {
		return false, r.failure
	}
	return r.isGame(l) || leadingNumbers(l) > 0, r.failure
}

// otherFormat says what a file is, if its first bytes show a format that holds no games.
func otherFormat(head []byte) string {
	isControl := func(c byte) bool { return c < ' ' && !strings.ContainsRune("\t\r\n\x1a", rune(c)) }
	const tarMagicAt = 257
	control := slices.IndexFunc(head, isControl)
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return "this is a binary file, a zip archive: " +
			"unpack it, or give it to the cairn command under a name that ends in .zip"
	case control >= 0 && bytes.HasPrefix(head[min(tarMagicAt, len(head)):], []byte("ustar")):
		return "this is a binary file, a tar archive: " +
			"unpack it, or give it to the cairn command under a name that ends in .tar or .tar.gz"
	case control >= 0:
		return "this is a binary file, or UTF-16 with no byte-order mark: it holds " + describe(rune(head[control]))
	case movingAIHeader.Match(head):
		return "this is a Moving AI map, which has no players or castles: cairn sweep map FILE finds places for them"
	}
	return ""
}

// wrappedJSON returns the fault of a text in which JSON follows something else, and "" for any other text.
func wrappedJSON(text []byte) string {
	at := jsonObject.FindIndex(text)
	switch {
	case at == nil || numberLine.Match(text[:at[0]]):
		return ""
	case bytes.Contains(text[:at[0]], []byte("```")), bytes.Contains(text[:at[0]], []byte("~~~")):
		return "this is JSON inside a Markdown fence: remove the fence, and any text around it"
	}
	return "this is JSON after a comment or other text, which JSON does not allow: remove what stands before it"
}

const headlessGrid = "this is a grid with no header: " +
	"a board starts with a line of its rows, columns and players, and then a line of speeds; " +
	"cairn sweep map FILE reads a grid as it is"

// rangeLike matches a line that is meant as a range of heaps, unless a header comes before it.
var rangeLike = regexp.MustCompile(`^ *[0-9]+\.\.[0-9]*$`)

// atGrid reports whether the next lines are rows of one width. A line such as 1..2 could be a row or a range,
// so at least one line must be a row that cannot be a range.
func (s *lines) atGrid() bool {
	if !bytes.ContainsAny(s.upcoming(0).text, ".#") {
		return false
	}
	first, _ := cellsOf(s.upcoming(0))
	rows := 0
	proven := false
	for ; rows < 5 && s.upcoming(rows) != nil; rows++ {
		cells, _ := cellsOf(s.upcoming(rows))
		if len(cells) != len(first) || len(bytes.Trim(cells, ".#123456789")) > 0 {
			break
		}
		proven = proven || looksLikeCells(cells) && !rangeLike.Match(cells)
	}
	return proven && (rows > 1 || len(first) > 2 && s.upcoming(1) == nil)
}
