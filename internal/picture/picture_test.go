package picture

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"math"
	"os"
	"strings"
	"testing"

	"cairn/internal/solver/expansion/shapes"
	h "cairn/test/harness"
)

// pixelsByPlayer draws a board, and counts each player's pixels.
func pixelsByPlayer(t *testing.T, game shapes.Board) (counts [10]int, pixels int) {
	p := New(1 << 30)
	h.Check(t, p.Read(t.Context(), bytes.NewReader(game.Text()), Final))
	var file bytes.Buffer
	h.Check(t, p.WritePNG(&file))
	img := h.Must(png.Decode(&file))(t)
	owners := map[color.Color]int{}
	for c := range 2 * Wall {
		owners[c.Colour()] = c.Player()
	}
	size := img.Bounds().Size()
	for i := range size.X * size.Y {
		counts[owners[img.At(i%size.X, i/size.X)]]++
	}
	return counts, size.X * size.Y
}

func TestThePictureAgreesWithTheCounts(t *testing.T) {
	for _, c := range []struct {
		game      shapes.Board
		tolerance float64 // of the whole area: for badges, and for sampling
	}{
		{shapes.New("sprinkled", 60, 90, 1), 0},
		{shapes.New("rooms", 100, 70, 1), 0.002},
		{shapes.New("maze", 600, 2400, 1), 0.01},
	} {
		counts, pixels := pixelsByPlayer(t, c.game)
		cells := len(c.game.Grid) * len(c.game.Grid[0])
		for i, territory := range strings.Fields(h.Answer(c.game)) {
			var want float64
			h.Must(fmt.Sscan(territory, &want))(t)
			if got := float64(counts[i+1]*cells) / float64(pixels); math.Abs(got-want) > c.tolerance*float64(cells) {
				t.Errorf("a board of %d cells shows %.0f for player %d, who has %.0f", cells, got, i+1, want)
			}
		}
	}
}

func TestRoundsShowOnlyWhatWasClaimedByThen(t *testing.T) {
	for round, want := range []string{"[11 0 0 0 0 0 12 10]", "[11 1 0 0 2 2 12 10]", "[11 1 1 2 2 2 12 10]"} {
		p := New(1 << 20)
		h.Check(t, p.Read(t.Context(), strings.NewReader("1 8 2\n1 2\n1.....2#\n"), int64(round)))
		h.Equal(t, "cells", fmt.Sprintf("%d", p.cells), want)
		h.Equal(t, "rounds", p.Rounds, 2)
		h.Equal(t, "territories", p.Territories, [][]int64{{1, 1}, {2, 3}, {3, 4}}[round])
	}
}

func TestThePageUsesTheSameColours(t *testing.T) {
	css := string(h.Must(os.ReadFile("../web/static/parts.css"))(t))
	for i, rgb := range playerColours {
		h.Contains(t, css, fmt.Sprintf(".p%d { --colour: #%06x; }", i+1, rgb))
	}
	h.Contains(t, css, fmt.Sprintf(".wall { background: #%06x; }", wallColour))
}
