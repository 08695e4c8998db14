package input

import (
	"bytes"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"cairn/internal/solver/expansion/shapes"
)

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	for _, c := range []struct {
		start string
		fill  endless
		cause string
	}{
		{"", '7', "line is too long"},
		{"", 'a', "line is too long"},
		{"2 2 1\n1\n", '.', "line is too long"},
		{"2 2 1 1 ", '.', "too many cells"},
		{"", ' ', "white space"},
		{"2 2 1\n", '\n', "white space"},
		{`{"stones":`, ' ', "white space"},
		{"", '[', "nested"},
		{`{"name":"`, 'a', "32 MiB"},
	} {
		got := readAll(t, io.MultiReader(strings.NewReader(c.start), c.fill), Options{})
		if got[0].err == nil || !strings.Contains(got[0].err.Message, c.cause) {
			t.Errorf("%q and endless %q: got %+v, want %q", c.start, c.fill, got, c.cause)
		}
	}
}

func TestAnOversizedJSONGameDoesNotHoldBackTheNext(t *testing.T) {
	content := io.MultiReader(
		strings.NewReader(`{"grid":"`),
		io.LimitReader(endless('.'), MaxJSONBytes),
		strings.NewReader(`"}{"stones":2}`),
	)
	if got := readAll(t, content, Options{}); len(got) != 2 || !got[0].err.TooLarge || got[1].text != "2\n" {
		t.Errorf("got %+v", got)
	}
}

func TestLinesThatAreAllCutShortCostOnlyThemselves(t *testing.T) {
	got := readAll(t, strings.NewReader(strings.Repeat(`{"stones":5,"moves":[1,`+"\n", 500)+`{"stones":2}`), Options{})
	if len(got) != 501 || got[499].err.Error() != "500:24: "+cutShort || got[500].text != "2\n" {
		t.Errorf("got %d entries, the last %+v", len(got), got[len(got)-1])
	}
}

func TestAJSONGameMayFillItsLimit(t *testing.T) {
	const start, end = `{"name":null,"stones":"5`, `"}`
	content := io.MultiReader(
		strings.NewReader(start),
		io.LimitReader(endless(' '), int64(MaxJSONBytes-len(start+end))),
		strings.NewReader(end),
	)
	if got := readAll(t, content, Options{}); len(got) != 1 || got[0].text != "5\n" {
		t.Errorf("got %+v", got)
	}
}

func TestAFalseHeaderAllocatesLittle(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := readAll(t, strings.NewReader("1000 1000000 1\n1\n1........."), Options{})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; got[0].err == nil || used > 512<<10 {
		t.Errorf("got %+v after allocating %d bytes", got, used)
	}
}

func TestLargeBoardsSpillWholeInEveryForm(t *testing.T) {
	text := string(shapes.New("scatter", 2200, 2100, 1).Text())
	for name, spelling := range map[string]string{"clean": text, "flat": strings.ReplaceAll(text, "\n", " ") + "\n"} {
		got := texts(readAll(t, strings.NewReader(spelling+other), Options{}))
		if !slices.Equal(got, []string{text, other}) {
			t.Errorf("%s: got %d games, or the wrong text", name, len(got))
		}
	}
}

func TestDecompressGoesByContent(t *testing.T) {
	var gzipped bytes.Buffer
	w := gzip.NewWriter(&gzipped)
	_, _ = io.WriteString(w, board)
	_ = w.Close()
	for _, packed := range [][]byte{[]byte(board), gzipped.Bytes(), zstd.EncodeTo(nil, []byte(board))} {
		content, _, err := Decompress(bytes.NewReader(packed))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(content); err != nil || string(got) != board {
			t.Errorf("%q: got %q, %v", packed, got, err)
		}
		_ = content.Close()
	}
}
