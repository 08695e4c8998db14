package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"cairn/internal/game"
	"cairn/model"
	h "cairn/test/harness"
)

func bitsOf(winners []int) (bits uint16) {
	for _, player := range winners {
		bits |= 1 << (player - 1)
	}
	return bits
}

// fact is what the filters can ask of a result.
type fact struct {
	model.Job
	board model.BoardInput
	heap  model.StonesInput
}

// group returns the group that the result is in, or nothing if that grouping leaves it out.
func (f fact) group(by string) string {
	switch {
	case by == "day":
		return f.SolvedAt.Format(time.DateOnly)
	case by == "game":
		return f.Game
	case by == "players" && f.Game == "expansion":
		return fmt.Sprint(len(f.board.Speeds))
	case by == "moves" && f.Game == "stones":
		return game.FormatMoves(f.heap.Moves)
	}
	return ""
}

// randomFilter returns a parameter, and the plain test that it stands for. Its value is taken from some result.
func randomFilter(random *rand.Rand, like fact) (name, value string, matches func(fact) bool) {

	coin := random.IntN(2) == 0
	at := like.SolvedAt.Add(time.Duration(random.IntN(3)-1) * time.Microsecond)
	if coin {
		at = at.Truncate(24 * time.Hour)
	}
	isBoard := func(f fact) bool { return f.Game == "expansion" }
	cellsOf := func(f fact) int64 { return int64(f.board.Rows * f.board.Cols) }
	cells := cellsOf(like)
	n := 1 + random.IntN(3)
	switch random.IntN(9) {
	case 0:
		return "game", like.Game, func(f fact) bool { return f.Game == like.Game }
	case 1:
		return "winner", fmt.Sprint(n), func(f fact) bool { return slices.Contains(f.Result.Winners, n) }
	case 2:
		return "tie", fmt.Sprint(coin), func(f fact) bool { return len(f.Result.Winners) > 1 == coin }
	case 3:
		return "players", fmt.Sprint(n), func(f fact) bool { return len(f.board.Speeds) == n }
	case 4:
		if coin {
			return "min_cells", fmt.Sprint(cells), func(f fact) bool { return isBoard(f) && cellsOf(f) >= cells }
		}
		return "max_cells", fmt.Sprint(cells), func(f fact) bool { return isBoard(f) && cellsOf(f) <= cells }
	case 5:
		moves := like.group("moves")
		if moves == "" {
			moves = "1,3"
		}
		return "moves", moves, func(f fact) bool { return f.group("moves") == moves }
	case 6:
		return "misere", fmt.Sprint(coin), func(f fact) bool { return !isBoard(f) && f.heap.Misere == coin }
	case 7:
		return "since", at.Format(time.RFC3339Nano), func(f fact) bool { return !f.SolvedAt.Before(at) }
	}
	return "until", at.Format(time.RFC3339Nano), func(f fact) bool { return f.SolvedAt.Before(at) }
}

// compareWithAPlainCount checks the stats, groups and pages of random filters against a count made in Go.
func compareWithAPlainCount(t *testing.T, api *h.API, random *rand.Rand, when string) {
	t.Helper()
	var facts []fact
	for _, job := range h.Lines[model.Job](t, api.Get("/v1/results?format=ndjson").Body) {
		facts = append(facts, fact{job, model.InputOf[model.BoardInput](job), model.InputOf[model.StonesInput](job)})
	}
	batches := h.Decode[model.Page[model.Batch]](api.Get("/v1/batches"), 200).Data
	for range 40 {
		query := url.Values{}
		picked := slices.Clone(facts)
		if random.IntN(4) == 0 {
			query.Set("batch", batches[random.IntN(len(batches))].ID)
			solved := map[string]bool{}
			for _, item := range api.Items(query.Get("batch")) {
				solved[item.Hash] = item.State == model.Solved
			}
			picked = slices.DeleteFunc(picked, func(f fact) bool { return !solved[f.Hash] })
		}
		for range random.IntN(4) {
			if name, value, matches := randomFilter(random, facts[random.IntN(len(facts))]); !query.Has(name) {
				query.Set(name, value)
				picked = slices.DeleteFunc(picked, func(f fact) bool { return !matches(f) })
			}
		}
		by := []string{"day", "game", "players", "moves"}[random.IntN(4)]
		total := model.NewGroup("")
		groups := map[string]*model.Group{}
		var hashes []string
		for _, f := range picked {
			if group := f.group(by); group != "" {
				if groups[group] == nil {
					groups[group] = model.NewGroup(group)
				}
				groups[group].Add(bitsOf(f.Result.Winners), 1)
			}
			total.Add(bitsOf(f.Result.Winners), 1)
			hashes = append(hashes, f.Hash)
		}
		want := plainCount{Totals: total.Totals, Hashes: hashes[:min(len(hashes), 60)]}
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			want.Groups = append(want.Groups, *groups[group])
		}
		if diff := cmp.Diff(want, askFor(api, query.Encode(), by), cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%s, %s by %s:\n%.3000s", when, query.Encode(), by, diff)
		}
	}
}

type plainCount struct {
	Totals model.Totals
	Groups []model.Group
	Hashes []string
}

func askFor(api *h.API, query, by string) (got plainCount) {
	got.Totals = h.Decode[model.Stats](api.Get("/v1/stats?"+query), 200).Totals
	for cursor := new(""); cursor != nil; {
		stats := h.Decode[model.Stats](api.Get("/v1/stats?limit=150&group_by="+by+"&cursor="+*cursor+"&"+query), 200)
		got.Groups = append(got.Groups, stats.Groups...)
		cursor = stats.Next
	}
	for cursor := new(""); cursor != nil && len(got.Hashes) < 60; {
		page := results(api, "limit=20&cursor="+*cursor+"&"+query)
		for _, job := range page.Data {
			got.Hashes = append(got.Hashes, job.Hash)
		}
		cursor = page.Next
	}
	return got
}

// submitVariety submits boards of many sizes, and heaps under a few common rules and many rare ones.
func submitVariety(api *h.API, random *rand.Rand) []model.Batch {
	var boards, heaps strings.Builder
	for range 400 {
		players := 1 + random.IntN(3)
		row := []byte(strings.Repeat(".", players+random.IntN(12)))
		for player, at := range random.Perm(len(row))[:players] {
			row[at] = byte('1' + player)
		}
		fmt.Fprintf(&boards, "1 %d %d\n%s\n%s\n", len(row), players,
			strings.Repeat(fmt.Sprint(1+random.IntN(900), " "), players), row)
	}
	for range 1200 {
		rule := []string{"", " moves=1,2", fmt.Sprintf(" moves=2,%d", 3+random.IntN(300))}[random.IntN(3)]
		fmt.Fprintf(&heaps, "%d%s%s\n", random.IntN(9000), rule, map[bool]string{true: " misere"}[random.IntN(50) == 0])
	}
	long := make([]int64, 100) // more than a run keeps of a rule's text
	for i := range long {
		long[i] = int64(1000 + i)
	}
	fmt.Fprintf(&heaps, "%d moves=%s\n", random.IntN(900), game.FormatMoves(long))
	return []model.Batch{api.Finish(api.Submit("", boards.String())), api.Finish(api.Submit("", heaps.String()))}
}

// spread moves each run back in time, by anything from a moment to months.
const spread = `solved_at - interval '1 ms' * power(10, (hashint8(first_job) & 1023) / 102.3)`

func TestStatsAndPagesEqualAPlainCount(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	random := rand.New(rand.NewPCG(1, 2))
	c := api.Cluster
	batches := slices.Concat(submitVariety(api, random), submitVariety(api, random))
	h.MoveResults(t, c.DatabaseURL, spread)
	compareWithAPlainCount(t, api, random, "over months")
	submitVariety(api, random)
	compareWithAPlainCount(t, api, random, "after new commits")
	api.Do("DELETE", "/v1/batches/"+batches[1].ID+"?results=true", "").Expect(204)
	compareWithAPlainCount(t, api, random, "after a delete")
	for _, batch := range batches[2:] {
		api.Do("DELETE", "/v1/batches/"+batch.ID, "").Expect(204)
	}
	h.Exec(t, c.DatabaseURL, `UPDATE jobs SET created_at = '2000-01-01'`)
	pruned := c.Cairn("prune", "--older-than", "1h").Expect(t, 0).Stdout
	h.Equal(t, "prune removed nothing", strings.Contains(pruned, " 0 jobs"), false)
	compareWithAPlainCount(t, api, random, "after a prune")
	h.Eventually(t, "the totals have been merged", func() bool {
		return c.Count(`SELECT count(*) FROM totals WHERE count <= 0 OR NOT merged`) == 0
	})
	compareWithAPlainCount(t, api, random, "after that merge")

	h.Contains(t, api.Cairn("stats", "--by", "game").Expect(t, 0).Stdout, "GAME", "expansion", "stones")
	h.Contains(t, api.Cairn("stats", "--by", "moves", "--moves", "1,2", "--format", "csv").Expect(t, 0).Stdout,
		"key,results,ties,wins_1", "\n1 2,")
	api.Get("/v1/stats?group_by=day&cursor=%21").Refused(422, model.InvalidParameter)
}

func TestADeleteLeavesNothingOfAnyKindOfRule(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker()
	var games strings.Builder
	for n := range 150 {
		fmt.Fprintf(&games, "%[1]d\nheaps=1,%[1]d moves=any\n0..%[1]d moves=2,5 misere\n%[1]d moves=1..200\n", n+1)
	}
	batch := api.Finish(api.Submit("", games.String()))
	groups := map[string]int64{}
	for _, g := range h.Decode[model.Stats](api.Get("/v1/stats?group_by=moves&batch="+batch.ID), 200).Groups {
		alone := h.Decode[model.Stats](api.Get("/v1/stats?group_by=moves&moves="+g.Key), 200)
		groups[g.Key[:3]] = alone.Groups[0].Results
	}
	h.Equal(t, "results by rule", groups, map[string]int64{"1,3": 150, "any": 150, "2,5": 150, "1,2": 150})
	api.Do("DELETE", "/v1/batches/"+batch.ID+"?results=true", "").Expect(204)
	h.Eventually(t, "no run and no total is left", func() bool {
		return c.Count(`SELECT (SELECT count(*) FROM results) + (SELECT count(*) FROM totals)`) == 0
	})
}
