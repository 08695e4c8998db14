package export

import (
	"encoding/json"
	"strings"
	"testing"

	h "cairn/test/harness"
)

func TestNoCellStartsAFormulaWhateverSeparatesThem(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1":          "'=1+1",
		"  @x":          "'  @x",
		"x;=1+1":        "x;'=1+1",
		"x; -2;+3;＝4":   "x;' -2;'+3;'＝4",
		`x;"=1+1"`:      `x;'"=1+1"`,
		"x\t=1":         "x\t'=1",
		"x\n=1":         "x\n'=1",
		"\r=1":          `\r=1`,
		"a-b=c; d, 시험":  "a-b=c; d, 시험",
		"\x1b[2J\u009b": `\x1b[2J\u009b`,
	} {
		h.Equal(t, text, asText(text), want)
	}
}

func TestJSONHoldsNoControlCharacterAndLosesNone(t *testing.T) {
	const name = "시험 <\x1b\x7f\u009b\u202e>"
	var out strings.Builder
	h.Check(t, NewJSONEncoder(&out).Encode(name))
	h.Equal(t, "encoded", out.String(), `"시험 <\u001b\u007f\u009b\u202e>"`+"\n")
	var decoded string
	h.Check(t, json.Unmarshal([]byte(out.String()), &decoded))
	h.Equal(t, "decoded", decoded, name)
}
