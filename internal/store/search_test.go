package store_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/store"
	"cairn/model"
	h "cairn/test/harness"
)

// manyBatches are 7,000 of three items each, in schema 8, whose rows are simple to write.
// Their times are not quite in order, and each trait is common in another part of them.
const manyBatches = `
	INSERT INTO jobs (id, hash, game, input, text_bytes, tail)
	SELECT n, sha256(int8send(n)), 'g', '{}', 0, '' FROM generate_series(0, 5) n;

	INSERT INTO batches (id, public_id, name, labels, priority, state, created_at)
	SELECT n, n,
		CASE WHEN n < 3000 OR n % 500 = 0 THEN 'old/Nightly' ELSE 'new/Run' || n END,
		CASE WHEN n % 2 = 0 AND n > 900 THEN '{even}' ELSE '{}' END::text[],
		'normal',
		CASE WHEN n BETWEEN 2000 AND 4500 THEN 'cancelled' ELSE 'running' END,
		timestamptz '2026-01-01Z' + (n + hashint4(n) % 40) * interval '1 s'
	FROM generate_series(1, 7000) n;

	INSERT INTO slices (id, batch_id, first_index, last_index, size, state, class)
	SELECT id, id, 0, 2, 3, CASE WHEN id % 7 = 0 THEN 'failed' WHEN id < 1500 THEN 'pending' ELSE 'solved' END, 8
	FROM batches WHERE id > 0;

	INSERT INTO items (batch_id, index, slice_id, job_id, name)
	SELECT id, n, id,
		abs(hashint8(id * 3 + n)) % (2 + (id < 2500)::int) + 3 * (id % 400 = 0)::int,
		'set' || (id / 1000 + n) % 4 || '/' || CASE WHEN id % 131 = 0 THEN 9 WHEN id % 5 <> n THEN n END || '.in'
	FROM slices, generate_series(0, 2) n;

	CREATE TABLE plain_items AS TABLE items`

// plainBatches takes a filter's name, labels, state and period.
const plainBatches = `
	SELECT b.id FROM batches b JOIN slices s USING (id)
	WHERE ($1 = '' OR name ILIKE replace($1, '*', '%') OR name ILIKE '%/' || replace($1, '*', '%'))
		AND labels @> coalesce($2::text[], '{}')
		AND $3 IN ('', CASE WHEN b.state = 'running' AND s.state <> 'pending' THEN 'done' ELSE b.state END)
		AND created_at >= $4 AND (created_at < $5 OR $5 < '2000-01-01')`

// searcher compares the first pages of searches of manyBatches with plain SQL.
type searcher struct {
	*testing.T
	db   *store.Store
	conn *pgx.Conn
}

const searchedPages, searchLimit = 3, 40

func newSearcher(t *testing.T) searcher {
	db, url := open(t)
	h.MigrateTo(t, url, 8)
	h.Exec(t, url, manyBatches)
	h.Check(t, db.Migrate(t.Context(), nil))
	conn := h.Must(pgx.Connect(t.Context(), url))(t)
	t.Cleanup(func() { h.Check(t, conn.Close(context.Background())) })
	return searcher{t, db, conn}
}

func (s searcher) compare(
	asked any,
	plain string,
	args []any,
	page func(cursor string) (found []string, next *string),
) {
	got := []string{}
	for n, cursor := 0, new(""); n < searchedPages && cursor != nil; n++ {
		var found []string
		found, cursor = page(*cursor)
		got = append(got, found...)
	}
	rows := h.Must(s.conn.Query(s.Context(), fmt.Sprint(plain, " LIMIT ", searchedPages*searchLimit), args...))(s.T)
	h.Equal(s.T, fmt.Sprintf("%+v", asked), got, h.Must(pgx.CollectRows(rows, pgx.RowTo[string]))(s.T))
}

// items searches for those of a job, or of any if that is zero.
func (s searcher) items(f store.BatchFilter, name string, state model.State, job byte) {
	search, hash := store.ItemSearch{Batches: f, Limit: searchLimit, Name: name, State: state}, []byte{}
	if job > 0 {
		search.Hash = hashOfJob(job)
		hash = search.Hash[:]
	}
	const plain = `
		SELECT b.id || ' ' || index FROM (` + plainBatches + `) b
		JOIN plain_items ON batch_id = b.id JOIN slices s ON s.id = slice_id JOIN jobs j ON j.id = job_id
		WHERE ($6 = '' OR name ILIKE replace($6, '*', '%') OR name ILIKE '%/' || $6)
			AND $7 IN ('', state) AND $8::bytea IN ('', hash)
		ORDER BY b.id DESC, index`
	args := []any{"", f.Labels, "", f.Since, f.Until, name, state, hash}
	s.compare(search, plain, args, func(cursor string) (found []string, next *string) {
		search.Cursor = cursor
		page := h.Must(s.db.FindItems(s.Context(), search))(s.T)
		for _, item := range page.Data {
			found = append(found, fmt.Sprint(item.Batch, " ", item.Index))
		}
		return found, page.Next
	})
}

func (s searcher) batches(f store.BatchFilter) {
	const plain = `SELECT id::text AS public_id FROM (` + plainBatches + `) b ORDER BY id DESC`
	args := []any{f.Name, f.Labels, f.State, f.Since, f.Until}
	s.compare(f, plain, args, func(cursor string) (found []string, next *string) {
		page := h.Must(s.db.Batches(s.Context(), f, cursor, searchLimit))(s.T)
		for _, b := range page.Data {
			found = append(found, b.ID)
		}
		return found, page.Next
	})
}

func TestSearchesOfManyBatchesEqualAPlainSearch(t *testing.T) {
	search := newSearcher(t)
	random := rand.New(rand.NewPCG(9, 10))
	oneOf := func(values ...string) string { return append(values, "")[min(random.IntN(2*len(values)), len(values))] }
	someTime := func() (at time.Time) {
		if random.IntN(3) == 0 {
			at = time.Date(2026, 1, 1, 0, 0, random.IntN(7200), 0, time.UTC)
		}
		return at
	}
	for range 160 {
		f := store.BatchFilter{Since: someTime(), Until: someTime()}
		if label := oneOf("even"); label != "" {
			f.Labels = []string{label}
		}
		search.items(f, oneOf("1.in", "9.in", "SET2/*", "set1/0.in", "set3/1*"),
			model.State(oneOf("failed", "pending", "solved")), byte(max(0, random.IntN(8)-3)))
		f.Name = oneOf("nightly", "OLD/*", "new/run5*", "run3001")
		f.State = model.BatchState(oneOf("cancelled", "running", "done"))
		search.batches(f)
	}
}
