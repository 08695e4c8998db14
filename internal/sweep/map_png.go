package sweep

import (
	"bufio"
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"

	"cairn/internal/game"
	"cairn/internal/solver/placing"
	"cairn/model"
)

const maxPNGBytes = 32 << 20

// IsPNG reports whether a file starts like a PNG. It consumes nothing.
func IsPNG(file *bufio.Reader) bool {
	const signature = "\x89PNG"
	head, _ := file.Peek(len(signature)) // Whoever reads on meets the error again.
	return string(head) == signature
}

// LoadPNG returns the bytes of a picture, without decoding it.
func LoadPNG(file io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxPNGBytes+1))
	if len(content) > maxPNGBytes {
		const format = "the PNG is over the limit of %s for a map; save it in black and white"
		return nil, model.Errorf(model.TooLarge, format, model.FormatBytes(maxPNGBytes))
	}
	return content, err
}

// readPNG reads a picture that has a pixel for each cell.
func readPNG(file io.Reader) (*Terrain, error) {
	content, err := LoadPNG(file)
	if err != nil {
		return nil, err
	}
	// A few bytes can claim billions of pixels, and the decoder would make room for them all.
	size, err := png.DecodeConfig(bytes.NewReader(content))
	if err != nil {
		return nil, damagedPNG(err)
	}
	if cells := int64(size.Width) * int64(size.Height); cells > MaxMapCells {
		return nil, tooManyCells(0, "", cells)
	}
	if max(size.Width, size.Height) > game.MaxSide {
		return nil, sideTooLong(0)
	}
	decoded, err := png.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, damagedPNG(err)
	}
	pixels := decoded.(image.RGBA64Image) // Every image of the standard library is one.
	t := &Terrain{width: size.Width, height: size.Height, cells: make([]byte, 0, size.Width*size.Height)}
	for y := range t.height {
		for x := range t.width {
			t.cells = append(t.cells, cellOfPixel(pixels.RGBA64At(x, y)))
		}
	}
	return t, nil
}

// cellOfPixel makes a wall of a pixel that is under half brightness, or more than half transparent.
func cellOfPixel(c color.RGBA64) byte {
	// These are the weights of ITU-R BT.601. The channels are multiplied by alpha, so full brightness is alpha itself.
	brightness := (299*int(c.R) + 587*int(c.G) + 114*int(c.B)) / 1000
	if c.A < 0x8000 || 2*brightness < int(c.A) {
		return placing.Wall
	}
	return placing.Open
}

func damagedPNG(cause error) error {
	return model.Errorf(model.InvalidInput, "the PNG is damaged or cut short (%v)", cause)
}
