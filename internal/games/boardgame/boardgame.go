// Package boardgame is the game "expansion": players spread over a board (Baekjoon 16920).
package boardgame

import (
	"bufio"
	"context"
	"io"
	"strconv"
	"time"

	"cairn/internal/game"
	"cairn/internal/model"
	"cairn/internal/solver/expansion"
)

// Type is the game's entry in the table.
var Type = &game.Type{
	Name:      "expansion",
	Noun:      "board",
	Version:   expansion.Version,
	NewSolver: func(limit int64) game.Solver { return &Solver{board: expansion.Board{Limit: limit}} },
	Submitted: ExpansionGame{},
	Input:     Input{},
	Result:    Result{},
	Summary:   summary,
	Explain:   explain,
	Columns:   columns(),
	Cells:     cells,
}

// Game is a board, less its rows: those go to a [Sink] as they are read.
type Game struct {
	expansion.Header
	Castles int64
}

// ExpansionGame describes a board as it is submitted in JSON.
type ExpansionGame struct {
	Game   string   `json:"game,omitempty" enum:"expansion"`
	Name   string   `json:"name,omitempty" doc:"Kept in a batch only."`
	Speeds []int64  `json:"speeds" minItems:"1" maxItems:"9" doc:"One for each player."`
	Grid   []string `json:"grid" doc:"A string for each row: . is empty, # a wall, and a digit a player's castle."`
}

// Input describes a board, without its cells.
type Input struct {
	Rows   int     `json:"rows"`
	Cols   int     `json:"cols"`
	Speeds []int64 `json:"speeds"`
}

// Result is how a board ends.
type Result struct {
	model.Verdict
	Territories []int64 `json:"territories"`
	Unclaimed   int64   `json:"unclaimed" doc:"Empty cells that nobody reached."`
}

// Type implements [game.Game].
func (Game) Type() *game.Type { return Type }

// AppendText implements [game.Game]. All of a board's text is streamed.
func (Game) AppendText(text []byte) []byte { return text }

// Describe implements [game.Game].
func (g Game) Describe() any { return Input{g.Rows, g.Cols, g.Speeds} }

// Traits implements [game.Game].
func (g Game) Traits() model.Traits {
	return model.Traits{Players: len(g.Speeds), Cells: g.Cells()}
}

// Cost implements [game.Game].
func (g Game) Cost() game.Cost {
	const perCell = 6 * time.Nanosecond // a maze; most boards take half
	return game.Cost{Memory: expansion.Estimate(g.Header, g.Castles), Time: time.Duration(g.Cells()) * perCell}
}

// Solver holds one board at a time.
type Solver struct {
	board expansion.Board
	lines *bufio.Reader
}

// Sink returns where another reader than the solver's own must put the next board.
func (s *Solver) Sink() Sink { return &s.board }

// Read implements [game.Solver].
func (s *Solver) Read(text io.Reader) (game.Game, error) {
	if s.lines == nil {
		s.lines = bufio.NewReaderSize(text, 16<<10)
	}
	s.lines.Reset(text)
	return ReadText(s.lines, &s.board, s.board.Err)
}

// Solve implements [game.Solver].
func (s *Solver) Solve(ctx context.Context, _ []game.Game) []game.Outcome {
	end, err := s.board.Solve(ctx)
	if err != nil {
		return []game.Outcome{{Err: err}}
	}
	answer := make([]byte, 0, 64)
	for _, cells := range end.Territories {
		answer = append(strconv.AppendInt(answer, cells, 10), ' ')
	}
	verdict := model.Verdict{Answer: string(answer[:len(answer)-1]), Winners: end.Winners()}
	return []game.Outcome{
		{Result: model.Result{Verdict: verdict, Value: Result{verdict, end.Territories, end.Unclaimed}}},
	}
}
