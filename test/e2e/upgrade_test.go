package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
	h "cairn/test/harness"
)

// restored returns a cluster whose database is the dump of a release, such as "schema-8".
func restored(t *testing.T, release string) *h.Cluster {
	c := h.New(t)
	h.Exec(t, c.DatabaseURL, read("testdata/releases", release+".sql"))
	return c
}

// rowsBefore keeps what the old tables say, in the form that rowsAfter gives it.
const rowsBefore = `
	CREATE SCHEMA plain;
	CREATE TABLE plain.results AS
	SELECT job_id, solved_at, solver_version, game, winners, players, cells, misere, moves_key, result::text
	FROM results;
	CREATE TABLE plain.items AS
	SELECT batch_id, index, slice_id, job_id, file, name FROM items WHERE batch_id > 0`

var rowsAfter = map[string]string{
	"plain.results": `SELECT id, solved_at, version, game, winners, players, job.cells, misere, moves_hash, document
		FROM results, unnest(job_ids, cells, documents) AS job (id, cells, document)`,
	"plain.items": `SELECT batch_id, index, slice_id, job_id, file, name FROM item_rows WHERE batch_id > 0`,
}

func TestAnUpgradeShowsProgressAndSurvivesKills(t *testing.T) {
	t.Parallel()
	for _, release := range []string{"schema-3", "schema-8"} {
		c := restored(t, release)
		h.Exec(t, c.DatabaseURL, read("testdata/old_history.sql"))
		h.Exec(t, c.DatabaseURL, rowsBefore)
		for _, step := range []string{"migration 9", `results: [1-9]\d%`, `items: [1-9]\d%`} {
			migration := h.Start(t, c.Command("cairn", "migrate"))
			migration.Await(step + "|the schema is at")
			migration.Kill()
		}
		h.Contains(t, c.Cairn("migrate").Expect(t, 0).Stderr,
			fmt.Sprint("the schema is at version ", postgres.LatestSchema()))
		for before, after := range rowsAfter {
			const difference = `SELECT count(*)
				FROM ((TABLE %[1]s EXCEPT ALL %[2]s) UNION ALL (%[2]s EXCEPT ALL TABLE %[1]s)) d`
			differing := fmt.Sprintf(difference, before, after)
			h.Equal(t, release+": rows that differ from "+before, c.Count(differing), 0)
		}
		h.Equal(t, "cache hits", c.Count(`SELECT count(*) FROM cache_hits WHERE job_id > 10000`), 10)
		h.Equal(t, "their slices", c.Count(`SELECT count(*) FROM slices WHERE id >= 3000`), 0)
		checkOldHistory(t, c.API())
	}
}

// checkOldHistory compares what the API says of testdata/old_history.sql with the plain tables.
func checkOldHistory(t *testing.T, api *h.API) {
	for query, condition := range map[string]string{
		"":                                    "true",
		"winner=2&since=2026-01-02T03:04:05Z": "winners & 2 <> 0 AND solved_at >= '2026-01-02T03:04:05Z'",
		"min_cells=40&players=3":              "cells >= 40 AND players = 3",
		"moves=1,5":                           "job_id > 10000 AND job_id % 120 = 3",
		"batch=old102&tie=true&until=2026-01-05": `winners = 3 AND solved_at < '2026-01-05Z'
			AND job_id IN (SELECT job_id FROM plain.items WHERE batch_id = 102)`,
	} {
		want := api.Cluster.Count(`SELECT count(*) FROM plain.results WHERE ` + condition)
		h.Equal(t, query, h.Decode[model.Stats](api.Get("/v1/stats?"+query), 200).Results, want)
	}
	ties := api.Cluster.Count(`SELECT count(*) FROM plain.items JOIN plain.results USING (job_id)
		WHERE batch_id = 102 AND winners = 3`)
	h.Equal(t, "a batch's own ties", h.Decode[model.BatchStats](api.Get("/v1/batches/old102/stats"), 200).Ties, ties)
	for query, want := range map[string]int{
		"items?name=case77777.in":    1,
		"items?name=many.in%2312345": 1,
		"items?name=tests/case9999*": 11,
		"batches?name=final":         1,
	} {
		h.Equal(t, query, len(every[any](api, "/v1/"+query, 10)), want)
	}
}

func TestADatabaseThatWasLeftAtSchema6Or7Opens(t *testing.T) {
	t.Parallel()
	for state, leftAt := range map[string]string{
		"6": `DROP INDEX sweeps_by_id, slices_in_feed, items_by_job, results_by_group;
			CREATE INDEX items_of_job ON items (job_id);
			UPDATE schema_migrations SET version = 6`,
		"in the middle of 7": `UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'slices_in_feed'::regclass;
			DROP INDEX results_by_group; UPDATE schema_migrations SET version = 7, dirty = true`,
		"7":                  `DELETE FROM sums_by_time; UPDATE schema_migrations SET version = 7`,
		"in the middle of 8": `UPDATE schema_migrations SET dirty = true`,
	} {
		t.Run(state, func(t *testing.T) {
			c := restored(t, "schema-8")
			h.Exec(t, c.DatabaseURL, leftAt)
			checkRelease(t, c, "schema-8")
			h.Equal(t, "invalid indexes", c.Count(`SELECT count(*) FROM pg_index WHERE NOT indisvalid`), 0)
		})
	}
}

func TestAnUpgradeKeepsGrantsCursorsAndLabels(t *testing.T) {
	t.Parallel()
	c := restored(t, "schema-8")
	h.Exec(t, c.DatabaseURL, `
		CREATE ROLE old_reader LOGIN; GRANT SELECT ON cairn_results, cairn_items, cairn_batches TO old_reader;
		CREATE VIEW their_report AS SELECT i.name, r.answer FROM cairn_items i JOIN cairn_results r USING (hash);
		UPDATE batches SET labels = ARRAY[U&'e\0301'] WHERE id = 6`)
	api := c.API()
	reader := strings.Replace(c.DatabaseURL, "cairn@", "old_reader@", 1)
	for view, want := range map[string]int64{
		"cairn_results":                        8,
		"cairn_items WHERE answer IS NOT NULL": 8,
		"cairn_batches":                        4,
	} {
		h.Equal(t, view, h.Count(t, reader, `SELECT count(*) FROM `+view), want)
	}
	h.Equal(t, "a view of the operator's own", c.Count(`SELECT count(*) FROM their_report`), 8)
	h.Equal(t, "a label in decomposed form", len(every[model.Batch](api, "/v1/batches?label=%C3%A9", 10)), 1)

	// Schema 8 gave these cursors: after the second board of one commit, the fourth item, and the rule 1,3.
	h.Equal(t, "results after a cursor", len(results(api, "cursor=hpjuoaages-2").Data), 1)
	h.Equal(t, "items after a cursor",
		h.Decode[model.Page[model.Item]](api.Get("/v1/items?cursor=1_4"), 200).Data[0].Index, 4)
	reply := api.Get("/v1/stats?group_by=moves&cursor=MSwzIC0xMTgyNDkxODEwMjMxMzUxNTA2")
	groups := h.Decode[model.Stats](reply, 200).Groups
	h.Equal(t, "groups after a cursor", []string{groups[0].Key, groups[1].Key}, []string{"1,3,4", "any"})
	c.Worker()
	h.Contains(t, api.Get("/v1/feed?wait=60s&after=hpjuob965l.0").Body, `{"data":[{"batch":"ztr5zuhpek43","index":0`)
}

func TestAMapSweepThatNobodyHadReadGetsItsBestRows(t *testing.T) {
	t.Parallel()
	c := restored(t, "schema-8")
	const summary = `SELECT hashtext(summary::text) FROM sweep_questions WHERE id = 3`
	chosen := c.Count(summary)
	h.Exec(t, c.DatabaseURL, `UPDATE sweep_questions SET rechosen = false, summary = '{}' WHERE id = 3`)
	api := c.API()
	c.Worker()
	h.Equal(t, "rows", api.FinishSweep(model.Sweep{ID: "fy6ru7vrjnlj"}).Counts, model.RowCounts{Total: 63, Solved: 63})
	h.Equal(t, "the summary", c.Count(summary), chosen)
}

// oldStatements are what the processes of both releases run to lease a slice, to fail one, to take their turn
// at maintenance, and to record that they are alive.
var oldStatements = []string{
	`UPDATE slices SET generation = generation + 1, lease_until = now() + interval '10 s' WHERE state = 'pending'`,
	`UPDATE slices SET state = 'failed' WHERE id = 1 AND generation = 1`,
	`UPDATE deployment SET reconciled_at = now()`,
	`INSERT INTO workers (id, version, memory_bytes, reserved_bytes, concurrency, largest_class)
		VALUES ('old', '', 0, 0, 1, 8)
		ON CONFLICT (id) DO UPDATE SET seen_at = now()`,
}

func TestAForgottenProcessStopsTheUpgradeAndCanDoNothingAfterIt(t *testing.T) {
	t.Parallel()
	for _, signOfLife := range oldStatements[2:] {
		c := restored(t, "schema-3")
		old := h.Must(pgx.Connect(t.Context(), c.DatabaseURL))(t)
		running, stop := context.WithCancel(t.Context())
		stopped := make(chan struct{})
		h.Must(old.Exec(t.Context(), signOfLife))(t)
		go func() {
			defer close(stopped)
			for ; running.Err() == nil; time.Sleep(500 * time.Millisecond) {
				h.Must(old.Exec(t.Context(), signOfLife))(t)
			}
		}()
		h.Contains(t, c.Cairn("migrate").Expect(t, 1).Stderr, "an earlier release is running", "stop them all")
		h.Contains(t, h.Run(t, c.Command("cairn-worker")).Expect(t, 3).Stderr, "an earlier release is running")
		h.Equal(t, "version", c.Count(`SELECT version FROM schema_migrations WHERE NOT dirty`), 3)
		c.Cairn("keys", "revoke", "fixture").Expect(t, 0)
		stop()
		<-stopped

		c.Cairn("migrate").Expect(t, 0)
		for _, statement := range oldStatements {
			_, err := old.Exec(t.Context(), statement)
			h.Contains(t, fmt.Sprint(err), "does not exist")
		}
		h.Check(t, old.Close(t.Context()))
	}
}

func TestEveryProgramRefusesANewerSchema(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	c.Cairn("migrate").Expect(t, 0)
	h.Exec(t, c.DatabaseURL, `UPDATE schema_migrations SET version = version + 1`)
	for _, command := range []string{
		"cairn-api --listen 127.0.0.1:0", "cairn-worker", "cairn-worker --no-migrate",
		"cairn migrate", "cairn prune --older-than 1d", "cairn keys create a --role read", "cairn doctor",
	} {
		words := strings.Fields(command)
		out := h.Run(t, c.Command(words[0], words[1:]...))
		h.Equal(t, command+" fails", out.Status != 0, true)
		h.Contains(t, out.Stdout+out.Stderr, "this build knows only up to")
	}
}
