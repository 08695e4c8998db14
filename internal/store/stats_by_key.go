package store

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// fewResults are quicker to fetch and group than to find among all the keys.
const fewResults = 2000

// isCut is the condition that a key_text may be only the start of the text.
const isCut = `length(key_text) = ` + keyTextBytes

func textOfJob(id string) string { return `(SELECT moves_of(input) FROM jobs WHERE id = ` + id + `)` }

// keyedGroups returns a page of the groups by a trait that is a key. The counts say how many results have one.
func (c counter) keyedGroups(ctx context.Context, counts []count, after string) (*model.GroupPage, error) {
	var total int64
	for _, n := range counts {
		if n.Key != nil {
			total += n.Results
		}
	}
	afterText, number, _ := strings.Cut(after, " ")
	afterKey, err := strconv.ParseInt(cmp.Or(number, "0"), 10, 64)
	if err != nil {
		return nil, errBadCursor
	}
	trait := c.GroupBy.Trait
	key := "r." + trait.Column
	q := newSearch(c.Filter)
	q.where("r." + trait.With.Column + " IS NOT NULL")
	beyond := q.fill(`(key_text, key) > (%s, %s)`, afterText, afterKey)
	var groups string
	if c.summed && total > fewResults {
		table := "sums_by_key"
		if _, isAsked := c.Traits.Value(trait); isAsked {
			table = q.groupingFor(c.Traits).sums.table
		}
		keys := `SELECT DISTINCT key_text, ` + key + ` AS key FROM ` + table + ` r WHERE ` + q.all() + ` AND ` + q.overlapping(c.period)
		q.where(key + " = k.key")
		g := keyedGrouping(trait, "k.key_text")
		groups = `
			SELECT k.*, (SELECT job_id FROM ` + q.inGroups(g, c.period) + ` AND ` + q.all() + ` AND ` + isCut + ` LIMIT 1), n.*
			FROM (SELECT * FROM (` + keys + `) k WHERE ` + beyond + ` ORDER BY 1, 2) k, LATERAL (
				SELECT array_agg(winners) winners, array_agg(results) results FROM (
					SELECT winners, sum(results)::bigint results FROM ` + q.counts(g.sums, g, c.period, day, "r.winners") + ` GROUP BY 1 HAVING sum(results) <> 0
				) n HAVING count(*) > 0
			) n`
	} else {
		groups = `
			SELECT * FROM (
				SELECT left(` + textOfJob("min(n.job_id)") + `, ` + keyTextBytes + `) COLLATE "C" key_text, key, min(job_id) job_id, array_agg(winners) winners, array_agg(results) results
				FROM (SELECT ` + key + ` AS key, winners, count(*) results, min(job_id) job_id FROM ` + c.eachResult(q) + ` GROUP BY 1, 2) n GROUP BY key OFFSET 0
			) k WHERE ` + beyond + ` ORDER BY 1, 2`
	}
	type group struct {
		Start, Text string
		Key         int64
		Winners     []uint16
		Results     []int64
	}
	found, err := run(ctx, c.Store, q, `
		SELECT key_text, CASE WHEN `+isCut+` THEN `+textOfJob("g.job_id")+` ELSE key_text END AS whole, key, winners, results
		FROM (`+groups+` LIMIT `+q.arg(c.Limit+1)+`) g ORDER BY key_text, key`, pgx.RowToStructByPos[group])
	p := page(found, c.Limit, func(found group) model.Group {
		g := model.NewGroup(found.Text)
		for i, winners := range found.Winners {
			g.Add(winners, found.Results[i])
		}
		return *g
	}, func(g group) string { return keyCursor(fmt.Sprint(g.Start, " ", g.Key)) })
	return &model.GroupPage{Groups: p.Data, Next: p.Next}, err
}
