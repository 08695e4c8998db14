package store_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"cairn/internal/model"
	"cairn/internal/store"
	h "cairn/test/harness"
)

// manySizes adds the boards from one number to another. They have 6,000 sizes, a third of them beyond 31 bits, come in no order,
// and lie ever further apart over four years, so that rows of every width hold several.
const manySizes = `
	WITH added AS (
		INSERT INTO jobs (id, hash, game, input, text_bytes, tail) SELECT n, sha256(int8send(n)), 'g', '{}', 0, '' FROM generate_series($1::int, $2) n RETURNING id::int n
	)
	INSERT INTO results (job_id, solved_at, solver_version, winners, players, cells, game, result)
	SELECT n, timestamptz '2026-01-01Z' + (hashint4(n) & 16383) ^ 3 * interval '30 us', 1, 1 + n % 2, 2, (1 + abs(hashint4(-n) % 6000))::bigint << 19, 'g', '{}' FROM added`

// allDays follows the pages of stats by day. Each must be full, but for the last, and have the total of them all.
func allDays(t *testing.T, db *store.Store, f model.Filter, limit int, total int64) []string {
	days := []string{}
	for cursor := new(""); cursor != nil; {
		stats := h.Must(db.Stats(t.Context(), store.StatsQuery{Filter: f, GroupBy: model.GroupBy{Day: true}, Cursor: *cursor, Limit: limit}))
		h.Equal(t, "total beside a page of days", stats.Results, total)
		for _, g := range stats.Groups {
			days = append(days, fmt.Sprint(g.Key, " ", g.Results))
		}
		if cursor = stats.Next; cursor != nil {
			h.Equal(t, "days on a page", len(stats.Groups), limit)
		}
	}
	return days
}

func plainDays(t *testing.T, url string, f model.Filter, condition string) []string {
	return texts(t, url, `SELECT to_char(solved_at AT TIME ZONE 'UTC', 'YYYY-MM-DD ') || count(*) FROM results WHERE `+winnerAndTimes+condition+`
		GROUP BY to_char(solved_at AT TIME ZONE 'UTC', 'YYYY-MM-DD ') ORDER BY 1`, f)
}

func TestTheSumsOfManySizesStayExactAndFew(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	random := rand.New(rand.NewPCG(7, 8))
	someTime := func() time.Time {
		n := time.Duration(random.IntN(17000))
		return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Add(n * n * n * 30 * time.Microsecond)
	}
	compare := func(when string) {
		for range 20 {
			size := model.Span{Trait: model.Cells, Least: random.Int64N(6000)}
			if size.Most = size.Least + random.Int64N(1<<random.IntN(14)); size.Most > 6000 {
				size.Most = math.MaxInt64 >> 19
			}
			size.Least, size.Most = size.Least<<19, (size.Most+1)<<19-1
			f := model.Filter{Traits: model.Traits{size}, Winner: 1 + random.IntN(2), Since: someTime(), Until: someTime()}
			if f.Until.Before(f.Since) {
				f.Since, f.Until = f.Until, f.Since
			}
			asked := fmt.Sprint(when, ", ", size.Least, " to ", size.Most, " cells, ", f.Since, " to ", f.Until)
			bySize := fmt.Sprintf(`cells BETWEEN %d AND %d`, size.Least, size.Most)
			want := h.Count(url, `SELECT count(*) FROM results WHERE `+winnerAndTimes+bySize, f.Winner, f.Since, f.Until)
			h.Equal(t, asked, h.Must(db.Stats(t.Context(), store.StatsQuery{Filter: f})).Results, want)
			h.Equal(t, asked+", by day", allDays(t, db, f, 5+random.IntN(200), want), plainDays(t, url, f, bySize))
			h.Equal(t, asked+", pages", firstPages(t, db, f), newestHashes(t, url, f, bySize))
		}
	}

	h.Exec(url, manySizes, 0, 19999)
	compare("at first")
	for from := 20000; from < 22000; from += 10 {
		h.Exec(url, manySizes, from, from+9)
		h.Must(db.Stats(t.Context(), store.StatsQuery{}))
	}
	compare("after small additions")
	if most := h.Count(url, `SELECT max(n) FROM (SELECT count(*) n FROM sums_by_time GROUP BY width, solved_at, winners, base) c`); most > 12 {
		t.Errorf("after 200 folds, one count lies in %d rows", most)
	}
	for _, change := range []string{
		`DELETE FROM results WHERE job_id % 500 = 0`,
		`UPDATE results SET winners = 2 WHERE job_id % 301 = 0`,
		`DELETE FROM results WHERE cells >> 19 < 5000`,
		`DELETE FROM results WHERE job_id > 3`,
		`DELETE FROM results`,
	} {
		h.Exec(url, change)
		compare("after " + change)
	}
	h.Equal(t, "rows left", h.Count(url, `SELECT count(*) FROM sums_by_time`), 0)
}

func TestChangesAreFoldedOnceTheyPauseOrFillAStep(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	var next int
	for _, step := range []struct{ statements, left int64 }{{3, 3}, {4, 7}, {0, 0}, {30, 30}, {30, 10}, {0, 10}, {0, 0}} {
		for range step.statements {
			h.Exec(url, manySizes, next, next)
			next++
		}
		h.Must(db.FoldChanges(t.Context()))
		h.Equal(t, fmt.Sprint("changes left of ", next), h.Count(url, `SELECT count(*) FROM result_changes`), step.left)
	}
}
