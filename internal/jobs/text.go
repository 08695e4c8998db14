package jobs

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/klauspost/compress/zstd"

	"cairn/internal/game"
	"cairn/internal/store"
)

// plainBytes is the longest text that is stored uncompressed.
const plainBytes = 128

var zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd} // no canonical text starts like this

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
	if len(tail) <= plainBytes {
		return append([]byte{}, tail...)
	}
	return bytes.Clone(encoder().EncodeAll(tail, nil)) // the encoder leaves room for the worst case
}

// textReader streams a stored canonical text, holding one piece at a time.
type textReader struct {
	ctx    context.Context
	store  *store.Store
	text   store.Text
	next   int // piece
	unread []byte

	packed, plain []byte // buffers
}

// open starts on a text.
func (r *textReader) open(ctx context.Context, text store.Text) {
	r.ctx, r.text, r.next, r.unread = ctx, text, 0, nil
}

func (r *textReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		if err := r.fetch(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *textReader) fetch() (err error) {
	piece := r.text.Tail
	switch pieces := int(r.text.Bytes / game.PieceBytes); {
	case r.next > pieces:
		return io.EOF
	case r.next < pieces:
		if r.packed, err = r.store.Piece(r.ctx, r.text.BlobID, r.next, r.packed); err != nil {
			return err
		}
		piece = r.packed
	}
	if r.next++; bytes.HasPrefix(piece, zstdMagic) {
		if r.plain, err = decoder().DecodeAll(piece, r.plain[:0]); err != nil {
			return fmt.Errorf("unpack a stored input: %w", err)
		}
		piece = r.plain
	}
	r.unread = piece
	return nil
}

// Text returns a job's canonical text as a stream, and its length.
func (s *Service) Text(ctx context.Context, hash store.Hash) (io.Reader, int64, error) {
	text, err := s.Store.JobText(ctx, hash)
	return &textReader{ctx: ctx, store: s.Store, text: text}, text.Bytes, err
}
