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
const fewResults = 4000

// isCut is the condition that a key_text may be only the start of the text.
var isCut = fmt.Sprint(`length(key_text) = `, model.KeyTextBytes)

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
	q := newSearch(c.Filter)
	beyond := `true` // an index would check even an empty bound at every entry
	if after != "" {
		beyond = q.fill(`(key_text, `+keyColumn+`) > (%s, %s)`, afterText, afterKey)
	}
	countKeys := c.keysOfResults
	if _, hasKey := c.Traits.Key(); c.summed && (hasKey || total > fewResults) {
		countKeys = c.keysOfSums
	}
	type group struct {
		Start, Text string
		Key         int64
		Winners     []uint16
		Results     []int64
	}
	found, err := run(ctx, c.Store, q, `
		SELECT key_text, CASE WHEN `+isCut+` THEN `+textOfJob("g.job_id")+` ELSE key_text END AS whole, key, winners, results FROM (
			SELECT key_text, `+keyColumn+` AS key, min(job_id) job_id, array_agg(winners) winners, array_agg(results) results
			FROM (`+countKeys(q, beyond)+`) n GROUP BY 1, 2 ORDER BY 1, 2 LIMIT `+q.arg(c.Limit+1)+`
		) g ORDER BY key_text, key`, pgx.RowToStructByPos[group])
	p := page(found, c.Limit, func(found group) model.Group {
		g := model.NewGroup(found.Text)
		for i, winners := range found.Winners {
			g.Add(winners, found.Results[i])
		}
		return *g
	}, func(g group) string { return keyCursor(fmt.Sprint(g.Start, " ", g.Key)) })
	return &model.GroupPage{Groups: p.Data, Next: p.Next}, err
}

// keysOfResults counts all the results by key and winners. Each count has one of its jobs, which can tell the key's whole text.
// They come sorted, so that only the keys of the page are grouped.
func (c counter) keysOfResults(q *search, beyond string) string {
	q.where("r." + truthColumn + " IS NOT NULL")
	return `SELECT * FROM (
		SELECT left(` + textOfJob("min(r.job_id)") + `, ` + q.arg(model.KeyTextBytes) + `) COLLATE "C" key_text, ` + keyColumn + `, winners, count(*) results, min(job_id) job_id
		FROM ` + c.eachResult(q) + ` GROUP BY ` + keyColumn + `, winners OFFSET 0
	) n WHERE ` + beyond + ` ORDER BY 1, 2 OFFSET 0`
}

// keysOfSums gives the same for the first keys only. The index passes over those of other times without fetching them.
func (c counter) keysOfSums(q *search, beyond string) string {
	rows := `sums_by_key r WHERE ` + q.overlapping(c.period) + ` AND ` + q.all()
	if asked, hasKey := c.Traits.Key(); hasKey {
		rows += ` AND key_text = ` + q.arg(asked.Text)
	}
	key := `key_text, ` + keyColumn
	return `
		SELECT ` + key + `, n.*, (
			SELECT j.id FROM sums_by_key r, unnest(job_ids) listed, LATERAL (SELECT id FROM jobs WHERE id = listed OFFSET 0) j
			WHERE (` + truthColumn + `, ` + key + `) = (truth, k.key_text, k.` + keyColumn + `) AND k.is_cut LIMIT 1
		) job_id
		FROM unnest(` + eitherTruth + `) truth, LATERAL (
			SELECT ` + key + `, ` + isCut + ` is_cut, array_agg(winners) winners, array_agg(results) results FROM (
				SELECT ` + key + `, winners, ` + q.listedDuring(c.period) + ` results
				FROM ` + rows + ` AND ` + truthColumn + ` = truth AND ` + beyond + ` ORDER BY 1, 2 OFFSET 0
			) r GROUP BY 1, 2 HAVING sum(results) <> 0 ORDER BY 1, 2 LIMIT ` + q.arg(c.Limit+1) + `
		) k, LATERAL (SELECT winners, sum(results)::bigint results FROM unnest(k.winners, k.results) r (winners, results) GROUP BY 1 HAVING sum(results) <> 0) n`
}
