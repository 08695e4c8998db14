package game

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"

	"cairn/internal/solver/expansion"
	"cairn/model"
)

func boardSummary(job model.Job) string {
	in := model.InputOf[model.BoardInput](job)
	return fmt.Sprintf("%dx%d, %s", in.Rows, in.Cols, Counted(len(in.Speeds), "player"))
}

func explainBoard(job model.Job) (facts []Fact) {
	in, result := model.InputOf[model.BoardInput](job), model.ResultOf[model.BoardResult](job)
	for i, cells := range result.Territories {
		text := fmt.Sprintf("%s at speed %d", Counted(cells, "cell"), in.Speeds[i])
		facts = append(facts, Fact{Name: fmt.Sprintf("player %d", i+1), Text: text})
	}
	return append(facts, Fact{Name: "unclaimed", Text: humanize.Comma(result.Unclaimed)})
}

func territoryColumn(index int) string { return "territory_" + strconv.Itoa(index+1) }

func boardColumns() []string {
	names := []string{"rows", "cols", "speeds"}
	for i := range expansion.MaxPlayers {
		names = append(names, territoryColumn(i))
	}
	return append(names, "unclaimed")
}

func boardCells(job model.Job) map[string]any {
	in, result := model.InputOf[model.BoardInput](job), model.ResultOf[model.BoardResult](job)
	values := map[string]any{"rows": in.Rows, "cols": in.Cols, "speeds": in.Speeds}
	for i, territory := range result.Territories {
		values[territoryColumn(i)] = territory
	}
	if job.Result != nil {
		values["unclaimed"] = result.Unclaimed
	}
	return values
}
