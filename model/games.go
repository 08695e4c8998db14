package model

// These are the input and the result of each type of game. [InputOf] and [ResultOf] read them from a job.

// BoardInput describes a board, without its cells.
type BoardInput struct {
	Rows   int     `json:"rows"`
	Cols   int     `json:"cols"`
	Speeds []int64 `json:"speeds"`
}

// BoardResult is how a board ends.
type BoardResult struct {
	Verdict
	Territories []int64 `json:"territories"`
	Unclaimed   int64   `json:"unclaimed" doc:"Empty cells that nobody reached."`
}

// StonesInput describes a stone game.
type StonesInput struct {
	Stones string  `json:"stones" doc:"A string, since it can pass 2^53."`
	Moves  []int64 `json:"moves"`
	Misere bool    `json:"misere"`
}

// StonesResult is how a stone game ends.
type StonesResult struct {
	Verdict
	WinningMoves []int64 `json:"winning_moves"`
	Cycle        *Cycle  `json:"cycle,omitempty" doc:"May be absent when the heap was reached directly."`
}

// HeapsInput describes a game of several heaps.
type HeapsInput struct {
	Heaps   LongNumbers `json:"heaps" doc:"Ascending."`
	Moves   []int64     `json:"moves,omitempty"`
	AnyMove bool        `json:"any_move,omitempty" doc:"Nim, which has no list of moves."`
	Misere  bool        `json:"misere"`
}

// HeapsResult is how a game of several heaps ends.
type HeapsResult struct {
	Verdict
	NimValue     LongNumber  `json:"nim_value" doc:"The exclusive or of the heaps' values."`
	NimValues    LongNumbers `json:"nim_values" doc:"In the order of the input's heaps."`
	WinningTakes []Take      `json:"winning_takes" doc:"Distinct and ascending; the first 100."`
	NimCycle     *Cycle      `json:"nim_cycle,omitempty" doc:"Of the nim values. May be absent when the heaps were reached directly."`
}

// Take is a first move that wins.
type Take struct {
	Heap LongNumber `json:"heap"`
	Take LongNumber `json:"take"`
}

// RangeInput describes a range.
type RangeInput struct {
	From   LongNumber `json:"from"`
	To     LongNumber `json:"to"`
	Moves  []int64    `json:"moves"`
	Misere bool       `json:"misere"`
}

// RangeResult counts the heaps that the second player wins. It has no winner.
type RangeResult struct {
	Verdict
	FirstLosses LongNumbers `json:"first_losses" doc:"The first 100 heaps of a range that the second player wins."`
	Cycle       *Cycle      `json:"cycle,omitempty" doc:"May be absent when the heap was reached directly."`
}

// Cycle is the least start and least period of a rule's win/lose sequence, or of its nim values.
type Cycle struct {
	Start  int64 `json:"start"`
	Period int64 `json:"period"`
}
