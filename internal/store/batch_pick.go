package store

import (
	"context"
	"math"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// batchPick is a filter, and the way to its batches.
type batchPick struct {
	model.BatchFilter
	oldest, newest int64  // that can pass
	source         source // nil to walk them all
}

// source selects the ids of a pick's batches, newest first. It may repeat them, and have others too.
type source func(*search, batchPick) string

// pickBatches finds the ends of a filter's period, among the batches up to some id, and the sparsest of its sources and some others.
func (s *Store) pickBatches(ctx context.Context, f model.BatchFilter, newest int64, sources ...source) (p batchPick, err error) {
	p = batchPick{BatchFilter: f, oldest: 1, newest: newest}
	if len(f.Labels) > 0 {
		sources = append(sources, batchesWithLabels)
	}
	if f.State != "" {
		sources = append(sources, batchesInState)
	}
	indexed, err := s.fullyMigrated(ctx)
	if indexed && f.Name != "" {
		sources = append(sources, column(askName(f.Name).lookups(), batchesOfName)...)
	}
	if indexed && (!f.Since.IsZero() || !f.Until.IsZero()) {
		p.oldest, p.newest, err = s.endsOfPeriod(ctx, p)
	}
	if err == nil {
		p.source, err = s.sparsest(ctx, p, sources)
	}
	return p, err
}

// sampleBatches is how many of a source's batches tell how sparse it is.
const sampleBatches = 500

// sparsest returns a source that has few batches, or else the one whose first reach back furthest.
func (s *Store) sparsest(ctx context.Context, p batchPick, sources []source) (best source, err error) {
	if len(sources) == 1 {
		return sources[0], nil
	}
	var furthest int64 = math.MaxInt64
	for _, from := range sources {
		q := &search{}
		reach, err := run(ctx, s, q, `SELECT * FROM (`+from(q, p)+`) b OFFSET `+q.arg(sampleBatches)+` LIMIT 1`, pgx.RowTo[int64])
		if err != nil || len(reach) == 0 {
			return from, err
		}
		if reach[0] < furthest {
			best, furthest = from, reach[0]
		}
	}
	return best, nil
}

// holds returns the condition that an id lies between the pick's ends.
func (p batchPick) holds(q *search, id string) string {
	return id + q.fill(` BETWEEN %s::bigint AND %s::bigint`, p.oldest, p.newest)
}

// blockBits is how many low bits of a batch's id do not count for its block, with which the indexes of names and times start. A migration has it too.
const blockBits = `11`

// blocks is a FROM clause for each block of some bits that has batches in a range of ids, newest or oldest first. It jumps the gaps between ids.
func blocks(bits, inRange string, descending bool) string {
	order, beyond := `id`, `id >= (block + 1) << `+bits
	if descending {
		order, beyond = `id DESC`, `id < block << `+bits
	}
	first := func(condition string) string {
		return `(SELECT id >> ` + bits + ` FROM batches WHERE ` + condition + ` ORDER BY ` + order + ` LIMIT 1)`
	}
	return `LATERAL (
		WITH RECURSIVE each (block) AS (` + first(inRange) + ` UNION ALL SELECT next.* FROM each, LATERAL ` + first(inRange+` AND `+beyond) + ` next) TABLE each) blocks`
}

// endsOfPeriod returns the oldest and the newest batch of the pick's period, or 1 and 0. Ids are not quite in the order of times.
func (s *Store) endsOfPeriod(ctx context.Context, p batchPick) (oldest, newest int64, err error) {
	q, during := &search{}, periodOf(p.Since, p.Until)
	end := func(extreme string, descending bool) string {
		return `(SELECT id FROM ` + blocks(blockBits, p.holds(q, "id"), descending) + `, LATERAL (
			SELECT ` + extreme + `(id) id FROM (
				SELECT id FROM batches WHERE id >> ` + blockBits + ` = block AND ` + q.fill(`created_at >= %s AND created_at < %s`, during.from, during.to) + ` ORDER BY created_at OFFSET 0
			) b WHERE ` + p.holds(q, "id") + ` HAVING count(*) > 0
		) b LIMIT 1)`
	}
	ends, err := run(ctx, s, q, `SELECT ARRAY[coalesce(`+end("min", false)+`, 1), coalesce(`+end("max", true)+`, 0)]`, pgx.RowTo[[2]int64])
	if err != nil {
		return 0, 0, err
	}
	return ends[0][0], ends[0][1], nil
}

// storedStates are those in which the table may have the pick's batches.
func (p batchPick) storedStates() []model.BatchState {
	switch p.State {
	case "":
		return []model.BatchState{model.BatchReceiving, model.BatchRunning, model.BatchCancelled, model.BatchAborted}
	case model.BatchDone:
		return []model.BatchState{model.BatchRunning}
	}
	return []model.BatchState{p.State}
}

func batchesOfName(l lookup) source {
	return func(q *search, p batchPick) string {
		inState := unionOf(l, func(r keyRange) string {
			return `SELECT id FROM batches WHERE id >> ` + blockBits + ` = block AND state = stored AND ` + r.exists + ` AND ` + r.holds(q) + ` ORDER BY ` + r.key
		})
		return `SELECT id FROM ` + blocks(blockBits, p.holds(q, "id"), true) + `, LATERAL (
			SELECT id FROM (SELECT id FROM unnest(` + q.arg(p.storedStates()) + `::text[]) stored, LATERAL (` + inState + `) b OFFSET 0) b
			WHERE ` + p.holds(q, "id") + ` ORDER BY id DESC OFFSET 0) b`
	}
}

func batchesWithLabels(q *search, p batchPick) string {
	return `SELECT id FROM unnest(` + q.idsWith(p.Labels) + `) id WHERE ` + p.holds(q, "id") + ` ORDER BY id DESC`
}

func batchesInState(q *search, p batchPick) string {
	if p.State == model.BatchRunning {
		return batchesWithSlices(model.Pending)(q, p)
	}
	return `SELECT id FROM batches WHERE state COLLATE "C" = ` + q.arg(p.storedStates()[0]) + ` AND ` + p.holds(q, "id + 0") + ` ORDER BY id + 0 DESC`
}

func batchesWithSlices(state model.State) source {
	return func(q *search, p batchPick) string {
		return `SELECT DISTINCT ` + indexedBatch + ` FROM slices WHERE state COLLATE "C" = ` + q.arg(state) + ` AND ` + p.holds(q, indexedBatch) + ` ORDER BY 1 DESC`
	}
}

// search starts with the conditions on the batch b, of which the first says what kind of row is sought.
func (p batchPick) search(kind string) *search {
	q := &search{conditions: []string{kind}}
	q.conditions = append(q.conditions, p.holds(q, "b.id"))
	q.whereIf(len(p.Labels) > 0, "b.labels @> %s", p.Labels)
	q.whereIf(!p.Since.IsZero(), "b.created_at >= %s", p.Since)
	q.whereIf(!p.Until.IsZero(), "b.created_at < %s", p.Until)
	q.whereIf(p.State != "", "CASE WHEN b.state = 'running' AND "+hasPending+" IS NULL THEN 'done' ELSE b.state END = %s", p.State)
	if p.Name != "" {
		q.conditions = append(q.conditions, askName(p.Name).matches(q, "b.name"))
	}
	return q
}

// batches is a FROM clause for the ids of the batches b that pass a search, newest first.
func (p batchPick) batches(q *search) string {
	if p.source == nil {
		return `(SELECT id FROM batches b WHERE ` + q.all() + ` ORDER BY id DESC) b`
	}
	return `(
		SELECT b.id FROM (SELECT id, lag(id) OVER () AS before FROM (` + p.source(q, p) + `) s (id)) s, ` + passing(q, "s.id") + `
		WHERE s.id IS DISTINCT FROM before) b`
}

// passing joins the batch b of some id, if it passes.
func passing(q *search, id string) string {
	return `LATERAL (SELECT id FROM (SELECT * FROM batches WHERE id = ` + id + ` OFFSET 0) b WHERE ` + q.all() + ` OFFSET 0) b`
}
