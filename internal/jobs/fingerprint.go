package jobs

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"math"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
	"cairn/internal/store"
	"cairn/model"
)

// fingerprint sums up a batch's names and hashes in order, by which a repeat of its upload is known.
// Stored batches have fingerprints, so the way in which it is made must not change.
type fingerprint struct {
	digest   hash.Hash
	record   []byte
	items    int64
	maxItems int64
}

func (s *Service) newFingerprint() *fingerprint {
	return &fingerprint{digest: sha256.New(), maxItems: s.maxItems}
}

// add takes the next item, unless that is one too many. The hash of a game that cannot be read is zero.
func (f *fingerprint) add(name string, hash store.Hash) error {
	f.items++
	if f.items > f.maxItems {
		return model.Errorf(model.TooLarge,
			"the batch is over the limit of %s items (--max-items)", humanize.Comma(f.maxItems))
	}
	f.record = binary.AppendUvarint(f.record[:0], uint64(len(name)))
	f.record = append(f.record, name...)
	f.record = append(f.record, hash[:]...)
	f.digest.Write(f.record)
	return nil
}

func (f *fingerprint) sum() []byte { return f.digest.Sum(nil) }

func (f *fingerprint) hex() string { return hex.EncodeToString(f.sum()) }

// addAll takes every entry of a source.
func (f *fingerprint) addAll(ctx context.Context, source game.Source) error {
	discard := func([]byte) error { return nil }
	return source.Each(ctx, discard, func(e game.Entry) error { return f.add(e.Name, e.Text.Hash) })
}

// Fingerprint returns that of a source's entries, in hex, as a [Start] takes it.
func Fingerprint(ctx context.Context, source game.Source) (string, error) {
	f := &fingerprint{digest: sha256.New(), maxItems: math.MaxInt64}
	err := f.addAll(ctx, source)
	return f.hex(), err
}
