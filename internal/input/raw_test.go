package input

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"cairn/internal/game"
	"cairn/model"
)

// rawInputs returns the inputs that an upload of one file has for a solver, and checks their hashes and sizes.
func rawInputs(t rapid.TB, content io.Reader, lines bool) (inputs []string, err error) {
	upload := Upload{
		Files:   func(yield func(File, error) bool) { yield(File{Content: content}, nil) },
		Options: Options{Solver: &model.Solver{Name: "own"}, Lines: lines},
	}
	var spilled []byte
	spill := func(piece []byte) error {
		spilled = append(spilled, piece...)
		return nil
	}
	err = upload.Each(context.Background(), spill, func(e game.Entry) error {
		text := slices.Concat(spilled, e.Text.Tail)
		spilled = nil
		input, hasHeader := bytes.CutPrefix(text, []byte("solver=own\n"))
		if !hasHeader || e.Text.Hash != sha256.Sum256(text) || e.Game.(game.Custom).Bytes != int64(len(input)) {
			t.Errorf("the entry %+v does not describe %.100q", e.Game, text)
		}
		inputs = append(inputs, string(input))
		return nil
	})
	return inputs, err
}

func TestRawInputsMatchAPlainReading(t *testing.T) {
	almostABuffer := strings.Repeat("x", 64<<10-1)
	pieces := rapid.SampledFrom([]string{"\n", "\r", "\r\n", " ", "\x00", "\x1f\x8b", "\xff", "a", almostABuffer})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "pieces"), "")
		if whole, err := rawInputs(
			t,
			strings.NewReader(text),
			false,
		); err != nil ||
			!slices.Equal(whole, []string{text}) {
			t.Errorf("the whole file came as %.40q, %v", whole, err)
		}
		var want []string
		for line := range strings.SplitSeq(text, "\n") {
			if line = strings.TrimSuffix(line, "\r"); line != "" {
				want = append(want, line+"\n")
			}
		}
		got, err := rawInputs(t, strings.NewReader(text), true)
		if !slices.Equal(got, want) || (err != nil) != (len(want) == 0) {
			t.Errorf("the lines came as %.40q, %v", got, err)
		}
	})
}

func TestLinesAreTheSameHoweverTheFileWasSaved(t *testing.T) {
	for _, text := range []string{"a\nb\n", "\ufeffa\r\n\r\nb", "\xff\xfea\x00\r\x00\n\x00b\x00"} {
		if got, err := rawInputs(
			t,
			strings.NewReader(text),
			true,
		); err != nil ||
			!slices.Equal(got, []string{"a\n", "b\n"}) {
			t.Errorf("%q came as %q, %v", text, got, err)
		}
	}
}

func TestALineThatBreaksOffIsNoInput(t *testing.T) {
	broken := errors.New("broken")
	got, err := rawInputs(t, io.MultiReader(strings.NewReader("whole\nhal"), iotest.ErrReader(broken)), true)
	if !errors.Is(err, broken) || !slices.Equal(got, []string{"whole\n"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
