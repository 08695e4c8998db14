package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// A time or a sequence number is taken before its commit, and so is no cursor: a later one
// can become visible first. The feed's numbers are given after a slice's ending has
// committed, by one transaction at a time. They follow the clock, so that a restored
// copy gives none that a reader of the original has already passed.

// NumberEndings gives some slices that have ended their place in the feed, and reports whether there may be more.
func (s *Store) NumberEndings(ctx context.Context) (more bool, err error) {
	const step = 1000
	if lag, err := s.FeedLag(ctx, time.Time{}); err != nil || !lag.Behind {
		return false, err
	}
	var numbered int
	err = s.Transact(ctx, func(tx *postgres.Tx) error {
		tx.Queue(sql("hold_feed"), nil)
		tx.Queue(sql("number_endings"), args{"limit": step}).
			QueryRow(func(row pgx.Row) error { return row.Scan(&numbered) })
		return nil
	})
	return numbered == step, err
}

// FeedLag says whether something that had ended by a time has yet to get its place in the feed.
type FeedLag struct {
	Time   time.Time
	Behind bool
}

// FeedLag returns the lag as of a time. The zero time stands for now, by the clock of Postgres.
func (s *Store) FeedLag(ctx context.Context, at time.Time) (FeedLag, error) {
	arguments := args{"time": orNull(at)}
	return postgres.One(ctx, s.DB, pgx.RowToStructByPos[FeedLag], sql("has_unnumbered_endings"), arguments)
}

// LastFeedNumber returns the last number in the feed.
func (s *Store) LastFeedNumber(ctx context.Context) (int64, error) {
	return postgres.Value[int64](ctx, s.DB, sql("last_feed_number"), nil)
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
			return step, model.Errorf(model.InvalidParameter,
				"after: expected the word now, or a cursor from an earlier reply's field next")
		}
	}
	cursorAfter := func(r itemRow) string { return feedCursor.format(r.FeedNumber, r.Index+1) }
	err = s.search(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		if step.LastNumber, err = postgres.Value[int64](ctx, tx, sql("last_feed_number"), nil); err != nil {
			return err
		}
		if after == "now" {
			number = step.LastNumber + 1
		}
		arguments := args{"from_number": number, "from_index": index, "labels": model.NormalLabels(labels)}
		page, err := itemsPage(ctx, tx, sql("feed_page"), arguments, limit, cursorAfter)
		step.Data = page.Data
		step.Next = feedCursor.format(max(number, step.LastNumber+1), 0)
		if page.Next != nil {
			step.Next = *page.Next
		}
		return err
	})
	return step, err
}
