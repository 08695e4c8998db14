package boardgame

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
	"cairn/internal/model"
	"cairn/internal/solver/expansion"
)

func summary(job model.Job) string {
	in := model.InputOf[Input](job)
	return fmt.Sprintf("%dx%d, %s", in.Rows, in.Cols, game.Counted(len(in.Speeds), "player"))
}

func explain(job model.Job) (facts []game.Fact) {
	in, result := model.InputOf[Input](job), model.ResultOf[Result](job)
	for i, cells := range result.Territories {
		facts = append(
			facts,
			game.Fact{
				Name: fmt.Sprintf("player %d", i+1),
				Text: fmt.Sprintf("%s at speed %d", game.Counted(cells, "cell"), in.Speeds[i]),
			},
		)
	}
	return append(facts, game.Fact{Name: "unclaimed", Text: humanize.Comma(result.Unclaimed)})
}

func territoryColumn(index int) string { return "territory_" + strconv.Itoa(index+1) }

func columns() []string {
	names := []string{"rows", "cols", "speeds"}
	for i := range expansion.MaxPlayers {
		names = append(names, territoryColumn(i))
	}
	return append(names, "unclaimed")
}

func cells(job model.Job) map[string]any {
	in, result := model.InputOf[Input](job), model.ResultOf[Result](job)
	values := map[string]any{"rows": in.Rows, "cols": in.Cols, "speeds": in.Speeds}
	for i, territory := range result.Territories {
		values[territoryColumn(i)] = territory
	}
	if job.Result != nil {
		values["unclaimed"] = result.Unclaimed
	}
	return values
}
