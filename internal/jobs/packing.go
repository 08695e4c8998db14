package jobs

import (
	"bytes"
	"runtime"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"cairn/internal/game"
)

// zstd takes longer over a text of up to shortBytes than a worker takes to solve it, and saves little.
// Such a text is stored two characters to a byte if it keeps to the alphabet, and otherwise as it is.
const shortBytes = 1024

// alphabet has the character of each half of a byte. The filler makes up an odd length.
const (
	alphabet = "0123456789.# \n"
	filler   = 15
)

// A mark says how a text is stored. Only the input of a custom game can start with one by itself.
var (
	halvesMark = []byte{1}
	zstdMark   = []byte{0x28, 0xb5, 0x2f, 0xfd}
)

// The options are constant and valid, so these cannot fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(game.PieceBytes),
			zstd.WithEncoderConcurrency(min(runtime.GOMAXPROCS(0), 4)))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(2*game.PieceBytes))
		return d
	})
)

// pack returns a copy of the tail of a text, as it is stored.
func pack(tail []byte) []byte {
	startsLikeAMark := bytes.HasPrefix(tail, halvesMark) || bytes.HasPrefix(tail, zstdMark)
	if len(tail) > shortBytes || startsLikeAMark {
		return bytes.Clone(encoder().EncodeAll(tail, nil)) // the encoder leaves room for the worst case
	}
	if packed, ok := packInHalves(tail); ok {
		return packed
	}
	return append([]byte{}, tail...)
}

// unpack returns the text of a stored piece or tail. It writes over a buffer, and grows that if need be.
func unpack(stored, buffer []byte) ([]byte, error) {
	if bytes.HasPrefix(stored, zstdMark) {
		return decoder().DecodeAll(stored, buffer[:0])
	}
	if halves, found := bytes.CutPrefix(stored, halvesMark); found {
		return unpackHalves(halves, buffer), nil
	}
	return append(buffer[:0], stored...), nil
}

// halfOf has each character's place in the alphabet, or -1.
var halfOf = func() (places [256]int8) {
	for character := range places {
		places[character] = int8(strings.IndexByte(alphabet, byte(character)))
	}
	return places
}()

func packInHalves(text []byte) (packed []byte, ok bool) {
	packed = append(make([]byte, 0, len(text)/2+2), halvesMark...)
	for i := 0; i < len(text); i += 2 {
		high := halfOf[text[i]]
		low := int8(filler)
		if i+1 < len(text) {
			low = halfOf[text[i+1]]
		}
		if high < 0 || low < 0 {
			return nil, false
		}
		packed = append(packed, byte(high<<4|low))
	}
	return packed, true
}

func unpackHalves(halves, buffer []byte) []byte {
	const characters = alphabet + "\x00\x00" // one for every half
	text := buffer[:0]
	for _, pair := range halves {
		text = append(text, characters[pair>>4], characters[pair&15])
	}
	return bytes.TrimSuffix(text, []byte{characters[filler]})
}
