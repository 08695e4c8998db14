package sweep

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"cairn/internal/solver/placing"
)

// alphabet says which cell each character of a grid stands for.
type alphabet struct {
	cellOf func(rune) byte // returns zero for a character that stands for none
	advice string          // for the author of such a character
}

const nameTheWalls = "for any other alphabet, say which characters are walls (--walls, or walls= in the API)"

// boardMarks are the characters of a board that a Moving AI map does not have.
const boardMarks = "#123456789"

var boardAlphabet = &alphabet{
	cellOf: func(r rune) byte {
		if r == placing.Open || r == placing.Wall || r >= '1' && r <= '9' {
			return byte(r)
		}
		return 0
	},
	advice: "'.' is open, '#' is a wall, and 1 to 9 are castles; " + nameTheWalls,
}

// movingAIAlphabet has ground, swamp and a warehouse's endpoints open.
// Trees, water and what is out of bounds are walls.
var movingAIAlphabet = &alphabet{
	cellOf: func(r rune) byte {
		switch r {
		case '.', 'G', 'S', 'E':
			return placing.Open
		case '@', 'O', 'T', 'W':
			return placing.Wall
		}
		return 0
	},
	advice: "in a Moving AI map, '.', 'G', 'S' and 'E' are open, and '@', 'O', 'T' and 'W' are walls; " + nameTheWalls,
}

// alphabetWithWalls has every other character open, even a digit.
func alphabetWithWalls(walls string) *alphabet {
	return &alphabet{
		cellOf: func(r rune) byte {
			switch {
			case r == utf8.RuneError, unicode.IsControl(r):
				return 0
			case strings.ContainsRune(walls, r):
				return placing.Wall
			}
			return placing.Open
		},
		advice: "a cell is a character that can be printed, in UTF-8",
	}
}

// alphabet returns nil if the sample has nothing but open cells, and so leaves the choice to a later row.
func (s sample) alphabet(walls string) *alphabet {
	switch {
	case walls != "":
		return alphabetWithWalls(walls)
	case s.hasMovingAIHeader():
		return movingAIAlphabet
	case s.containsAny(boardMarks), !s.containsAny(".@"):
		return boardAlphabet
	case s.containsAny("@GSEOTW"):
		return movingAIAlphabet
	}
	return nil
}
