package sweep

import (
	"bytes"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"cairn/internal/picture"
)

// heatMap sweeps a map of one row, and returns the colour of each cell at its lower right corner, clear of any badge.
func heatMap(t *testing.T, row, query string) (colours []color.Color) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	q, err := ask(row, query)
	check(err)
	solver, err := q.Kind.Open(q.Options).Prepare(q.Subject)
	check(err)
	var part Part
	check(solver.Solve(t.Context(), &part, q.Rows, func() bool { return false }))
	drawn, err := DrawMap(t.Context(), q.Options.MapOptions, q.Subject, part.Best, InMemory(part.Chunks), 1<<30)
	check(err)
	var file bytes.Buffer
	check(drawn.WritePNG(&file))
	shown, err := png.Decode(&file)
	check(err)
	_, cells := drawn.Size()
	size := shown.Bounds().Size()
	for x := range cells {
		colours = append(colours, shown.At((x+1)*size.X/cells-1, size.Y-1))
	}
	return colours
}

func TestTheHeatMapShowsTheWorstTurnOrder(t *testing.T) {
	// From the cell 4, player 2 gets half of the eight cells, or five of them by moving first. That is 50% unfair.
	const row = "..1....."
	fair, halfwayToRed := color.RGBA{0xFF, 0xFF, 0xBF, 0xFF}, color.RGBA{0xF4, 0xA5, 0x82, 0xFF}
	if got := heatMap(t, row, "")[4]; got != fair {
		t.Errorf("in the given order: got %v", got)
	}
	if got := heatMap(t, row, "any_order")[4]; got != halfwayToRed {
		t.Errorf("in the worst order: got %v", got)
	}
}

func TestTheHeatMapColoursOnlyCellsThatWerePlayed(t *testing.T) {
	for x, colour := range heatMap(t, "..........1", "step=3")[:10] {
		if isColoured := colour != picture.NotPlayed; isColoured != (x%3 == 0) {
			t.Errorf("the cell %d is %v", x, colour)
		}
	}
}

func TestASampledHeatMapKeepsEveryCellOfAStep(t *testing.T) {
	colours := heatMap(t, strings.Repeat(".", 3999)+"1", "step=100")
	for x := 0; x < 4000; x += 100 {
		if colours[x/2] == picture.NotPlayed {
			t.Errorf("the cell %d has no colour", x)
		}
	}
}
