package input

import (
	"bytes"
	"io"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// chopped delivers its content in reads of at most n bytes.
type chopped struct {
	io.Reader
	n int
}

func (c chopped) Read(p []byte) (int, error) { return c.Reader.Read(p[:min(len(p), c.n)]) }

func checkProperties(t *testing.T, content []byte, cut int) {
	options := Options{Counted: []*bool{new(true), nil, new(false), nil}[cut%4]}
	whole := readAll(t, bytes.NewReader(content), options)
	if len(whole) == 0 {
		t.Fatalf("%q vanished in silence", content)
	}
	if inPieces := readAll(t, chopped{bytes.NewReader(content), cut}, options); !reflect.DeepEqual(whole, inPieces) {
		t.Fatalf("%q reads as %+v, but in pieces of %d as %+v", content, whole, cut, inPieces)
	}
	for _, e := range whole {
		if e.err != nil {
			if e.err.Line < 1 || e.err.Column < 1 || !utf8.ValidString(e.err.Message) ||
				strings.Contains(e.err.Message, "\x00") {
				t.Fatalf("%q has the unfit error %q", content, e.err)
			}
			continue
		}
		again := readAll(t, strings.NewReader(e.text+e.text), uncounted)
		if len(again) != 2 || again[0].text != e.text || again[1].text != e.text {
			t.Fatalf("the canonical text %q reads back as %+v", e.text, again)
		}
	}
}

func seeds() (all [][]byte) {
	for _, c := range refusals {
		all = append(all, []byte(c.content))
	}
	for _, content := range slices.Sorted(maps.Keys(severalGames)) {
		all = append(all, []byte(content))
	}
	for _, want := range slices.Sorted(maps.Keys(spellings)) {
		for _, spelling := range spellings[want] {
			all = append(all, []byte(spelling))
		}
	}
	return all
}

func FuzzReader(f *testing.F) {
	for _, seed := range seeds() {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, content []byte, cut uint8) { checkProperties(t, content, int(cut)+1) })
}

func TestSplicedInputsKeepTheReadersProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	all := seeds()
	for range 2000 {
		var content []byte
		for range 1 + random.IntN(3) {
			seed := all[random.IntN(len(all))]
			from := random.IntN(len(seed)+1) * random.IntN(2)
			content = append(content, seed[from:max(from, len(seed)-random.IntN(3))]...)
		}
		checkProperties(t, content, 1+random.IntN(7))
	}
}
