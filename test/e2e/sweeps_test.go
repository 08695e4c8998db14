package e2e

import (
	"fmt"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cairn/model"
	h "cairn/test/harness"
)

const corridor = "1 7 2\n1 1\n1....#.\n"

func TestAMapSweepFromQuestionToReplay(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	reply := api.Post("/v1/sweeps/map?wait=60s&name=hall&label=maps", corridor)
	s := h.Decode[model.Sweep](reply, 202)
	path := "/v1/sweeps/" + s.ID
	h.Equal(t, "Location", reply.Header.Get("Location"), path)
	h.Contains(t, reply.Body, `"kind":"map","name":"hall","labels":["maps"],"state":"done"`,
		`"counts":{"total":4,"pending":0,"solved":4,"failed":0,"cancelled":0}`,
		`"best":[{"index":1,"castles":[{"player":2,"x":2,"y":0}],"territories":[2,3],"unclaimed":1,"unfairness":0.4}]`)
	h.Equal(t, "CSV",
		api.Get(path+"/rows?format=csv&from=2").Body,
		"\uFEFFindex,x_2,y_2,territory_1,territory_2,unclaimed,unfairness\n2,3,0,2,3,1,0.4\n3,4,0,3,2,1,0.4\n")
	first := h.Decode[model.Page[model.Row]](api.Get(path+"/rows?limit=3"), 200)
	last := h.Decode[model.Page[model.Row]](api.Get(path+"/rows?limit=3&cursor="+*first.Next), 200)
	h.Equal(t, "rows of the first page", len(first.Data), 3)
	h.Equal(t, "the start of the last", last.Data[0].Index, 3)
	h.Equal(t, "its cursor", last.Next, nil)
	h.Equal(t, "the row of a cell",
		h.Decode[model.Page[model.Row]](api.Get(path+"/rows?cell=3,0"), 200).Data[0].Index, 2)

	board := api.Get(path + "/rows/3/input").Expect(200).Body
	h.Equal(t, "its board", board, "1 7 2\n1 1\n1...2#.\n")
	api.Get(path+"/rows/4/input").Refused(404, model.NotFound)
	h.Equal(t, "rows in the history", h.Decode[model.Stats](api.Get("/v1/stats"), 200).Results, 0)
	h.Equal(t, "sweeps among the batches", len(h.Decode[model.Page[model.Batch]](api.Get("/v1/batches"), 200).Data), 0)
	api.Get("/v1/batches/"+s.ID).Refused(404, model.NotFound)
	api.Verify(api.Submit("", board), []string{"3 2"})

	heat := h.Must(png.Decode(strings.NewReader(api.Get(path + "/heat.png").Expect(200).Body)))(t)
	leans := func(x int) string {
		red, _, blue, _ := heat.At(heat.Bounds().Dx()*(2*x+1)/14, 1).RGBA()
		return fmt.Sprint(red>>8, " ", blue>>8)
	}
	h.Equal(t, "red and blue at the shares 4/5 and 2/5", []string{leans(1), leans(4)}, []string{"231 113", "211 203"})

	for filter, want := range map[string]int{
		"label=maps":       1,
		"label=other":      0,
		"name=HA*":         1,
		"state=running":    0,
		"until=2020-01-01": 0,
	} {
		h.Equal(t, filter, len(h.Decode[model.Page[model.Sweep]](api.Get("/v1/sweeps?"+filter), 200).Data), want)
	}
	h.Contains(t, api.Post("/v1/sweeps/map?castle=2:5,0", corridor).Refused(422, model.InvalidParameter).Detail,
		"on a wall")
	h.Equal(t, "line",
		api.Post("/v1/sweeps/map", "height 1\nwidth 2\nmap\n.x\n").Refused(422, model.InvalidInput).Line, 4)
	h.Contains(t, api.Post("/v1/sweeps/rules?max_move=31", "").Refused(413, model.TooLarge).Detail,
		"2,147,483,647 rows")
	api.Post("/v1/sweeps/rules?max_move=9&sequence=nim&misere=true", "").Refused(422, model.InvalidParameter)
	body, header := form(t, "hall.in.gz", gzipped(t, corridor))
	h.Equal(t, "as a form", api.Ask("map?any_order&place=2", body, header).Options.AnyOrder, true)
}

func TestTheRowsAreThoseOfLocal(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	api.Cluster.Worker("--concurrency", "1")
	dir := folder(t, "rooms.in", h.Map("rooms", 90, 1), "small.in", h.Map("scatter", 24, 2))
	for _, question := range []string{
		"map rooms.in --speeds 2,3 --top 30",
		"map small.in --players 4 --place 1 --apart 6 --any-order --tries 6",
		"map small.in --castle 2:0,0 --place 1 --step 2 --any-order",
		"rules --max-move 13",
		"rules --min-move 60 --max-move 70 --size 3 --misere --max-steps 200",
		"rules --max-move 9 --sequence nim",
	} {
		run := func(flags ...string) h.Output {
			cmd := api.Command(append(strings.Fields("sweep "+question), flags...)...)
			cmd.Dir = dir
			return h.Run(t, cmd).Expect(t, 0)
		}
		for _, flags := range [][]string{{"--all", "--format", "ndjson"}, {"--format", "csv"}, {"--format", "table"}} {
			remote, local := run(flags...), run(append(flags, "--local")...)
			if diff := cmp.Diff(local.Stdout, remote.Stdout); diff != "" || local.Stdout == "" {
				t.Errorf("%s %s: %.2000s", question, flags, diff)
			}
			h.Equal(t, question+": both warn of sets given up",
				[]bool{strings.Contains(remote.Stderr, "gave up"), strings.Contains(local.Stderr, "gave up")},
				[]bool{strings.Contains(question, "max-steps"), strings.Contains(question, "max-steps")})
		}
		if strings.HasPrefix(question, "map") {
			run("--png", "remote.png")
			run("--png", "local.png", "--local")
			h.Equal(t, question+": the same picture", read(dir, "remote.png") == read(dir, "local.png"), true)
		}
	}
	h.Contains(t, api.Cairn("sweep", "map", filepath.Join(dir, "small.in"), "--clearance", "20").Expect(t, 2).Stderr,
		"clearance: no place is left")
	short := h.WriteFile(t, "x.map", "height 2\nwidth 2\nmap\n..\n")
	h.Contains(t, api.Cairn("sweep", "map", short, "--local").Expect(t, 1).Stderr, "x.map:5:1: too few rows")
	for _, command := range []string{"items", "stats"} {
		id := api.Ask("rules?max_move=3", "").ID
		h.Contains(t, api.Cairn(command, id).Expect(t, 3).Stderr, "try: cairn sweep show "+id)
	}
	h.Contains(t, api.Cairn("sweep", "rules", "--max-move", "40").Expect(t, 3).Stderr,
		"1,099,511,627,775 rows, over the limit of 1,000,000,000")
}

func TestRuleSweepsReproduceTheRecords(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	best := map[string][]model.Row{
		"outcome": api.FinishSweep(api.Ask("rules?max_move=14", "")).Best,
		"grundy":  api.FinishSweep(api.Ask("rules?max_move=14&sequence=nim", "")).Best,
	}
	for _, dir := range []string{"testdata/cases", os.Getenv("CAIRN_CASES")} {
		if dir == "" {
			continue
		}
		for _, record := range table(t, dir, "records.tsv") {
			row := best[record[0]][h.Must(strconv.Atoi(record[1]))(t)-1]
			h.Equal(t, fmt.Sprint(record),
				fmt.Sprint(row.Moves[len(row.Moves)-1], *row.Period), record[1]+" "+record[2])
		}
	}
}

func TestASweepIsAskedOnceAndFreedWithTheLastOfItsHash(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	receiver := c.Receiver("site", nil, "--label", "again")
	api := c.API()
	first := api.Ask("rules?max_move=12", "", "Idempotency-Key: k")
	h.Equal(t, "reason", model.Text(first.WaitingFor), "no worker is running")
	h.Equal(t, "a repeat", api.Ask("rules?max_move=12", "", "Idempotency-Key: k").ID, first.ID)
	api.Post("/v1/sweeps/rules?max_move=11", "", "Idempotency-Key: k").Refused(422, model.KeyReused)
	api.Post("/v1/sweeps/rules?max_move=12&label=x", "", "Idempotency-Key: k").Refused(422, model.KeyReused)
	api.Submit("", "5", "Idempotency-Key: k")
	worker := c.Worker("--listen", "127.0.0.1:0")
	first = api.FinishSweep(first)
	h.Contains(t, h.At(t, worker.Await(`"worker listening","url":"([^"]+)"`)).Get("/metrics").Body,
		"cairn_sweep_rows_total 4095")
	worker.Kill()

	rows := api.Rows(first.ID)
	second := api.Ask("rules?max_move=12&min_move=1&label=again", "")
	h.Equal(t, "the second: cached", second.Cached, true)
	h.Equal(t, "the first: cached", first.Cached, false)
	h.Equal(t, "the second: state", second.State, "done")
	h.Equal(t, "the second: hash", second.Hash, first.Hash)
	h.Equal(t, "the second: same id", second.ID == first.ID, false)
	h.Equal(t, "the second: best rows", len(second.Best), 12)
	call := receiver.Await(t, 1)[0]
	h.Equal(t, "its event: type", call.Type, "sweep.finished")
	h.Equal(t, "its event: id", call.Data.ID, second.ID)
	h.Equal(t, "its event: mentions best", strings.Contains(call.Body, `"best"`), false)
	h.Equal(t, "its event: mentions warnings", strings.Contains(call.Body, "warnings"), false)

	api.Cairn("delete", first.ID).Expect(t, 0)
	api.Get("/v1/sweeps/"+first.ID).Refused(404, model.NotFound)
	h.Equal(t, "the rows that it shared", api.Rows(second.ID) == rows, true)
	h.Contains(t, c.Cairn("prune", "--older-than", "0s", "--dry-run").Expect(t, 0).Stdout, "would remove 1 sweep",
		" KiB")
	h.Contains(t, c.Cairn("prune", "--older-than", "0s").Expect(t, 0).Stdout, "removed 1 sweep")
	h.Equal(t, "what is left",
		c.Count(`SELECT (SELECT count(*) FROM sweep_rows) + (SELECT count(*) FROM sweep_questions)`), 0)
	h.Equal(t, "asked anew", api.Ask("rules?max_move=12", "").Cached, false)
}

func TestAHugeSweepLetsOtherWorkPassAndCanBeStopped(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	s := api.Ask("rules?min_move=30&max_move=30&priority=low", "")
	h.Equal(t, "slices up front", c.Count(`SELECT count(*) FROM slices`), 64)

	c.Worker("--concurrency", "1")
	h.Eventually(t, "it has best rows, and shows as running", func() bool {
		running := api.Status().Running
		return len(api.Sweep(s.ID).Best) > 0 && len(running) > 0 && model.Text(running[0].Sweep) == s.ID
	})
	api.Post("/v1/jobs?wait=60s", board).Expect(200)
	h.Equal(t, "a small sweep behind it", api.FinishSweep(api.Ask("map", corridor)).Counts.Solved, 4)

	h.Contains(t, api.Cairn("cancel", s.ID).Expect(t, 0).Stdout, "sweep "+s.ID+" cancelled")
	stopped := api.Sweep(s.ID).Counts
	h.Equal(t, "counts", []int64{stopped.Pending, stopped.Solved + stopped.Cancelled}, []int64{0, 1 << 29})
	h.Equal(t, "stored rows", c.Count(`SELECT sum(size) FROM sweep_rows`), stopped.Solved+4)
	api.Cairn("watch", s.ID).Expect(t, 1)
	h.Contains(t, api.Cairn("retry", s.ID).Expect(t, 0).Stdout, "running")
	h.Eventually(t, "it goes on", func() bool { return api.Sweep(s.ID).Counts.Solved > stopped.Solved })
	h.Contains(t, api.Cairn("sweeps", "--state", "running", "--format", "csv").Expect(t, 0).Stdout,
		s.ID+",,rules,"+s.Hash)
	api.Do(http.MethodDelete, "/v1/sweeps/"+s.ID, "").Expect(204)
	h.Equal(t, "rows left", c.Count(`SELECT sum(size) FROM sweep_rows`), 4)
	h.Contains(t, api.Cairn("watch", s.ID).Expect(t, 3).Stderr, "nor does any sweep")
}

func TestRowsThatCannotBeSolvedOrStoredFail(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	large := api.Ask("map?step=200", h.Map("open", 1300, 1))
	worker := c.Worker("--job-timeout", "1ns", "--memory", "64MiB")
	h.Contains(t, model.Text(api.Sweep(large.ID).WaitingFor), "rows need a worker with 128 MiB")
	late := api.FinishSweep(api.Ask("map", corridor))
	h.Equal(t, "out of time: failed", late.Counts.Failed, 4)
	h.Equal(t, "out of time: code", late.Error.Code, model.TimeLimit)
	worker.Kill()

	h.Exec(t, c.DatabaseURL, `ALTER TABLE sweep_rows ADD CONSTRAINT refuse CHECK (size <> 7)`)
	c.Worker()
	refused := api.FinishSweep(api.Ask("rules?max_move=3", ""))
	h.Equal(t, "refused: state", refused.State, "done")
	h.Equal(t, "refused: failed", refused.Counts.Failed, 7)
	h.Equal(t, "refused: code", refused.Error.Code, model.Internal)
	h.Exec(t, c.DatabaseURL, `ALTER TABLE sweep_rows DROP CONSTRAINT refuse`)
	for _, s := range []model.Sweep{late, refused, large} {
		api.Post("/v1/sweeps/"+s.ID+"/retry", "").Expect(200)
		s = api.FinishSweep(s)
		h.Equal(t, "after a retry: solved", s.Counts.Solved, s.Counts.Total)
		h.Equal(t, "after a retry: error", s.Error, nil)
	}
}
