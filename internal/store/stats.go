package store

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/game"
	"cairn/internal/postgres"
	"cairn/model"
)

// StatsQuery asks for stats, and perhaps for a page of their groups.
type StatsQuery struct {
	Filter
	GroupBy model.GroupBy
	// LargestFirst orders the groups by their results, not by their keys. There is then only a first page.
	LargestFirst bool
	Cursor       string
	Limit        int
}

// groupCount is what some results of one group come to: how many had each set of winners.
type groupCount struct {
	Key       *string // nil for those that are in no group
	MovesHash *int64  // these two are for a group by moves
	JobID     *int64
	Winners   []uint16
	Results   []int64
}

func (c groupCount) addTo(totals *model.Totals) {
	for i, winners := range c.Winners {
		totals.Add(winners, c.Results[i])
	}
}

// counter counts the results of one filter.
type counter struct {
	tx           *postgres.Tx
	filter       Filter
	args         args // of the filter
	largestFirst bool
}

// Stats sums up the results that a filter picks.
func (s *Store) Stats(ctx context.Context, query StatsQuery) (stats model.Stats, err error) {
	decoded, err := base64.RawURLEncoding.DecodeString(query.Cursor)
	after := string(decoded)
	if err != nil || model.CleanText(after) != after {
		return stats, errBadCursor
	}
	err = s.search(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		c := counter{tx: tx, filter: query.Filter, largestFirst: query.LargestFirst}
		if c.args, err = filterArgs(ctx, tx, query.Filter); err != nil {
			return err
		}
		stats, err = c.stats(ctx, query.GroupBy, after, query.Limit)
		return err
	})
	return stats, err
}

func (c counter) stats(ctx context.Context, by model.GroupBy, after string, limit int) (model.Stats, error) {
	stats := model.Stats{Totals: model.Totals{Wins: map[string]int64{}}}
	// Every game may have moves of its own. So those groups are not all counted, but fetched a page at a time.
	countBy := by
	if by == model.ByMoves {
		countBy = ""
	}
	counts, err := c.countAll(ctx, countBy)
	if err != nil {
		return stats, err
	}
	for _, count := range counts {
		count.addTo(&stats.Totals)
	}
	if by == model.ByMoves {
		stats.GroupPage, err = c.groupsByMoves(ctx, after, limit)
	} else if by != "" {
		stats.GroupPage = c.pageOfGroups(counts, after, limit)
	}
	if c.largestFirst && stats.GroupPage != nil {
		stats.Next = nil
	}
	return stats, err
}

// countAll counts every group. It takes whole days from the rollup, if that has the filter's columns.
func (c counter) countAll(ctx context.Context, by model.GroupBy) ([]groupCount, error) {
	f := c.filter
	during := periodOf(f)
	grouping := args{"group_by": by, "after_moves": "", "after_hash": 0, "limit": nil}
	const day = 24 * time.Hour
	wholeDays := period{during.since.Add(day - time.Nanosecond).Truncate(day), during.until.Truncate(day)}
	rollupSuffices := !keepsToBatches(f) && f.MinCells == nil && f.MaxCells == nil && f.Moves == game.MovesDigest{} &&
		f.Solver == ""
	if !rollupSuffices || wholeDays.isEmpty() {
		return c.count(ctx, c.oneByOne(), during, grouping)
	}
	counts, err := c.count(ctx, sql("count_whole_days"), wholeDays, grouping)
	if err != nil {
		return nil, err
	}
	for _, edge := range []period{{during.since, wholeDays.since}, {wholeDays.until, during.until}} {
		more, err := c.count(ctx, sql("count_runs"), edge, grouping)
		if err != nil {
			return nil, err
		}
		counts = append(counts, more...)
	}
	return counts, nil
}

// oneByOne returns the statement that counts without the rollup.
func (c counter) oneByOne() postgres.Statement {
	if keepsToBatches(c.filter) {
		return sql("count_results_of_batches")
	}
	return sql("count_runs")
}

func (c counter) count(ctx context.Context, s postgres.Statement, during period, grouping args) ([]groupCount, error) {
	if during.isEmpty() {
		return nil, nil
	}
	arguments := args{"since": during.since, "until": during.until, "largest_first": c.largestFirst}
	maps.Copy(arguments, c.args)
	maps.Copy(arguments, grouping)
	return postgres.All(ctx, c.tx, pgx.RowToStructByPos[groupCount], s, arguments)
}

// pageOfGroups adds up the counts of each key, and returns the first groups after some key.
func (c counter) pageOfGroups(counts []groupCount, after string, limit int) *model.GroupPage {
	byKey := map[string]*model.Group{}
	for _, count := range counts {
		if count.Key == nil || *count.Key <= after {
			continue
		}
		if byKey[*count.Key] == nil {
			byKey[*count.Key] = model.NewGroup(*count.Key)
		}
		count.addTo(&byKey[*count.Key].Totals)
	}
	keys := slices.Sorted(maps.Keys(byKey))
	if c.largestFirst {
		slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(byKey[b].Results, byKey[a].Results) })
	}
	return &model.GroupPage{
		Groups: column(keys[:min(len(keys), limit)], func(key string) model.Group { return *byKey[key] }),
		Next:   nextCursor(keys, limit, groupCursor),
	}
}

func groupCursor(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }

// groupsByMoves returns the first groups after a cursor's text, which has the start of some moves and their hash.
func (c counter) groupsByMoves(ctx context.Context, after string, limit int) (*model.GroupPage, error) {
	afterMoves, digits, _ := strings.Cut(after, " ")
	afterHash, err := strconv.ParseInt(cmp.Or(digits, "0"), 10, 64)
	if err != nil {
		return nil, errBadCursor
	}
	grouping := args{"group_by": model.ByMoves, "after_moves": afterMoves, "after_hash": afterHash, "limit": limit + 1}
	counts, err := c.count(ctx, c.oneByOne(), periodOf(c.filter), grouping)
	if err != nil {
		return nil, err
	}
	shown := counts[:min(len(counts), limit)]
	longMoves, err := c.longMoves(ctx, shown)
	groups := column(shown, func(count groupCount) model.Group {
		group := model.NewGroup(cmp.Or(longMoves[*count.JobID], *count.Key))
		count.addTo(&group.Totals)
		return *group
	})
	cursorAfter := func(count groupCount) string { return groupCursor(fmt.Sprint(*count.Key, " ", *count.MovesHash)) }
	return &model.GroupPage{Groups: groups, Next: nextCursor(counts, limit, cursorAfter)}, err
}

// longMoves returns the whole moves of the groups whose keys may be only their start, by the groups' jobs.
func (c counter) longMoves(ctx context.Context, counts []groupCount) (map[int64]string, error) {
	var jobIDs []int64
	for _, count := range counts {
		if len(*count.Key) == game.MovesStartBytes {
			jobIDs = append(jobIDs, *count.JobID)
		}
	}
	if len(jobIDs) == 0 {
		return nil, nil
	}
	type row struct {
		JobID int64
		Moves string
	}
	rows, err := postgres.All(ctx, c.tx, pgx.RowToStructByPos[row], sql("moves_of_jobs"), args{"jobs": jobIDs})
	moves := map[int64]string{}
	for _, r := range rows {
		moves[r.JobID] = r.Moves
	}
	return moves, err
}

// MergeTotals adds some of the rows that writers have appended to the rollup, and reports whether there may be more.
// It changes no sum, so a reader need not wait for it.
func (s *Store) MergeTotals(ctx context.Context) (more bool, err error) {
	const step = 5000
	type merge struct {
		Rows      int
		LeftEmpty bool
	}
	merged, err := postgres.One(ctx, s.DB, pgx.RowToStructByPos[merge], sql("merge_totals"), args{"limit": step})
	if merged.LeftEmpty {
		_, err = postgres.Exec(ctx, s.DB, sql("drop_empty_totals"), nil)
	}
	return merged.Rows == step, err
}
