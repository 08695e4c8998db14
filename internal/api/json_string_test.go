package api

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"cairn/internal/input"
	h "cairn/test/harness"
)

func readUnquoted(t testing.TB, body string) (string, error) {
	t.Helper()
	text, err := io.ReadAll(h.Must(unquoted(strings.NewReader(body)))(t))
	return string(text), err
}

func TestAJSONStringReadsTheSameWhereverItsPiecesEnd(t *testing.T) {
	const awkward = `\ud83d\ude00\n\\\"시험😀\u0041\ud83d\\u0041`
	for padding := stringPiece - 2*len(awkward); padding <= stringPiece; padding++ {
		body := `"` + strings.Repeat(".", padding) + awkward + "\" \r\n"
		var want string
		h.Check(t, json.Unmarshal([]byte(body), &want))
		if got, err := readUnquoted(t, body); got != want || err != nil {
			t.Fatalf("after %d bytes: got %q and %v", padding, strings.TrimLeft(got, "."), err)
		}
	}
}

func TestABodyThatIsNoJSONStringIsLeftAloneOrRefused(t *testing.T) {
	for _, body := range []string{"", `{"stones":5}`, `"open`, strings.Repeat("\"1,000\"\n", stringPiece)} {
		h.Equal(t, "the body is unchanged", h.Must(readUnquoted(t, body))(t) == body, true)
	}
	long := `"` + strings.Repeat(".", 2*stringPiece)
	for _, ending := range []string{"", `\`, `\x"`, "\n\"", `" 5`} {
		if _, err := readUnquoted(t, long+ending); !errors.Is(err, errBrokenString) {
			t.Errorf("the ending %q gave %v", ending, err)
		}
	}
	if _, err := readUnquoted(t, `"`+strings.Repeat(".", input.MaxJSONBytes)+`"`); !errors.Is(err, errStringTooLarge) {
		t.Errorf("a string over the limit gave %v", err)
	}
}
