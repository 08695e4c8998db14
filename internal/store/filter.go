package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// newSearch starts with a filter's conditions on the traits of r, which may be a result or a row of sums.
func newSearch(f model.Filter) *search {
	q := &search{}
	q.whereMatches(f)
	return q
}

func (q *search) whereMatches(f model.Filter) {
	q.whereIf(f.Game != "", "r.game = %s", f.Game)
	q.whereIf(f.Winner != 0, "r.winners & %s <> 0", winnerBits(max(f.Winner, 1)))
	q.whereIf(f.Tie != nil, "(r.winners & (r.winners - 1) <> 0) = %s", f.Tie)
	for _, span := range f.Traits {
		value := "%s::bigint"
		if span.Trait.Bytes == boolean {
			value = "%s::int::boolean"
		}
		if span.Least == span.Most {
			q.where("r."+span.Trait.Column+" = "+value, span.Least)
		} else {
			q.where("r."+span.Trait.Column+" BETWEEN "+value+" AND "+value, span.Least, span.Most)
		}
	}
}

// matchingBut returns a filter's conditions on r, without those on some traits, and does not add them to the search's own.
func (q *search) matchingBut(f model.Filter, traits ...*model.Trait) string {
	f.Traits = slices.DeleteFunc(slices.Clone(f.Traits), func(s model.Span) bool { return slices.Contains(traits, s.Trait) })
	apart := search{args: q.args}
	apart.whereMatches(f)
	q.args = apart.args
	return apart.all()
}

// The index of groups has the results of equal traits together, in order of time.
const (
	// resultGroup is the group of r, which may be a result or a row of sums.
	resultGroup = `result_group(r.game, r.winners, r.players, r.misere, r.cells)`
	// groupTime is the time as that index has it.
	groupTime = `date_bin('1 microsecond', r.solved_at, 'epoch')`
)

// inGroups is a FROM and a WHERE clause for the results r in a period, of the groups that match.
func (q *search) inGroups(f model.Filter, p period) string {
	return `results r WHERE ` + resultGroup + ` = ANY(ARRAY(SELECT key FROM (` + q.groups(f, p) + `) g)) AND ` + q.fill(groupTime+" >= %s AND "+groupTime+" < %s", p.from, p.to)
}

// scope is the batches that a filter keeps to, by id or label.
type scope struct {
	batchIDs []int64
	items    int64  // that are solved
	results  period // in which theirs lie
}

// scopeOf returns nil for a filter that keeps to no batches.
func (s *Store) scopeOf(ctx context.Context, f model.Filter) (*scope, error) {
	if f.Batch == "" && len(f.Labels) == 0 {
		return nil, nil
	}
	q := labelled(f.Labels)
	if f.Batch != "" {
		id, err := s.BatchKey(ctx, f.Batch)
		if err != nil {
			return nil, err
		}
		q.where("b.id = %s", id)
	}
	found, err := run(ctx, s, q, `
		SELECT ids, s.* FROM (SELECT ARRAY(SELECT id FROM batches b WHERE `+q.all()+`) ids OFFSET 0) b, LATERAL (
			SELECT coalesce(sum(size), 0), coalesce(min(oldest_result), now()), coalesce(max(newest_result), now()) + interval '1 microsecond'
			FROM slices WHERE batch_id = ANY(ids) AND state = 'solved'
		) s`, func(row pgx.CollectableRow) (found *scope, err error) {
		found = &scope{}
		return found, row.Scan(&found.batchIDs, &found.items, &found.results.from, &found.results.to)
	})
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

// resultsOf selects the results of a scope's solved items, each once.
func (q *search) resultsOf(in *scope) string {
	return `(
		SELECT * FROM results WHERE job_id = ANY(ARRAY(
			SELECT i.job_id FROM slices s, LATERAL (SELECT job_id FROM items WHERE ` + ofSlice + ` OFFSET 0) i
			WHERE s.batch_id = ANY(` + q.arg(in.batchIDs) + `) AND s.state = 'solved')) OFFSET 0)`
}
