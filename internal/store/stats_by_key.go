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
const fewResults = 1000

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
	q := &search{}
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
	q.whereMatches(c.Filter)
	q.where("r." + truthColumn + " IS NOT NULL")
	return `SELECT * FROM (
		SELECT left(` + textOfJob("min(r.job_id)") + `, ` + q.arg(model.KeyTextBytes) + `) COLLATE "C" key_text, ` + keyColumn + `, winners, count(*) results, min(job_id) job_id
		FROM ` + c.eachResult(q) + ` GROUP BY ` + keyColumn + `, winners OFFSET 0
	) n WHERE ` + beyond + ` ORDER BY 1, 2 OFFSET 0`
}

// keysOfSums gives the same for the first keys only. It reads the volumes in rounds of growing size, each volume only as far as the last of
// the best keys so far. As their order is random, a round finds a few pages' worth. The row of rank 0 has no key, and keeps the rounds going.
// Every text sorts before a tilde.
func (c counter) keysOfSums(q *search, beyond string) string {
	key, n := `key_text, `+keyColumn, q.arg(c.Limit+1)+`::int`
	return `
		WITH RECURSIVE wanted AS (
			SELECT id, winners, row_number() OVER (ORDER BY hashint8(id)) place FROM (` + q.volumes(c.Filter, c.period) + `) v
		), rounds (done, rank, ` + key + `, volume, winners, results) AS (
			VALUES (0, 0::bigint, NULL COLLATE "C", NULL::bigint, NULL::bigint, NULL::smallint, NULL::bigint)
			UNION ALL (
				WITH best AS (
					SELECT * FROM rounds WHERE done < (SELECT count(*) FROM wanted)
				), round AS (
					SELECT max(done) done, max(done) * 3 + 1 AS next, coalesce(max(key_text) FILTER (WHERE rank = ` + n + `), '~') bound FROM best
				), found AS (
					SELECT ` + key + `, volume, winners, results FROM best
					UNION ALL
					SELECT ` + key + `, v.id, v.winners, results FROM round JOIN wanted v ON place > done AND place <= next, LATERAL (
						SELECT ` + key + `, sum(results)::bigint results FROM (
							SELECT ` + key + `, ` + q.listedDuring(c.period) + ` results
							FROM ` + q.rowsIn(c.Filter, c.period) + ` AND key_text <= bound AND ` + beyond + ` ORDER BY 1, 2 OFFSET 0
						) r GROUP BY 1, 2 HAVING sum(results) <> 0 ORDER BY 1, 2 LIMIT ` + n + `
					) k
				)
				SELECT (SELECT next FROM round), * FROM (SELECT dense_rank() OVER (ORDER BY key_text NULLS FIRST, ` + keyColumn + `) - 1 AS rank, * FROM found) f
				WHERE rank <= ` + n + `
			)
		)
		SELECT ` + key + `, winners, results, (
			SELECT j.id FROM sums_by_key, unnest(job_ids) listed, LATERAL (SELECT id FROM jobs WHERE id = listed OFFSET 0) j
			WHERE (volume, ` + key + `) = (k.volume, k.key_text, k.` + keyColumn + `) AND k.is_cut LIMIT 1
		) job_id FROM (
			SELECT ` + key + `, winners, sum(results)::bigint results, min(volume) volume, ` + isCut + ` is_cut
			FROM rounds WHERE rank > 0 AND done >= (SELECT count(*) FROM wanted) GROUP BY 1, 2, 3
		) k`
}
