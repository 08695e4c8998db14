package store

import (
	"context"
	"math"
	"strings"

	"cairn/internal/model"
)

// ItemSearch picks a page of the items of all batches.
type ItemSearch struct {
	Batches model.BatchFilter
	Name    string
	Hash    *Hash
	State   model.State
	Cursor  string
	Limit   int
}

// nameTest is a test of a whole name, and one of its last path part. Each is a range of its key's index.
type nameTest struct{ whole, lastPart struct{ key, holds string } }

// named tests whether a name is as asked: whatever its letter case, and with or without
// the number of a later game of its file. A final * makes the asked name a prefix.
func (q *search) named(name, asked string) (t nameTest) {
	asked, isPrefix := strings.CutSuffix(model.CleanText(asked), "*")
	keyOf := func(text string) string { return `(name_key(` + text + `) COLLATE "C")` }
	want := keyOf(q.arg(asked) + `::text`)
	matches := func(key string) string {
		if isPrefix {
			return key + ` >= ` + want + ` AND ` + key + ` < ` + want + ` || chr(1114111)`
		}
		return key + ` >= ` + want + ` AND ` + key + ` < ` + want + ` || '#:' AND substr(` + key + `, length(` + want + `) + 1) ~ '^(#[0-9]+)?$'`
	}
	t.whole.key, t.lastPart.key = keyOf(name), keyOf(`split_part(`+name+`, '/', -1)`)
	t.whole.holds, t.lastPart.holds = name+` IS NOT NULL AND `+matches(t.whole.key), `strpos(`+name+`, '/') > 0 AND `+matches(t.lastPart.key)
	return t
}

func (t nameTest) either() string { return `(` + t.whole.holds + ` OR ` + t.lastPart.holds + `)` }

// items selects the items i that pass, by the two indexes.
func (t nameTest) items() string {
	return `((SELECT * FROM items i WHERE ` + t.whole.holds + ` ORDER BY ` + t.whole.key + `) UNION ALL
		(SELECT * FROM items i WHERE ` + t.lastPart.holds + ` AND NOT (` + t.whole.holds + `) ORDER BY ` + t.lastPart.key + `))`
}

// FindItems returns a page of the items of all batches: the newest batch first, and each in upload order.
//
// It walks the batches, but only glances at them for a name, a hash or an unusual state. Where too
// few of the first items match, it fetches all matches by their index, and sorts them.
func (s *Store) FindItems(ctx context.Context, f ItemSearch) (model.Page[model.Item], error) {
	fromBatch, fromIndex := int64(math.MaxInt64), int64(0)
	if f.Cursor != "" {
		var err error
		if fromBatch, fromIndex, err = parseCursor(f.Cursor); err != nil {
			return model.Page[model.Item]{}, err
		}
	}
	fetch := func(pick func(q *search, batches, beyond, wanted string) string) (model.Page[model.Item], error) {
		q := batchSearch(f.Batches)
		q.where("b.id <= %s", fromBatch)
		q.whereIf(f.State != "", "(SELECT true FROM slices WHERE batch_id = b.id AND state = %s LIMIT 1)", f.State)
		batches, beyond := q.all(), q.fill(`i.index >= CASE b.id WHEN %s THEN %s::bigint ELSE 0 END`, fromBatch, fromIndex)
		q.conditions = nil
		f.narrow(q)
		picked := pick(q, batches, beyond, q.all()) + ` LIMIT ` + q.arg(f.Limit+1)
		var weight pageWeight
		rows, err := run(ctx, s, q, selectItems(picked, "i.batch_id DESC, i.index"), weight.scanItem)
		return page(rows, weight.limit(f.Limit), itemRow.item, func(r itemRow) string { return formatCursor(r.batchID, r.Index+1) }), err
	}

	indexed := f.Name != "" || f.Hash != nil
	var most *int64
	if indexed || f.State != "" && f.State != model.Solved {
		most = new(glanceAt(f.Limit) / 5) // a name takes longer to test than a trait
	}
	p, err := fetch(func(q *search, batches, beyond, wanted string) string {
		var named string
		if f.Name != "" {
			named = ` AND ` + q.named("i.name", f.Name).either()
		}
		return `SELECT * FROM (
			SELECT i.* FROM (SELECT id FROM batches b WHERE ` + batches + ` ORDER BY id DESC) b,
				LATERAL (SELECT * FROM items i WHERE batch_id = b.id AND ` + beyond + ` ORDER BY index) i
			LIMIT ` + q.arg(most) + `) i WHERE ` + wanted + named
	})
	if err != nil || p.Next != nil || most == nil {
		return p, err
	}
	return fetch(func(q *search, batches, beyond, wanted string) string {
		if indexed {
			source := `items`
			if f.Name != "" {
				source = q.named("i.name", f.Name).items()
			}
			// Sorting comes first, so that only the page's own batches are looked up.
			return `SELECT i.* FROM (SELECT * FROM (SELECT * FROM ` + source + ` i WHERE ` + wanted + ` OFFSET 0) i ORDER BY batch_id DESC, index) i,
				LATERAL (SELECT FROM batches b WHERE id = i.batch_id AND ` + batches + ` AND ` + beyond + ` OFFSET 0) b`
		}
		return `SELECT i.* FROM (SELECT id FROM batches b WHERE ` + batches + ` ORDER BY id DESC) b, LATERAL (
			SELECT i.* FROM slices s, LATERAL (SELECT * FROM items WHERE ` + ofSlice + ` OFFSET 0) i
			WHERE s.batch_id = b.id AND s.state = ` + q.arg(f.State) + ` AND ` + beyond + ` AND ` + wanted + ` ORDER BY i.index) i`
	})
}

// narrow adds the conditions on the item i, other than its name.
func (f ItemSearch) narrow(q *search) {
	if f.Hash != nil {
		q.where("i.job_id = (SELECT id FROM jobs WHERE hash = %s)", f.Hash[:])
	}
	q.whereIf(f.State != "", itemState+" = %s", f.State)
}
