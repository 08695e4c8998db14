package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// resumeCommand returns a command line of cairn submit, with --resume set to a batch's id, for a shell.
func resumeCommand(args []string, id string) string {
	flagsAt := slices.Index(args[1:], "submit") + 2
	words := slices.Concat(args[:flagsAt], []string{"--resume", id})
	for rest := args[flagsAt:]; len(rest) > 0; rest = rest[1:] {
		if rest[0] == "--" {
			words = append(words, rest...)
			break
		}
		if rest[0] == "--resume" && len(rest) > 1 {
			rest = rest[1:]
		} else if !strings.HasPrefix(rest[0], "--resume=") {
			words = append(words, rest[0])
		}
	}
	for i, word := range words {
		words[i] = shellQuote(word)
	}
	return strings.Join(words, " ")
}

// plainWord matches what no shell gives a meaning. zsh gives one to an = at the start.
var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+:,./=-]*$`)

// shellQuote writes a word so that a shell reads it back, and so that a terminal acts on none of it.
func shellQuote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	if utf8.ValidString(word) && printable(word) == word {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	var escaped strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return "$'" + escaped.String() + "'"
}
