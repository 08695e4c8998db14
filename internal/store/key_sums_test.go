package store_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
	"cairn/internal/store"
	h "cairn/test/harness"
)

// oneRule is 18,000 results of one day, in commits of 30 that overlap in time, and come in no order.
const oneRule = `
	INSERT INTO jobs (id, hash, game, input, text_bytes, tail) SELECT n, sha256(int8send(n)), 'g', '{"moves":[1,3]}', 0, '' FROM generate_series(0, 17999) n;
	DO $$ DECLARE part int; BEGIN FOR part IN SELECT p FROM generate_series(0, 599) p ORDER BY hashint4(p) LOOP
		INSERT INTO results (job_id, solved_at, solver_version, winners, misere, moves_key, game, result)
		SELECT part * 30 + n, timestamptz '2026-01-01Z' + (part * 10 + n % (2 + part % 13)) * interval '1 s', 1, 1 + n % 2, false, 7, 'g', '{}' FROM generate_series(0, 29) n;
	END LOOP; END $$`

// firstPages returns the hashes on three pages of 40.
func firstPages(t *testing.T, db *store.Store, f model.Filter) []string {
	hashes := []string{}
	for cursor := new(""); cursor != nil && len(hashes) < 120; {
		page := h.Must(db.ResultsBySums(t.Context(), f, *cursor, 40))
		for _, job := range page.Data {
			hashes = append(hashes, job.Hash)
		}
		cursor = page.Next
	}
	return hashes
}

// winnerAndTimes starts a plain query's conditions. texts takes its arguments from a filter.
const winnerAndTimes = `winners = $1 AND solved_at >= $2 AND solved_at < $3 AND `

func texts(t *testing.T, url, sql string, f model.Filter) []string {
	conn := h.Must(pgx.Connect(t.Context(), url))
	defer func() { h.Check(conn.Close(t.Context())) }()
	return h.Must(pgx.CollectRows(h.Must(conn.Query(t.Context(), sql, f.Winner, f.Since, f.Until)), pgx.RowTo[string]))
}

func newestHashes(t *testing.T, url string, f model.Filter, condition string) []string {
	return texts(t, url, `SELECT encode(hash, 'hex') FROM results JOIN jobs ON id = job_id WHERE `+winnerAndTimes+condition+` ORDER BY solved_at DESC, id DESC LIMIT 120`, f)
}

func TestTheSumsOfARuleStayExactAndFew(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	random, midnight := rand.New(rand.NewPCG(5, 6)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	compare := func(when string) {
		for range 12 {
			f := model.Filter{Traits: model.Traits{{Trait: model.MovesKey, Least: 7, Most: 7, Text: "1,3"}}, Winner: 1 + random.IntN(2)}
			f.Since = midnight.Add(time.Duration(random.IntN(4000)-1000) * time.Second)
			f.Until = f.Since.Add(time.Duration(random.IntN(9000)) * time.Second * time.Duration(1+random.IntN(2)*20))
			want := h.Count(url, `SELECT count(*) FROM results WHERE winners = $1 AND solved_at >= $2 AND solved_at < $3`, f.Winner, f.Since, f.Until)
			h.Equal(t, fmt.Sprint(when, ", pages of ", f.Since, " to ", f.Until), firstPages(t, db, f), newestHashes(t, url, f, "true"))
			for _, by := range []model.GroupBy{{Day: true}, {Trait: model.MovesKey}} {
				stats := h.Must(db.Stats(t.Context(), store.StatsQuery{Filter: f, GroupBy: by, Limit: 10}))
				got := []int64{stats.Results}
				for _, g := range stats.Groups {
					got = append(got, g.Results)
				}
				h.Equal(t, fmt.Sprint(when, ", ", f.Since, " to ", f.Until), got, []int64{want, want}[:1+min(want, 1)])
			}
		}
	}
	for _, step := range []struct {
		sql  string
		rows int64 // once merged
	}{
		{oneRule, 8},
		{deleteJobs(`id % 7 = 0`), 6},
		{`DELETE FROM results WHERE job_id < 100`, 6},
		{`UPDATE results SET winners = 2`, 3},
		{deleteJobs(`true`), 0},
	} {
		h.Exec(url, step.sql)
		compare("after " + step.sql)
		mergeAll(t, db)
		compare("merged after " + step.sql)
		h.Equal(t, "rows after "+step.sql, h.Count(url, `SELECT count(*) FROM sums_by_key`), step.rows)
	}
}

func TestMergedRowsLeaveTheirRoomInTheIndexToNewOnes(t *testing.T) {
	t.Parallel()
	url := h.NewIsolated(t).DatabaseURL // another test's transaction would keep the dead entries alive
	db := h.Must(store.Open(t.Context(), store.Config{URL: url, Connections: 4}))
	t.Cleanup(db.Close)
	h.Check(db.Migrate(t.Context()))
	h.Exec(url, `ALTER TABLE sums_by_key SET (autovacuum_enabled = off)`)
	var pages []int64
	for round := range 30 {
		h.Exec(url, addRules(round*1000, round*1000+999, "1", "7"))
		mergeAll(t, db)
		pages = append(pages, h.Count(url, `SELECT pg_relation_size('sums_by_key_text') / 8192`))
	}
	if pages[29] > 2*pages[4] {
		t.Errorf("with no vacuum, the index grows with each 1,000 results: %v pages", pages)
	}
}

func TestARulesListsSpanDaysAndStillTellThemApart(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	h.Exec(url, strings.Replace(oneRule, `interval '1 s'`, `interval '47 min'`, 1))
	mergeAll(t, db)
	h.Equal(t, "rows for 196 days", h.Count(url, `SELECT count(*) FROM sums_by_key`), 8)
	random := rand.New(rand.NewPCG(3, 4))
	for range 12 {
		f := model.Filter{Traits: model.Traits{{Trait: model.MovesKey, Least: 7, Most: 7, Text: "1,3"}}, Winner: 1 + random.IntN(2)}
		f.Since = time.Date(2026, 1, 1, 0, 47*(random.IntN(6000)-1000), 0, 0, time.UTC)
		f.Until = f.Since.Add(time.Duration(random.IntN(7000)-1000) * 47 * time.Minute)
		total, days := h.Count(url, `SELECT count(*) FROM results WHERE `+winnerAndTimes+`true`, f.Winner, f.Since, f.Until), []string{}
		for cursor := new(""); cursor != nil; {
			stats := h.Must(db.Stats(t.Context(), store.StatsQuery{Filter: f, GroupBy: model.GroupBy{Day: true}, Cursor: *cursor, Limit: 30}))
			h.Equal(t, "the total beside some days", stats.Results, total)
			for _, g := range stats.Groups {
				days = append(days, fmt.Sprint(g.Key, " ", g.Results))
			}
			cursor = stats.Next
		}
		h.Equal(t, "the total alone", h.Must(db.Stats(t.Context(), store.StatsQuery{Filter: f})).Results, total)
		h.Equal(t, fmt.Sprint("days from ", f.Since, " to ", f.Until), days, texts(t, url, `
			SELECT day || ' ' || count(*) FROM results, to_char(solved_at AT TIME ZONE 'UTC', 'YYYY-MM-DD') day WHERE `+winnerAndTimes+`true GROUP BY day ORDER BY day`, f))
	}
}
