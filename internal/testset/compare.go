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
	// The file has a line for each game. Compare line by line, so that one missing token does not put all the
	// later ones out of step.
	differences = nil
	for i, line := range lines {
		differences = append(differences, compareTokens(line, answers[i:i+1], i, len(answers) > 1)...)
	}
	return differences
}

func compareTokens(tokens []token, answers []Answer, firstGame int, several bool) (differences []string) {
	line := 1
	for i, answer := range answers {
		if answer == (Answer{}) {
			return differences // The game's error has been reported, and the length of its answer is unknown.
		}
		for k, right := range strings.Fields(answer.Line) {
			found := "nothing"
			if len(tokens) > 0 {
				found = tokens[0].text
				line = tokens[0].line
				tokens = tokens[1:]
			}
			if found == right {
				continue
			}
			where := ""
			if several {
				where = fmt.Sprintf("game %d: ", firstGame+i+1)
			}
			if answer.PerPlayer {
				where += fmt.Sprintf("player %d: ", k+1)
			}
			difference := fmt.Sprintf("%d: %sfile has %.40s, right is %s", line, where, found, right)
			differences = append(differences, difference)
		}
	}
	if len(tokens) > 0 {
		difference := fmt.Sprintf("%d: file has extra %.40s after the answer", tokens[0].line, tokens[0].text)
		differences = append(differences, difference)
	}
	return differences
}
