package store

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// A time or a sequence number is taken before its commit, and so is no cursor: a later one
// can become visible first. The feed's numbers are given after a slice's ending has
// committed, by one transaction at a time. They follow the clock, so that a restored
// copy gives none that a reader of the original has already passed.

const (
	unnumbered = `feed_number IS NULL AND state <> 'pending' AND batch_id > 0`
	numberStep = 1000
)

// NumberEndings gives some slices that have ended their place in the feed, and reports whether there may be more.
func (s *Store) NumberEndings(ctx context.Context) (more bool, err error) {
	if more, err = one[bool](ctx, s.pool, `SELECT EXISTS (SELECT FROM slices WHERE `+unnumbered+`)`); err != nil || !more {
		return false, err
	}
	var statements pgx.Batch
	statements.Queue(`SELECT FROM feed FOR UPDATE`)
	statements.Queue(`
		WITH next AS (
			SELECT greatest(last_number, (extract(epoch FROM now()) * 1e6)::bigint) base,
				ARRAY(SELECT id FROM slices WHERE `+unnumbered+` ORDER BY changed_at, id LIMIT $1 FOR UPDATE SKIP LOCKED) ids
			FROM feed
		), numbered AS (
			UPDATE slices SET feed_number = (SELECT base + array_position(ids, slices.id) FROM next) WHERE id = ANY((SELECT ids FROM next)::bigint[])
		)
		UPDATE feed SET last_number = base + cardinality(ids) FROM next RETURNING cardinality(ids) = $1`, numberStep,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&more) })
	err = send(ctx, s.pool, &statements)
	return more, err
}

// LastFeedNumber returns the last number in the feed, once all that has ended has one.
func (s *Store) LastFeedNumber(ctx context.Context) (int64, error) {
	if err := repeat(ctx, s.NumberEndings); err != nil && !refusesWrites(err) {
		return 0, err
	}
	return one[int64](ctx, s.pool, `SELECT last_number FROM feed`)
}

// FeedStep is a step of the feed, and the last number that there was when it was taken.
type FeedStep struct {
	model.FeedPage
	LastNumber int64
}

// Feed returns the items that ended after a cursor: from the first if that is empty, and none if it is "now".
func (s *Store) Feed(ctx context.Context, after string, labels []string, limit int) (step FeedStep, err error) {
	var number, index int64
	if after != "" && after != "now" {
		if number, index, err = feedCursor.parse(after); err != nil {
			return step, model.Errorf(model.InvalidParameter, "after: expected the word now, or a cursor from an earlier reply's field next")
		}
	}
	if step.LastNumber, err = s.LastFeedNumber(ctx); err != nil {
		return step, err
	}
	if after == "now" {
		number = step.LastNumber + 1
	}
	q := labelled(labels)
	visible, order := `(SELECT true FROM batches b WHERE id = batch_id AND `+q.all()+`)`, `feed_number`
	if len(labels) > 0 { // start from the batches, and keep off the feed's index
		visible, order = `batch_id = ANY(ARRAY(SELECT id FROM batches b WHERE `+q.all()+`))`, `coalesce(feed_number, -1)`
	}
	from := q.arg(number)
	picked := `
		SELECT i.* FROM (SELECT * FROM slices WHERE ` + order + ` BETWEEN ` + from + `::bigint AND ` + q.arg(step.LastNumber) + `::bigint AND ` + visible + ` ORDER BY ` + order + `) s,
			LATERAL (SELECT * FROM items WHERE ` + ofSlice + ` AND index >= CASE s.feed_number WHEN ` + from + ` THEN ` + q.arg(index) + `::bigint ELSE 0 END ORDER BY index) i
		LIMIT ` + q.arg(limit+1)
	var weight pageWeight
	rows, err := run(ctx, s, q, selectItems(picked, "s.feed_number, i.index"), weight.scanItem)
	p := page(rows, weight.limit(limit), itemRow.item, func(r itemRow) string { return feedCursor.format(*r.feedNumber, r.Index+1) })
	step.Data, step.Next = p.Data, cmp.Or(model.Text(p.Next), feedCursor.format(max(number, step.LastNumber+1), 0))
	return step, err
}
