package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/internal/game"
	"cairn/model"
	h "cairn/test/harness"
)

// TestCases runs known answers through the service: the project's own few, and
// those in the folder that CAIRN_CASES names. docs/contributing.md has the format.
func TestCases(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	for _, dir := range []string{"testdata/cases", os.Getenv("CAIRN_CASES")} {
		if dir == "" {
			continue
		}
		boards := h.Must(filepath.Glob(filepath.Join(dir, "*", "*.in")))(t)
		h.Contains(t, api.Cairn(append([]string{"submit", "--check", ".out"}, boards...)...).Expect(t, 0).Stderr,
			fmt.Sprintf("%d of %d answer file", len(boards), len(boards)))
		for _, file := range boards {
			stored := h.Lines[model.Job](t, api.Cairn("show", file, "--format", "ndjson").Expect(t, 0).Stdout)[0]
			h.Equal(t, file,
				strings.Fields(stored.Result.Answer), strings.Fields(read(strings.TrimSuffix(file, ".in")+".out")))
		}

		heaps := table(t, dir, "stones.tsv")
		for i, item := range submitRows(t, api, heaps, func(row []string) string {
			return row[0] + " moves=" + row[1] + map[string]string{"misere": " misere"}[row[2]]
		}) {
			h.Equal(t, fmt.Sprint(heaps[i]),
				item.Result.Answer, map[string]string{"first": "SK", "second": "CY"}[heaps[i][3]])
		}
		cycles := table(t, dir, "cycles.tsv")
		for i, item := range submitRows(t, api, cycles, func(row []string) string { return "1e18 moves=" + row[0] }) {
			checkCycle(t, cycles[i][0], model.ResultOf[model.StonesResult](item.Job).Cycle, cycles[i][1], cycles[i][2])
		}
		checkHeapsAndRanges(t, api, dir)
	}
}

func checkCycle(t *testing.T, moves string, cycle *model.Cycle, start, period string) {
	if period != "-" {
		h.Equal(t, "period of "+moves, fmt.Sprint(cycle.Period), period)
	}
	if start != "-" {
		h.Equal(t, "start of "+moves, fmt.Sprint(cycle.Start), start)
	}
}

func checkHeapsAndRanges(t *testing.T, api *h.API, dir string) {
	games := table(t, dir, "heaps.tsv")
	heapsLine := func(row []string) string { return "heaps=" + row[1] + " moves=" + row[0] }
	for i, item := range submitRows(t, api, games, heapsLine) {
		h.Equal(t, fmt.Sprint(games[i]),
			item.Result.Answer, map[string]string{"first": "SK", "second": "CY"}[games[i][2]])
	}
	ranges := table(t, dir, "counts.tsv")
	rangeLine := func(row []string) string { return row[1] + ".." + row[2] + " moves=" + row[0] }
	for i, item := range submitRows(t, api, ranges, rangeLine) {
		h.Equal(t, fmt.Sprint(ranges[i]), item.Result.Answer, ranges[i][3])
	}
	rules := table(t, dir, "nim.tsv")
	for i, item := range submitRows(t, api, rules, func(row []string) string {
		line := "heaps=0"
		for heap := range strings.Count(row[1], ",") {
			line += fmt.Sprint(",", heap+1)
		}
		return line + " moves=" + row[0]
	}) {
		result := model.ResultOf[model.HeapsResult](item.Job)
		if rules[i][1] != "-" {
			h.Equal(t, "nim values of "+rules[i][0],
				string(game.AppendNumbers(nil, ',', result.NimValues...)), rules[i][1])
		}
		checkCycle(t, rules[i][0], result.NimCycle, rules[i][2], rules[i][3])
	}
}

func table(t testing.TB, dir, name string) (rows [][]string) {
	t.Helper()
	for line := range strings.Lines(string(h.Must(os.ReadFile(filepath.Join(dir, name)))(t))) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
	}
	return rows[1:]
}

func submitRows(t *testing.T, api *h.API, rows [][]string, line func([]string) string) []model.Item {
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(line(row) + "\n")
	}
	cmd := api.Command("submit", "-", "--format", "ndjson")
	cmd.Stdin = strings.NewReader(text.String())
	items := h.Lines[model.Item](t, h.Run(t, cmd).Expect(t, 0).Stdout)
	h.Equal(t, "items", len(items), len(rows))
	return items
}
