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

func readUnquoted(body string) (string, error) {
	text, err := io.ReadAll(h.Must(unquoted(strings.NewReader(body))))
	return string(text), err
}

func TestAJSONStringReadsTheSameWhereverItsPiecesEnd(t *testing.T) {
	const awkward = `\ud83d\ude00\n\\\"시험😀\u0041\ud83d\\u0041`
	for padding := stringPiece - 2*len(awkward); padding <= stringPiece; padding++ {
		body := `"` + strings.Repeat(".", padding) + awkward + "\" \r\n"
		var want string
		h.Check(json.Unmarshal([]byte(body), &want))
		if got, err := readUnquoted(body); got != want || err != nil {
			t.Fatalf("after %d bytes: got %q and %v", padding, strings.TrimLeft(got, "."), err)
		}
	}
}

func TestABodyThatIsNoJSONStringIsLeftAloneOrRefused(t *testing.T) {
	for _, body := range []string{"", `{"stones":5}`, `"open`, strings.Repeat("\"1,000\"\n", stringPiece)} {
		h.Equal(t, "the body is unchanged", h.Must(readUnquoted(body)) == body, true)
	}
	long := `"` + strings.Repeat(".", 2*stringPiece)
	for _, ending := range []string{"", `\`, `\x"`, "\n\"", `" 5`} {
		if _, err := readUnquoted(long + ending); !errors.Is(err, errBrokenString) {
			t.Errorf("the ending %q gave %v", ending, err)
		}
	}
	if _, err := readUnquoted(`"` + strings.Repeat(".", input.MaxJSONBytes) + `"`); !errors.Is(err, errStringTooLarge) {
		t.Errorf("a string over the limit gave %v", err)
	}
}
