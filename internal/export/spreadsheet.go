package export

import (
	"regexp"
	"strings"
)

const formulaSigns = "=+-@＝＋－＠"

// formulaStart matches wherever a spreadsheet could find a cell that starts like a formula. A spreadsheet that
// separates cells by semicolons or tabs ignores the quotes around a text. For it, a cell also starts after either of
// those, and after a line end.
var formulaStart = regexp.MustCompile(`(^|[;\t\n])([ "]*[=+\-@＝＋－＠])`)

// asText keeps a spreadsheet from running a user's text as a formula, and a terminal from obeying it.
func asText(text string) string {
	text = spellOut(text, func(r rune) bool { return r != '\n' && r != '\t' && actsOnTerminal(r) })
	if !strings.ContainsAny(text, formulaSigns) {
		return text
	}
	return formulaStart.ReplaceAllString(text, "$1'$2")
}
