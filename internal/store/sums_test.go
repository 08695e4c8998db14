package store_test

import (
	"testing"

	"cairn/internal/model"
	"cairn/internal/store"
	h "cairn/test/harness"
)

func TestTheSumsOfARuleStayFewRowsAndGoWithItsJobs(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	h.Exec(url, `
		INSERT INTO jobs (id, hash, game, input, text_bytes, tail) SELECT n, sha256(int8send(n)), 'g', '{"moves":[1,3]}', 0, '' FROM generate_series(1, 600) n;
		DO $$ BEGIN FOR n IN 1..600 LOOP
			INSERT INTO results (job_id, solved_at, solver_version, winners, misere, moves_key, game, result) VALUES (n, '2026-01-01', 1, 1 + n % 2, false, 7, 'g', '{}');
		END LOOP; END $$`)
	rule := store.StatsQuery{Filter: model.Filter{Traits: model.Traits{{Trait: model.MovesKey, Least: 7, Most: 7, Text: "1,3"}}}, GroupBy: model.GroupBy{Day: true}, Limit: 10}
	for _, step := range []struct {
		sql  string
		wins map[string]int64
	}{
		{``, map[string]int64{"1": 300, "2": 300}},
		{`DELETE FROM results WHERE job_id <= 100`, map[string]int64{"1": 250, "2": 250}},
		{`UPDATE results SET winners = 2`, map[string]int64{"2": 500}},
		{`WITH gone AS (DELETE FROM jobs RETURNING id) DELETE FROM results WHERE job_id IN (SELECT id FROM gone)`, map[string]int64{}},
	} {
		h.Exec(url, step.sql)
		for _, when := range []string{"before a merge", "after it"} {
			stats := h.Must(db.Stats(t.Context(), rule))
			h.Equal(t, step.sql+": "+when, []any{stats.Wins, len(stats.Groups)}, []any{step.wins, min(len(step.wins), 1)})
			h.Must(db.MergeSums(t.Context()))
		}
		h.Equal(t, step.sql+": rows", h.Count(url, `SELECT count(*) FROM sums_by_key`), int64(len(step.wins)))
	}
}
