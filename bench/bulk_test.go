package bench

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"mime/multipart"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/internal/solver/expansion/shapes"
	"cairn/model"
	h "cairn/test/harness"
)

// upload is a request's body and headers.
type upload struct {
	body    string
	headers []string
}

func inOneBody(games []string) []upload { return []upload{{body: strings.Join(games, "")}} }

// inFiles divides games evenly among some batches, and each among some files of a form. A folder has a thousand.
func inFiles(t testing.TB, games []string, batches, files int) (uploads []upload) {
	t.Helper()
	for batch := range slices.Chunk(games, len(games)/batches) {
		var body strings.Builder
		form := multipart.NewWriter(&body)
		for i, file := range slices.Collect(slices.Chunk(batch, len(batch)/files)) {
			part := h.Must(form.CreateFormFile("file", fmt.Sprintf("tests/set%d/Case%d.in", i/1000, i)))(t)
			h.Must(io.WriteString(part, strings.Join(file, "")))(t)
		}
		h.Check(t, form.Close())
		uploads = append(uploads, upload{body.String(), []string{"Content-Type: " + form.FormDataContentType()}})
	}
	return uploads
}

// manyGames returns queueItems games.
func manyGames(game func(i int) string) []string {
	games := make([]string, queueItems)
	for i := range games {
		games[i] = game(i)
	}
	return games
}

func squareBoard(i int) string { return string(shapes.New("scatter", side, side, uint64(i)).Text()) }

// mixedBoard has 8 to 24 rows, as many columns, and 2 to 9 players.
func mixedBoard(i int) string {
	random := rand.New(rand.NewPCG(uint64(i), 2))
	board := shapes.New("scatter", 8+random.IntN(17), 8+random.IntN(17), uint64(i))
	board.Speeds = board.Speeds[:2+random.IntN(8)]
	for r, row := range board.Grid {
		board.Grid[r] = bytes.Map(func(cell rune) rune {
			if cell > '0'+rune(len(board.Speeds)) {
				return '.'
			}
			return cell
		}, row)
	}
	return string(board.Text())
}

// send times some uploads, sent one after another, from the first byte sent to the last result stored.
func send(b *testing.B, api *h.API, uploads []upload) (batches []model.Batch, took time.Duration) {
	start := time.Now()
	for _, u := range uploads {
		batches = append(batches, api.Submit("?counted=false", u.body, u.headers...))
	}
	var solved int64
	for _, batch := range batches {
		batch = api.Finish(batch)
		solved += batch.Counts.Solved
		took = max(took, batch.FinishedAt.Sub(start))
	}
	h.Equal(b, "solved", solved, queueItems)
	return batches, took
}

func perGame(seconds float64) float64 { return seconds / queueItems * 1e6 }

// postgresCPU returns the microseconds that Postgres spends on each game of some work. That includes what the work
// leaves for the background, and writing its pages to disk.
func postgresCPU(t testing.TB, c *h.Cluster, work func()) float64 {
	t.Helper()
	spent := func() float64 { return cpuSeconds(t, c.Postgres.PID()) }
	before := spent()
	work()
	for last := before; spent()-last > 0.06; time.Sleep(1200 * time.Millisecond) {
		last = spent()
	}
	h.Exec(t, c.DatabaseURL, `CHECKPOINT`)
	return perGame(spent() - before)
}

func databaseBytes(c *h.Cluster) int64 { return c.Count(`SELECT pg_database_size(current_database())`) }

// storing sends new games, and returns their rate and costs.
func storing(b *testing.B, api *h.API, worker *h.Process, name string, uploads []upload) []figure {
	empty := databaseBytes(api.Cluster)
	var took time.Duration
	postgres := postgresCPU(b, api.Cluster, func() { _, took = send(b, api, uploads) })
	return []figure{
		{name, "games/s", rate(queueItems, took)},
		{"  Postgres's CPU", "µs", postgres},
		{"  the API's", "µs", perGame(cpuSeconds(b, api.PID()))},
		{"  the worker's", "µs", perGame(cpuSeconds(b, worker.PID()))},
		{"  disk", "bytes", float64(databaseBytes(api.Cluster)-empty) / queueItems},
	}
}

const bulkTurns = 3

func BenchmarkBulk(b *testing.B) {
	row := newTable(b, "200,000 distinct games, first byte to last result", versusHeadings)
	boards := manyGames(squareBoard)
	for _, work := range []struct {
		name    string
		uploads []upload
	}{
		{"16x16 boards", inOneBody(boards)},
		{"mixed sizes and players", inOneBody(manyGames(mixedBoard))},
		{"named boards, all in one file", inFiles(b, boards, 1, 1)},
		{"files of one board each", inFiles(b, boards, 1, queueItems)},
		{"twenty batches of such files", inFiles(b, boards, 20, queueItems/20)},
		{"one-rule heaps", inOneBody(manyGames(func(i int) string { return fmt.Sprintln(i) }))},
		{"heaps, each under its own rule", inOneBody(manyGames(func(i int) string {
			return fmt.Sprintf("%d moves=%d,%d,%d\n", 500+i%7, 1+i%50, 51+i/50%50, 101+i/2500)
		}))},
	} {
		compare(b, bulkTurns, row, work.name, func(b *testing.B, c *h.Cluster) []figure {
			return storing(b, c.API(), c.Worker(), work.name, work.uploads)
		})
	}
}

func BenchmarkResendAndRemove(b *testing.B) {
	row := newTable(b, "200,000 games that are already stored", versusHeadings)
	for _, kind := range []struct {
		name  string
		board func(int) string
	}{{"16x16", squareBoard}, {"mixed", mixedBoard}} {
		games := manyGames(kind.board)
		inOrder := inOneBody(games)
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(games), func(i, j int) { games[i], games[j] = games[j], games[i] })
		shuffled := inOneBody(games)
		compare(b, 1, row, kind.name, func(b *testing.B, c *h.Cluster) (figures []figure) {
			api := c.API()
			c.Worker()
			var first []model.Batch
			store := func() { postgresCPU(b, c, func() { first, _ = send(b, api, inOrder) }) }
			measure := func(what string, work func()) {
				var took time.Duration
				postgres := postgresCPU(b, c, func() { took = timed(work) })
				figures = append(figures, figure{kind.name + ", " + what, "µs", perGame(took.Seconds())},
					figure{"  Postgres's CPU", "µs", postgres})
			}
			noneLeft := func() { h.Equal(b, "jobs left", c.Count(`SELECT count(*) FROM jobs`), 0) }
			prune := func() { c.Cairn("prune", "--older-than", "0s").Expect(b, 0) }

			store()
			measure("delete --results", func() {
				api.Do("DELETE", "/v1/batches/"+first[0].ID+"?results=true", "").Expect(204)
			})
			noneLeft()
			h.Exec(b, c.DatabaseURL, `VACUUM`)
			store()
			measure("prune", prune)
			noneLeft()
			h.Exec(b, c.DatabaseURL, `VACUUM`)
			store()
			measure("sent again", func() { send(b, api, inOrder) })
			measure("sent again, shuffled", func() { send(b, api, shuffled) })
			return figures
		})
	}
}
