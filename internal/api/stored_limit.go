package api

import (
	"context"

	"cairn/internal/game"
	"cairn/model"
)

// limitStored has --max-body bound what a submission stores, which can be thousands of times what it sends:
// the line "0 moves=1..10000" is stored with every one of its moves.
func (a *API) limitStored(source game.Source) game.Source { return storedLimit{source, a.MaxBody} }

type storedLimit struct {
	game.Source
	limit int64
}

// Each implements [game.Source]. It stops before the piece or the entry that would pass the limit.
func (s storedLimit) Each(ctx context.Context, spill func([]byte) error, take func(game.Entry) error) error {
	var stored int64
	countPiece := func(piece []byte) error {
		stored += int64(len(piece))
		if stored > s.limit {
			return s.refusal()
		}
		return spill(piece)
	}
	countEntry := func(entry game.Entry) error {
		stored += int64(len(entry.Name) + len(entry.Text.Tail))
		if entry.Fault != nil {
			stored += int64(len(entry.Fault.Message))
		}
		if entry.Game != nil {
			input, err := entry.Input()
			if err != nil {
				return err
			}
			stored += int64(len(input))
		}
		if stored > s.limit {
			return s.refusal()
		}
		return take(entry)
	}
	return s.Source.Each(ctx, countPiece, countEntry)
}

func (s storedLimit) refusal() error {
	return model.Errorf(model.TooLarge,
		"written out in full, as they are stored, the request's games are over the limit of %s (--max-body); "+
			"send fewer at once, or raise the limit", model.FormatBytes(s.limit))
}
