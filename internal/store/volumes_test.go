package store_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
	"cairn/internal/store"
	h "cairn/test/harness"
)

// addRules adds the results from one id to another, a second apart in the year 2100. A rule is its own key.
func addRules(from, to int, winners, rule string) string {
	return fmt.Sprintf(`
		WITH added AS (
			INSERT INTO jobs (id, hash, game, input, text_bytes, tail)
			SELECT n, sha256(int8send(n)), 'g', format('{"moves":[%%s]}', %s)::json, 0, '' FROM generate_series(%d, %d) n RETURNING id n, input
		)
		INSERT INTO results (job_id, solved_at, solver_version, winners, misere, moves_key, game, result)
		SELECT n, timestamptz '2100-01-01Z' + n * interval '1 s', 1, %s, false, (input -> 'moves' ->> 0)::bigint, 'g', '{}' FROM added`, rule, from, to, winners)
}

func deleteJobs(condition string) string {
	return `WITH gone AS (DELETE FROM jobs WHERE ` + condition + ` RETURNING id) DELETE FROM results WHERE job_id IN (SELECT id FROM gone)`
}

func mergeAll(t *testing.T, db *store.Store) {
	for h.Must(db.MergeSums(t.Context())) {
		continue
	}
}

// compareRules compares the first pages of groups by rule, and of one rule's results, with plain queries, in random periods up to some second.
func compareRules(t *testing.T, db *store.Store, url, when string, seconds int) {
	random, start := rand.New(rand.NewPCG(7, uint64(len(when)))), time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)
	for range 6 {
		f := model.Filter{Winner: 1 + random.IntN(2), Since: start.Add(time.Duration(random.IntN(seconds)-seconds/3) * time.Second)}
		f.Until = f.Since.Add(time.Duration(seconds/3+random.IntN(seconds)) * time.Second)
		where := fmt.Sprint(when, ": winner ", f.Winner, " from ", f.Since, " to ", f.Until)
		groups := []string{}
		for cursor := new(""); cursor != nil && len(groups) < 60; {
			stats := h.Must(db.Stats(t.Context(), store.StatsQuery{Filter: f, GroupBy: model.GroupBy{Trait: model.MovesKey}, Cursor: *cursor, Limit: 20}))
			for _, g := range stats.Groups {
				groups = append(groups, fmt.Sprint(g.Key, " ", g.Results))
			}
			cursor = stats.Next
		}
		h.Equal(t, where, groups, texts(t, url,
			`SELECT moves_key || ' ' || count(*) FROM results WHERE `+winnerAndTimes+`true GROUP BY moves_key ORDER BY moves_key::text COLLATE "C" LIMIT 60`, f))
		f.Traits = model.Traits{{Trait: model.MovesKey, Least: 1, Most: 1, Text: "1"}}
		h.Equal(t, where+", one rule", firstPages(t, db, f), newestHashes(t, url, f, "moves_key = 1"))
	}
}

func TestRulesAreFoundAndCountedAcrossManyVolumes(t *testing.T) {
	for name, rule := range map[string]string{"scattered": `abs(hashint4(n)) % 9000`, "rising": `100000 + n`, "falling": `900000 - n`, "few": `n % 47`} {
		t.Run(name, func(t *testing.T) {
			db, url := open(t)
			h.Check(db.Migrate(t.Context()))
			h.Exec(url, `INSERT INTO volumes (result_group, since)
				SELECT result_group('g', winners::smallint, NULL, false, NULL), timestamptz '2100-01-01Z' + second * interval '1 s'
				FROM generate_series(1, 2) winners, generate_series(100, 12000, 190 * winners) second`)
			for _, step := range []string{
				addRules(1, 12000, `1 + abs(hashint4(-n::int)) % 2`, `CASE WHEN n % 31 = 0 THEN 1 ELSE `+rule+` END`),
				deleteJobs(`id % 5 = 0 OR id BETWEEN 3000 AND 4000`),
				`UPDATE results SET winners = 3 - winners WHERE job_id % 7 = 0`,
				addRules(3000, 4000, `1`, rule),
			} {
				h.Exec(url, step)
				compareRules(t, db, url, "after "+step, 12000)
				mergeAll(t, db)
				compareRules(t, db, url, "merged after "+step, 12000)
			}
		})
	}
}

func TestAFullVolumeIsFollowedByANewOneAndAnEmptyOneGoes(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	expect := func(when string, volumes, firstHas int64) {
		mergeAll(t, db)
		h.Equal(t, "volumes and the results of the first, "+when,
			[]int64{h.Count(url, `SELECT count(*) FROM volumes`), h.Count(url, `SELECT coalesce(sum(results), 0) FROM sums_by_key WHERE volume NOT IN (SELECT id FROM volumes)`)},
			[]int64{volumes, firstHas})
	}
	h.Exec(url, addRules(1, 24000, `1`, `n`))
	expect("before it is full", 0, 24000)

	// A writer that has looked for its volume holds the next one off, and is not kept waiting.
	conn := h.Must(pgx.Connect(t.Context(), url))
	defer func() { h.Check(conn.Close(t.Context())) }()
	slow := h.Must(conn.Begin(t.Context()))
	h.Must(slow.Exec(t.Context(), addRules(29000, 29000, `1`, `n`)))
	h.Exec(url, addRules(24001, 26000, `1`, `n`))
	expect("while a writer is slow", 0, 26000)
	h.Check(slow.Commit(t.Context()))

	h.Exec(url, addRules(26001, 28000, `1`, `n`))
	expect("once it has committed", 1, 28001)
	h.Exec(url, addRules(29002, 32000, `1`, `n`))
	expect("with later results", 1, 28001)
	compareRules(t, db, url, "in two volumes", 32000)
	h.Exec(url, deleteJobs(`id BETWEEN 24001 AND 29000`))
	expect("with fewer earlier ones", 1, 24000)
	h.Exec(url, deleteJobs(`id > 24000`))
	expect("without the later ones", 0, 24000)
	h.Equal(t, "rows", h.Count(url, `SELECT count(*) FROM sums_by_key`), 24000)
}

func TestRulesThatRepeatFillNoVolumeAndAreMergedWhenItIsFull(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	h.Exec(url, addRules(1, 40000, `1`, `n % 8000`))
	mergeAll(t, db)
	h.Equal(t, "volumes after five results of each rule", h.Count(url, `SELECT count(*) FROM volumes`), 0)
	h.Exec(url, addRules(40001, 42000, `1`, `n`))
	mergeAll(t, db)
	mergeAll(t, db)
	h.Equal(t, "volumes and rows after some new rules", []int64{h.Count(url, `SELECT count(*) FROM volumes`), h.Count(url, `SELECT count(*) FROM sums_by_key`)}, []int64{1, 10000})
	compareRules(t, db, url, "merged", 42000)
}

func TestAWorkerListsItsResultsWhereTheTriggerTakesThemBack(t *testing.T) {
	db, url := open(t)
	ctx := t.Context()
	h.Check(db.Migrate(ctx))
	h.Exec(url, `INSERT INTO volumes (result_group, since)
		SELECT result_group('g', 1::smallint, NULL, true, NULL), now() + hours * interval '1 hour' FROM unnest('{-2, -1, 1}'::int[]) hours`)
	var items []store.NewItem
	for n := range 120 {
		items = append(items, store.NewItem{Need: need, Job: &store.NewJob{Hash: store.Hash{byte(n)}, Game: "g", Version: 1, Input: fmt.Appendf(nil, `{"moves":[%d]}`, n%3)}})
	}
	upload := h.Must(db.BeginUpload(ctx, store.NewBatch{Priority: model.Normal}, time.Minute))
	lease := h.Must(db.Claim(ctx, claim(time.Minute, h.Must(db.AddItems(ctx, upload.Key, 0, items, true)).Tickets[0].SliceID)))
	work := h.Must(db.Load(ctx, lease))
	outcome := solved(work, 1, "SK")
	for i, w := range work {
		rule := (w.JobID - work[0].JobID) % 3
		outcome.Results[i].Game = "g"
		outcome.Results[i].Traits = model.Traits{model.Misere.Holds(i%2 == 0), {Trait: model.MovesKey, Least: rule, Most: rule, Text: fmt.Sprint(rule)}}
	}
	h.Check(db.Settle(ctx, lease, outcome))
	h.Equal(t, "rows, and the results in the present volume",
		[]int64{h.Count(url, `SELECT count(*) FROM sums_by_key`), h.Count(url, `SELECT sum(results) FROM sums_by_key WHERE volume = 2`)}, []int64{6, 60})
	h.Exec(url, deleteJobs(`true`))
	mergeAll(t, db)
	h.Equal(t, "rows after a delete", h.Count(url, `SELECT count(*) FROM sums_by_key`), 0)
}

func TestTheUpgradePutsOlderRulesInVolumes(t *testing.T) {
	db, url := open(t)
	h.Check(db.MigrateWith(t.Context(), migrationsUpTo(3)))
	h.Exec(url, addRules(1, 64000, `CASE WHEN n % 8 = 0 THEN 2 ELSE 1 END`, `CASE WHEN n % 31 = 0 THEN 1 ELSE n END`))
	h.Check(db.Migrate(t.Context()))
	h.Equal(t, "volumes in use", h.Count(url, `SELECT count(DISTINCT volume) FROM sums_by_key`), 4)
	compareRules(t, db, url, "upgraded", 64000)
	h.Exec(url, deleteJobs(`id % 19 = 0`))
	mergeAll(t, db)
	h.Equal(t, "corrections left over", h.Count(url, `SELECT count(*) FROM sums_by_key WHERE results < 0`), 0)
	compareRules(t, db, url, "after a delete", 64000)
}
