package e2e

import (
	"image/png"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"cairn/internal/solver/expansion/shapes"
	"cairn/model"
	h "cairn/test/harness"
)

func TestAJobIsPendingThenSolvedThenCached(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	for range 2 {
		reply := api.Post("/v1/jobs", board)
		h.Equal(t, "state", h.Decode[model.Submitted](reply, 202).State, model.Pending)
		h.Equal(t, "location", reply.Header.Get("Location"), "/v1/jobs/"+hashOf(board))
	}
	status := api.Status()
	h.Equal(t, "pending items", status.PendingItems, 1)
	h.Equal(t, "reason", model.Text(status.WaitingFor), "no worker is running")

	c.Worker()
	h.Contains(t, api.Get("/v1/jobs/"+hashOf(board)+"?wait=60s").Body, `"state":"solved"`,
		`"input":{"rows":3,"cols":3,"speeds":[1,1]}`,
		`"result":{"answer":"6 3","winners":[1],"territories":[6,3],"unclaimed":0}`, `"solver_version":1`, `Z"`)
	again := h.Decode[model.Submitted](api.Post("/v1/jobs", boardJSON), 200)
	h.Equal(t, "cached", again.Cached, true)
	h.Equal(t, "hash", again.Hash, hashOf(board))
	h.Equal(t, "input", api.Get("/v1/jobs/"+hashOf(board)[:8]+"/input").Body, board)
}

func TestStoneGamesAndTheirDefaults(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	h.Contains(t,
		api.Post("/v1/jobs?wait=60s&moves=4,3,1", "1e12").Expect(200).Body,
		hashOf("1000000000000 moves=1,3,4\n"),
		`"cached":false`,
		`"input":{"stones":"1000000000000","moves":[1,3,4],"misere":false}`,
		`"result":{"answer":"SK","winners":[1],"winning_moves":[1],"cycle":{"start":0,"period":7}}`,
	)
	h.Contains(t, api.Post("/v1/jobs?wait=60s&misere=true", "5").Body, hashOf("5 misere\n"),
		`"answer":"CY","winners":[2],"winning_moves":[]`)
	h.Contains(t, api.Post("/v1/jobs?moves=2&misere=true", board).Body, hashOf(board))
}

func TestEveryWayInGivesTheSameHash(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	messy := "\uFEFF예제 입력 1\r\n3\t3\t2\r\n1,1,\r\n1 . .\r\n. . .\r\n. . 2"
	parts, partsType := form(t, "a.in.gz", gzipped(t, messy))
	for _, way := range [][]string{
		{messy},
		{"[" + boardJSON + "]", "Content-Type: application/json"},
		{board, "Content-Type: application/x-www-form-urlencoded"},
		{gzipped(t, messy), "Content-Encoding: gzip"},
		{string(zstd.EncodeTo(nil, []byte(messy))), "Content-Encoding: zstd"},
		{parts, partsType},
		{strings.TrimSpace(parts), partsType},
		{gzipped(t, parts), partsType, "Content-Encoding: gzip"},
	} {
		h.Equal(t, "job", h.Decode[model.Job](api.Post("/v1/jobs", way[0], way[1:]...), 202).Hash, hashOf(board))
		h.Equal(t, "item", api.Items(api.Submit("", way[0], way[1:]...).ID)[0].Hash, hashOf(board))
	}
	h.Equal(t, "jobs stored", api.Cluster.Count(`SELECT count(*) FROM jobs`), 1)
}

func TestRefusalsAreProblemDocuments(t *testing.T) {
	t.Parallel()
	api := h.New(t).API("--max-cells", "100", "--max-items", "3", "--max-body", "64KiB")
	problem := api.Post("/v1/jobs", broken).Refused(422, model.InvalidInput)
	h.Equal(t, "place", [2]int{problem.Line, problem.Column}, [2]int{4, 2})
	const gzip = "Content-Encoding: gzip"
	inflating := gzipped(t, strings.Repeat("\n", 70_000))
	parts, partsType := form(t, "a.in", board)
	packed := gzipped(t, parts)
	unclosed := strings.TrimSuffix(parts, "--\r\n") + "\r\n"
	optionAsField := strings.Replace(parts, `"file"; filename="a.in"`, `"moves"`, 1)
	for _, c := range []struct {
		reply  h.Reply
		status int
		code   model.Code
		detail string
	}{
		{api.Post("/v1/jobs", board+board), 422, model.InvalidInput, "a second game"},
		{api.Post("/v1/jobs", ""), 422, model.InvalidInput, "empty"},
		{api.Post("/v1/jobs", "11 10 1\n1\n"), 413, model.TooLarge, "--max-cells"},
		{api.Post("/v1/batches", "1\n2\n3\n4\n"), 413, model.TooLarge, "--max-items"},
		{api.Post("/v1/batches", strings.Repeat("\n", 70_000)), 413, model.TooLarge, "--max-body"},
		{api.Post("/v1/batches", inflating, gzip), 413, model.TooLarge, "--max-body"},
		{api.Post("/v1/batches", gzipped(t, board)[:20], gzip), 422, model.BrokenUpload, "cut short"},
		{api.Post("/v1/batches", board, gzip), 422, model.BrokenUpload, "Content-Encoding"},
		{api.Post("/v1/batches", board, "Content-Encoding: br"), 415, model.UnsupportedEncoding, "gzip or zstd"},
		{
			api.Post("/v1/batches", parts[:len(parts)-70], partsType),
			422, model.BrokenUpload, "a.in: the request body is broken or cut short",
		},
		{api.Post("/v1/batches", unclosed, partsType), 422, model.BrokenUpload, "cut short"},
		{api.Post("/v1/batches", packed[:len(packed)-4], partsType, gzip), 422, model.BrokenUpload, "cut short"},
		{api.Post("/v1/batches", optionAsField, partsType), 422, model.InvalidParameter, "?moves="},
		{api.Post("/v1/batches?priority=urgent", board), 422, model.InvalidParameter, "priority"},
		{api.Post("/v1/jobs?moves=0", "5"), 422, model.InvalidParameter, "a move is 0"},
		{api.Post("/v1/jobs?misere", "5"), 422, model.InvalidParameter, "misere"},
		{api.Post("/v1/jobs?misre=true", "5"), 422, model.InvalidParameter, "misre"},
		{api.Post("/v1/jobs?wait=61s", "5"), 422, model.InvalidParameter, "60s"},
		{api.Get("/v1/results?limit=1001"), 422, model.InvalidParameter, "limit"},
		{api.Get("/v1/results?cursor=%27"), 422, model.InvalidParameter, "cursor"},
		{api.Get("/v1/results?winner=1&winner=2"), 422, model.InvalidParameter, "repeated"},
		{api.Get("/v1/stats?since=soon"), 422, model.InvalidParameter, "since"},
		{api.Get("/v1/jobs/" + hashOf("none")), 404, model.NotFound, "no job"},
		{api.Get("/v1/jobs/xyz"), 404, model.NotFound, "hex"},
		{api.Get("/v1/batches/%00%ff"), 404, model.NotFound, "no batch"},
		{api.Get("/v2"), 404, model.NotFound, "route"},
		{api.Get("/v1/jobs"), 405, model.MethodNotAllowed, "POST"},
	} {
		h.Contains(t, c.reply.Refused(c.status, c.code).Detail, c.detail)
	}
	for _, b := range h.Decode[model.Page[model.Batch]](api.Get("/v1/batches"), 200).Data {
		h.Equal(t, "a refused upload's state", b.State, model.BatchAborted)
	}
}

func TestALargeBoardIsStoredOnceAndComesBackWhole(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	game := shapes.New("rooms", 1500, 1600, 1)
	text := string(game.Text())
	batch := api.Finish(api.Submit("", text+text+text[:len(text)-9]))
	h.Equal(t, "counts", batch.Counts, model.Counts{Total: 3, Solved: 2, Invalid: 1, Cached: batch.Counts.Cached})
	h.Equal(t, "answer", job(api, text).Result.Answer, h.Answer(game))
	h.Equal(t, "downloaded hash", hashOf(api.Get("/v1/jobs/"+hashOf(text)+"/input").Body), hashOf(text))
	h.Eventually(t, "the other blobs are removed",
		func() bool { return api.Cluster.Count(`SELECT count(DISTINCT blob_id) FROM blob_pieces`) == 1 })
}

func TestBoardPictures(t *testing.T) {
	t.Parallel()
	api := h.New(t).API("--draw-memory", "256KiB")
	large := string(shapes.New("open", 800, 800, 1).Text())
	api.Submit("", board+large)
	api.Post("/v1/jobs", "5")
	path := "/v1/jobs/" + hashOf(board) + "/board.png"
	final := api.Get(path).Expect(200)
	h.Must(png.Decode(strings.NewReader(final.Body)))(t)
	h.Equal(t, "rounds", final.Header.Get("Cairn-Rounds"), "2")
	for round, same := range map[string]bool{"0": false, "1": false, "2": true, "99": true} {
		h.Equal(t, "round "+round+" is the final board",
			api.Get(path+"?round="+round).Expect(200).Body == final.Body, same)
	}
	api.Get(path+"?round=-1").Refused(422, model.InvalidParameter)
	api.Get("/v1/jobs/"+hashOf("5\n")+"/board.png").Refused(404, model.NotFound)
	h.Contains(t, api.Get("/v1/jobs/"+hashOf(large)+"/board.png").Refused(413, model.TooLarge).Detail, "--draw-memory")
}

func TestAResultOfAnOlderSolverIsReadableButNotCached(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	api.Verify(api.Submit("", board), []string{"6 3"})
	const makeOld = `UPDATE results SET version = 0, documents = ARRAY['{"answer":"wrong","winners":[2]}']`
	h.Exec(t, api.Cluster.DatabaseURL, makeOld)
	old := job(api, board)
	h.Equal(t, "old answer", old.Result.Answer, "wrong")
	h.Equal(t, "cached", api.Verify(api.Submit("", board), []string{"6 3"}).Counts.Cached, 0)
	h.Equal(t, "its place in the history", job(api, board).SolvedAt, old.SolvedAt)
}
