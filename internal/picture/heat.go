package picture

import (
	"image/color"
	"math"
)

// heatStops are a diverging scale of colours. It runs from far under a fair share, through a fair one, to far over.
// The web page repeats them.
var heatStops = [...][3]float64{
	{0x21, 0x66, 0xAC},
	{0x92, 0xC5, 0xDE},
	{0xFF, 0xFF, 0xBF},
	{0xF4, 0xA5, 0x82},
	{0xB2, 0x18, 0x2B},
}

// The palette has heatLevels colours of that scale, from firstHeat on, and then that of NotPlayed.
const (
	firstHeat  = Cell(white) + 1
	heatLevels = 201
	notPlayed  = firstHeat + heatLevels
)

// NotPlayed is the colour of open cells that have no heat. The usual colour of open cells would pass for a fair share.
// The web page repeats it.
var NotPlayed = color.RGBA{0xA0, 0xA0, 0xA0, 0xff}

// EndHeat greys the cells that Heat has left empty.
func (p *Picture) EndHeat() {
	for i, cell := range p.cells {
		if cell == Empty {
			p.cells[i] = notPlayed
		}
	}
}

// Heat colours an empty cell by a value from -1 to 1. Only WritePNG can show a picture that has such cells.
// In a sampled picture, the first cell that is given stands for its stretch, since the pick may never be given.
func (p *Picture) Heat(row, col int, value float64) {
	y, _ := p.rows.locate(row)
	x, _ := p.cols.locate(col)
	if cell := &p.cells[y*len(p.cols.picks)+x]; *cell == Empty {
		*cell = firstHeat + Cell(math.Round((value+1)/2*(heatLevels-1)))
	}
}

func heatColours() (colours color.Palette) {
	for level := range heatLevels {
		position := float64(level*(len(heatStops)-1)) / (heatLevels - 1)
		stop := min(int(position), len(heatStops)-2)
		channel := func(i int) uint8 {
			from, to := heatStops[stop][i], heatStops[stop+1][i]
			return uint8(math.Round(from + (position-float64(stop))*(to-from)))
		}
		colours = append(colours, color.RGBA{channel(0), channel(1), channel(2), 0xff})
	}
	return append(colours, NotPlayed)
}
