package testset

import (
	"fmt"
	"strings"
)

type token struct {
	text string
	line int
}

// tokenLines returns the tokens of each line that has any.
func tokenLines(text string) (lines [][]token) {
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		var tokens []token
		for word := range strings.FieldsSeq(line) {
			tokens = append(tokens, token{word, i + 1})
		}
		if tokens != nil {
			lines = append(lines, tokens)
		}
	}
	return lines
}

// compare returns the differences, token by token, each as "line: what differs".
func compare(text string, answers []Answer) []string {
	lines := tokenLines(text)
	var all []token
	for _, line := range lines {
		all = append(all, line...)
	}
	differences := compareTokens(all, answers, 0, len(answers) > 1)
	if len(differences) == 0 || len(lines) != len(answers) {
		return differences
	}
	// With a line for each game, one missing token need not put all later ones out of step.
	differences = nil
	for i, line := range lines {
		differences = append(differences, compareTokens(line, answers[i:i+1], i, len(answers) > 1)...)
	}
	return differences
}

func compareTokens(tokens []token, answers []Answer, firstGame int, several bool) (differences []string) {
	line := 1
	for i, answer := range answers {
		if answer.Line == "" {
			return differences // it has been reported, and nobody knows how many tokens it takes
		}
		for k, right := range strings.Fields(answer.Line) {
			found := "nothing"
			if len(tokens) > 0 {
				found, line, tokens = tokens[0].text, tokens[0].line, tokens[1:]
			}
			if found == right {
				continue
			}
			place := ""
			if several {
				place = fmt.Sprintf("game %d: ", firstGame+i+1)
			}
			if answer.PerPlayer {
				place += fmt.Sprintf("player %d: ", k+1)
			}
			differences = append(
				differences,
				fmt.Sprintf("%d: %sfile has %.40s, right is %s", line, place, found, right),
			)
		}
	}
	if len(tokens) > 0 {
		differences = append(
			differences,
			fmt.Sprintf("%d: file has extra %.40s after the answer", tokens[0].line, tokens[0].text),
		)
	}
	return differences
}
