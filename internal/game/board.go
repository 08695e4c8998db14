package game

import (
	"bufio"
	"context"
	"io"
	"strconv"
	"time"

	"cairn/internal/solver/expansion"
	"cairn/model"
)

// BoardType is the game "expansion": players spread over a board (Baekjoon 16920).
var BoardType = &Type{
	Name:      "expansion",
	Noun:      "board",
	Version:   expansion.Version,
	NewSolver: func(limit int64) Solver { return &BoardSolver{board: expansion.Board{Limit: limit}} },
	Submitted: ExpansionGame{},
	Input:     model.BoardInput{},
	Result:    model.BoardResult{},
	Summary:   boardSummary,
	Explain:   explainBoard,
	Columns:   boardColumns(),
	Cells:     boardCells,
}

// Board is a board without its rows, which go to a [BoardSink] as they are read.
type Board struct {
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

// Type implements [Game].
func (Board) Type() *Type { return BoardType }

// AppendText implements [Game]. All of a board's text is streamed.
func (Board) AppendText(text []byte) []byte { return text }

// Describe implements [Game].
func (g Board) Describe() any { return model.BoardInput{Rows: g.Rows, Cols: g.Cols, Speeds: g.Speeds} }

// Traits implements [Game].
func (g Board) Traits() Traits {
	return Traits{Players: len(g.Speeds), Cells: g.Cells()}
}

// Cost implements [Game].
func (g Board) Cost() Cost {
	const perCell = 6 * time.Nanosecond // This is the time on a maze. Most boards take half of it.
	return Cost{Memory: expansion.Estimate(g.Header, g.Castles), Time: time.Duration(g.Cells()) * perCell}
}

// BoardSolver holds one board at a time.
type BoardSolver struct {
	board expansion.Board
	lines *bufio.Reader
}

// Sink returns the sink for the next board's rows, for a caller that reads the board with a reader of its own.
func (s *BoardSolver) Sink() BoardSink { return &s.board }

// Read implements [Solver].
func (s *BoardSolver) Read(text io.Reader) (Game, error) {
	if s.lines == nil {
		s.lines = bufio.NewReaderSize(text, 16<<10)
	}
	s.lines.Reset(text)
	return ReadBoard(s.lines, &s.board, s.board.Err)
}

// Solve implements [Solver].
func (s *BoardSolver) Solve(ctx context.Context, _ []Game) []Outcome {
	end, err := s.board.Solve(ctx)
	if err != nil {
		return []Outcome{{Err: err}}
	}
	answer := make([]byte, 0, 64)
	for _, cells := range end.Territories {
		answer = append(strconv.AppendInt(answer, cells, 10), ' ')
	}
	verdict := model.Verdict{Answer: string(answer[:len(answer)-1]), Winners: end.Winners()}
	result := model.BoardResult{Verdict: verdict, Territories: end.Territories, Unclaimed: end.Unclaimed}
	return []Outcome{{Result: model.Result{Verdict: verdict, Value: result}}}
}
