package store

import (
	"context"
	"math"
	"strconv"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// isBatch is the condition that people see b as a batch.
const isBatch = `b.public_id || '' IS NOT NULL`

// labelled starts a search of the batches b that have some labels.
func labelled(labels []string) *search {
	q := &search{conditions: []string{isBatch}}
	if len(labels) > 0 {
		q.conditions = append(q.conditions, `b.id = ANY(`+q.idsWith(labels)+`)`)
	}
	return q
}

// idsWith returns an array of the batches that have some labels.
func (q *search) idsWith(labels []string) string {
	return q.fill(`ARRAY(SELECT id FROM batches WHERE cardinality(labels) > 0 AND labels @> %s)`, labels)
}

// Batches returns a page of batches, newest first.
func (s *Store) Batches(ctx context.Context, f model.BatchFilter, cursor string, limit int) (model.Page[Batch], error) {
	return newestBatches(ctx, s, isBatch, selectBatches, scanBatch, f, cursor, limit)
}

func newestBatches[T interface{ Base() Batch }](
	ctx context.Context, s *Store, kind, selectAll string, scan pgx.RowToFunc[T], f model.BatchFilter, cursor string, limit int, sources ...source,
) (p model.Page[T], err error) {
	var before int64 = math.MaxInt64
	if cursor != "" {
		if before, err = strconv.ParseInt(cursor, 10, 64); err != nil {
			return p, errBadCursor
		}
	}
	pick, err := s.pickBatches(ctx, f, max(before, 1)-1, sources...)
	if err != nil {
		return p, err
	}
	q := pick.search(kind)
	found, err := run(ctx, s, q, selectAll+`WHERE b.id = ANY(ARRAY(SELECT id FROM `+pick.batches(q)+` LIMIT `+q.arg(limit+1)+`)) ORDER BY b.id DESC`, scan)
	return page(found, limit, func(b T) T { return b }, func(b T) string { return strconv.FormatInt(b.Base().Key, 10) }), err
}
