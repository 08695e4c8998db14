package jobs

import (
	"context"
	"fmt"
	"io"

	"cairn/internal/game"
	"cairn/internal/store"
)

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
	r.ctx = ctx
	r.text = text
	r.next = 0
	r.unread = nil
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
	pieces := int(r.text.Bytes / game.PieceBytes)
	switch {
	case r.next > pieces:
		return io.EOF
	case r.next < pieces:
		if r.packed, err = r.store.Piece(r.ctx, r.text.BlobID, r.next, r.packed); err != nil {
			return err
		}
		piece = r.packed
	}
	r.next++
	if r.plain, err = unpack(piece, r.plain); err != nil {
		return fmt.Errorf("unpack a stored input: %w", err)
	}
	r.unread = r.plain
	return nil
}

// Text returns a job's canonical text as a stream, and its length.
func (s *Service) Text(ctx context.Context, hash store.Hash) (io.Reader, int64, error) {
	text, err := s.store.JobText(ctx, hash)
	return &textReader{ctx: ctx, store: s.store, text: text}, text.Bytes, err
}
