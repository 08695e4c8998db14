package picture

import (
	"image"
	"image/color"
	"image/png"
	"io"
)

// playerColours are Paul Tol's "muted" scheme, whose nine colours stay distinct
// under each common kind of colour blindness. The web page repeats them.
var playerColours = [...]uint32{
	0xCC6677,
	0x88CCEE,
	0x117733,
	0xDDCC77,
	0x332288,
	0x44AA99,
	0x882255,
	0x999933,
	0xAA4499,
}

// wallColour is dark, yet lighter than a dark page or terminal. The web page repeats it.
const wallColour = 0x4A4A52

// Colour returns the colour of a cell. A castle is a darker shade of its player's land.
func (c Cell) Colour() color.RGBA {
	rgb := uint32(0xF2EFE9)
	shade := uint32(100) // in percent
	switch {
	case c == Wall:
		rgb = wallColour
	case c.IsCastle():
		rgb = playerColours[c.Player()-1]
		shade = 65
	case c != Empty:
		rgb = playerColours[c-1]
	}
	channel := func(shift int) uint8 { return uint8(rgb >> shift & 0xff * shade / 100) }
	return color.RGBA{channel(16), channel(8), channel(0), 0xff}
}

const (
	enlargeTo = 768 // pixels that a small board's longer side grows towards
	maxScale  = 64  // pixels a cell
	minSide   = 16  // pixels; a thinner board is stretched
	maxBadges = 200 // with more castles than this, their shade alone marks them
	white     = uint8(2 * Wall)
)

// digits are 3x5 glyphs of 1 to 9: an octal digit for each row.
var digits = [...]uint16{0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717}

// WritePNG draws the picture.
func (p *Picture) WritePNG(w io.Writer) error {
	var palette color.Palette
	for c := range Cell(white) {
		palette = append(palette, c.Colour())
	}
	rows, cols := p.Size()
	scale := min(max(enlargeTo/max(rows, cols), 1), maxScale)
	high, wide := max(scale, (minSide+rows-1)/rows), max(scale, (minSide+cols-1)/cols)
	palette = append(palette, color.White)
	palette = append(palette, heatColours()...)
	img := image.NewPaletted(image.Rect(0, 0, cols*wide, rows*high), palette)
	for y := range rows * high {
		for x := range cols * wide {
			img.Pix[y*img.Stride+x] = uint8(p.At(y/high, x/wide))
		}
	}
	if len(p.castles) <= maxBadges {
		size := img.Rect.Size()
		dot := min(max(scale/12, size.X/300, size.Y/300, 2), min(size.X, size.Y)/badgeDots)
		for _, c := range p.castles {
			drawBadge(img, image.Pt(c.col*wide+wide/2, c.row*high+high/2), dot, c.player)
		}
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, img)
}

// badgeDots is the side of a badge, in dots of its digit.
const badgeDots = 7

// drawBadge writes a player's digit on white, so that no castle is told by colour alone.
func drawBadge(img *image.Paletted, centre image.Point, dot, player int) {
	side := badgeDots * dot
	left, top := max(min(centre.X-side/2, img.Rect.Dx()-side), 0), max(min(centre.Y-side/2, img.Rect.Dy()-side), 0)
	for y := range side {
		for x := range side {
			index := white
			row, col := y/dot-1, x/dot-2
			if row >= 0 && row < 5 && col >= 0 && col < 3 && digits[player-1]>>(14-3*row-col)&1 == 1 {
				index = uint8(Wall) + uint8(player)
			}
			img.SetColorIndex(left+x, top+y, index)
		}
	}
}
