package store

import (
	"context"
	"strconv"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// labelled starts a search of the batches b that have some labels. Its first condition keeps to those that people see as batches.
func labelled(labels []string) *search {
	q := &search{conditions: []string{`b.public_id || '' IS NOT NULL`}}
	q.whereIf(len(labels) > 0, "b.id = ANY(ARRAY(SELECT id FROM batches WHERE cardinality(labels) > 0 AND labels @> %s))", labels)
	return q
}

// batchPick is a filter, and what the indexes know of it.
type batchPick struct {
	model.BatchFilter
	among []int64 // holds all that pass; nil if they may be many
}

// fewBatches are quicker to fetch and sort than to meet on a walk from the newest.
const fewBatches = 2500

// pickBatches asks each part of a filter for its batches, until one has few. Each is read in its index's order, so that it can stop early.
func (s *Store) pickBatches(ctx context.Context, f model.BatchFilter) (batchPick, error) {
	for _, part := range append(batchesOfName(f.Name), batchesInState, batchesOfPeriod) {
		q := &search{}
		candidates := part(q, f)
		if candidates == "" {
			continue
		}
		ids, err := run(ctx, s, q, `SELECT * FROM (`+candidates+`) b LIMIT `+q.arg(fewBatches+1), pgx.RowTo[int64])
		if err != nil || len(ids) <= fewBatches {
			return batchPick{f, append([]int64{}, ids...)}, err
		}
	}
	return batchPick{BatchFilter: f}, nil
}

// filterPart selects the batches that may pass a filter, or is empty if it knows nothing of that.
type filterPart func(*search, model.BatchFilter) string

func batchesOfName(name string) []filterPart {
	if name == "" {
		return nil
	}
	return column(askName(name).lookups(), func(l lookup) filterPart {
		return func(q *search, _ model.BatchFilter) string {
			return unionOf(l, func(r keyRange) string {
				return `SELECT id FROM batches WHERE ` + r.exists + ` AND ` + r.holds(q, r.key) + ` ORDER BY ` + r.key
			})
		}
	})
}

func batchesInState(q *search, f model.BatchFilter) string {
	switch f.State {
	case "", model.BatchDone:
		return ""
	case model.BatchRunning:
		return `SELECT DISTINCT batch_id FROM slices WHERE state = 'pending' AND batch_id > 0 ORDER BY 1`
	default:
		return q.fill(`SELECT id FROM batches WHERE state = %s ORDER BY state, id`, f.State)
	}
}

func batchesOfPeriod(q *search, f model.BatchFilter) string {
	if f.Since.IsZero() && f.Until.IsZero() {
		return ""
	}
	p := periodOf(f.Since, f.Until)
	return q.fill(`SELECT id FROM batches WHERE created_at >= %s AND created_at < %s ORDER BY created_at`, p.from, p.to)
}

// isNarrow reports whether its search starts from a list of batches, and not from the newest.
func (p batchPick) isNarrow() bool { return p.among != nil || len(p.Labels) > 0 }

// search starts with the conditions on the batch b.
func (p batchPick) search() *search {
	q := labelled(p.Labels)
	q.whereIf(p.among != nil, "b.id = ANY(%s)", p.among)
	q.whereIf(!p.Since.IsZero(), "b.created_at >= %s", p.Since)
	q.whereIf(!p.Until.IsZero(), "b.created_at < %s", p.Until)
	q.whereIf(p.State != "", "CASE WHEN b.state = 'running' AND "+hasPending+" IS NULL THEN 'done' ELSE b.state END = %s", p.State)
	if p.Name != "" {
		q.conditions = append(q.conditions, askName(p.Name).matches(q, "b.name"))
	}
	return q
}

// Batches returns a page of batches, newest first.
func (s *Store) Batches(ctx context.Context, f model.BatchFilter, cursor string, limit int) (model.Page[Batch], error) {
	pick, err := s.pickBatches(ctx, f)
	if err != nil {
		return model.Page[Batch]{}, err
	}
	return newestBatches(ctx, s, pick.search(), selectBatches, scanBatch, cursor, limit)
}

func newestBatches[T interface{ Base() Batch }](ctx context.Context, s *Store, q *search, selectAll string, scan pgx.RowToFunc[T], cursor string, limit int) (model.Page[T], error) {
	if cursor != "" {
		before, err := strconv.ParseInt(cursor, 10, 64)
		if err != nil {
			return model.Page[T]{}, errBadCursor
		}
		q.where("b.id < %s", before)
	}
	found, err := run(ctx, s, q, selectAll+`
		WHERE b.id = ANY(ARRAY(SELECT id FROM batches b WHERE `+q.all()+` ORDER BY id DESC LIMIT `+q.arg(limit+1)+`)) ORDER BY b.id DESC`, scan)
	return page(found, limit, func(b T) T { return b }, func(b T) string { return strconv.FormatInt(b.Base().Key, 10) }), err
}
