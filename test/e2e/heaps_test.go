package e2e

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"cairn/internal/game"
	"cairn/model"
	h "cairn/test/harness"
)

const mixedStones = "heaps=7,3,5 moves=1,3,4\nheaps=3,5,7 moves=any misere\n1..1e9 moves=1..2\n6 moves=1,3,4\n"

var mixedAnswers = []string{"SK", "SK", "333333333", "SK"}

func TestHeapsAndRangesFromSubmissionToHistory(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	batch := api.Verify(api.Submit("", mixedStones), mixedAnswers)
	for text, parts := range map[string][]string{
		"heaps=3,5,7 moves=1,3,4\n": {
			`"input":{"heaps":["3","5","7"],"moves":[1,3,4],"misere":false}`,
			`"result":{"answer":"SK","winners":[1],"nim_value":"2","nim_values":["1","3","0"],` +
				`"winning_takes":[{"heap":"5","take":"4"},{"heap":"7","take":"1"},{"heap":"7","take":"3"}],` +
				`"nim_cycle":{"start":0,"period":7}}`,
		},
		"heaps=3,5,7 moves=any misere\n": {`"input":{"heaps":["3","5","7"],"any_move":true,"misere":true}`},
		"1..1000000000 moves=1,2\n": {
			`"input":{"from":"1","to":"1000000000","moves":[1,2],"misere":false}`,
			`"answer":"333333333","winners":[],"first_losses":["3","6",`, `"300"],"cycle":{"start":0,"period":3}}`,
		},
	} {
		h.Contains(t, api.Get("/v1/jobs/"+hashOf(text)).Expect(200).Body, parts...)
	}

	h.Equal(t, "stats",
		h.Decode[model.Stats](api.Get("/v1/stats"), 200).Totals,
		model.Totals{Results: 4, Wins: map[string]int64{"1": 3}})
	h.Equal(t, "the batch's stats",
		h.Decode[model.BatchStats](api.Get("/v1/batches/"+batch.ID+"/stats"), 200),
		model.BatchStats{Items: 4, Wins: map[string]int64{"1": 3}})
	for filter, want := range map[string]int{
		"game=heaps":   2,
		"game=range":   1,
		"moves=1,3,4":  2,
		"moves=1..2":   1,
		"moves=any":    1,
		"misere=true":  1,
		"misere=false": 3,
	} {
		h.Equal(t, filter, len(h.Decode[model.Page[model.Job]](api.Get("/v1/results?"+filter), 200).Data), want)
	}
	h.Contains(t, api.Cairn("stats", "--by", "moves", "--format", "csv").Expect(t, 0).Stdout, "\n1 2,1,0,0,",
		"\n1 3 4,2,0,2,", "\nany,1,0,1,")

	export := api.Get("/v1/batches/" + batch.ID + "/items?format=csv").Body
	rows := h.Must(csv.NewReader(strings.NewReader(export)).ReadAll())(t)
	h.Contains(t, strings.Join(rows[0], ","),
		"line,column,heaps,nim_value,nim_values,winning_takes,nim_cycle_start,nim_cycle_period,from,to,first_losses")
	h.Contains(t, strings.Join(rows[1], ","), ",3 5 7,2,1 3 0,4 from 5; 1 from 7; 3 from 7,0,7,,,")

	h.Contains(t, api.Cairn("show", folder(t, "1.in", mixedStones)).Expect(t, 0).Stdout, "take 4 from the heap of 5",
		"[0   1   0   1   2   3   2]  0", "player 2 wins 333,333,333 of the 1,000,000,000 heaps")
}

func TestTheLargestGameOfHeaps(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	var text strings.Builder
	var sum int64
	for i := range int64(game.MaxHeaps) {
		fmt.Fprintf(&text, ",%d", 1e18-i*i)
		sum ^= (1e18 - i*i) % 6
	}
	line := "heaps=" + text.String()[1:]
	batch := api.Finish(api.Submit("?moves=1..5", line+"\n"+line+",1\n"))
	items := api.Items(batch.ID)
	h.Equal(t, "nim value", int64(model.ResultOf[model.HeapsResult](items[0].Job).NimValue), sum)
	h.Contains(t, items[1].Error.Message, "200,001 heaps, over the limit of 200,000")
}
