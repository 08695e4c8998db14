package sweep

import (
	"regexp"
	"strings"
	"unicode"
)

// This file tells a title above a grid, which is skipped, from a first line that may matter.

// minTitleLetters is how many different letters a title has that no row has.
const minTitleLetters = 3

// optionWord matches what people write in a line that sets an option.
var optionWord = regexp.MustCompile(`(?i)=|speed|player`)

// hasTitle reports whether the first line is words, and the rows below it agree on another length.
func (s sample) hasTitle(walls string) bool {
	if len(s) < 3 {
		return false
	}
	first, below := s[:1], s[1:]
	switch {
	case first.hasMovingAIHeader(), first.isBoard(""), optionWord.MatchString(s[0]):
		return false
	case s[:2].isEven(), s[:2].trimmed().isEven():
		return false
	case !below.isEven() && !below.trimmed().isEven():
		return false
	}
	return isWords(s[0], below, walls)
}

// isWords tells words from a damaged row, which would have at least half as many cells as the row below it.
func isWords(line string, below sample, walls string) bool {
	alphabet := walls + strings.Join(below, "")
	ownLetters := map[rune]bool{}
	for _, r := range line {
		if unicode.IsLetter(r) && !strings.ContainsRune(alphabet, r) {
			ownLetters[r] = true
		}
	}
	return len(ownLetters) >= minTitleLetters && 2*countCells(line, alphabet) < countCells(below[0], alphabet)
}

// countCells counts the characters of a line that are in the alphabet, and are no separators.
func countCells(line, alphabet string) (cells int) {
	for _, r := range line {
		if strings.ContainsRune(alphabet, r) && !strings.ContainsRune(separators, r) {
			cells++
		}
	}
	return cells
}
