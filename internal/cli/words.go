package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"cairn/internal/game"
	"cairn/model"
)

// words is the flag --words: what a judge calls the win of each player. It is empty for Cairn's own words.
type words struct{ instead map[string]string }

func (w *words) UnmarshalText(text []byte) error {
	first, second, _ := strings.Cut(string(text), ",")
	first, second = strings.TrimSpace(first), strings.TrimSpace(second)
	if first == "" || second == "" || first == second || strings.Contains(second, ",") ||
		printable(first+second) != first+second {
		return errors.New("expected two different words, " +
			"for the first player's win and the second's, as in First,Second")
	}
	w.instead = map[string]string{game.StonesVerdict(true).Answer: first, game.StonesVerdict(false).Answer: second}
	return nil
}

// reword returns a result with its answer in these words, for every format.
func (w words) reword(result *model.Result) *model.Result {
	if result == nil || w.instead[result.Answer] == "" {
		return result
	}
	reworded := *result
	reworded.Answer = w.instead[result.Answer]
	whole, _ := result.MarshalJSON() // a result holds only strings and numbers
	reworded.Value = json.RawMessage(bytes.Replace(whole, answerField(result.Answer), answerField(reworded.Answer), 1))
	return &reworded
}

func answerField(answer string) []byte {
	quoted, _ := json.Marshal(answer) // a string cannot fail
	return append([]byte(`"answer":`), quoted...)
}
