package model

import "time"

// Sweep is one question that stands for many games, each of which gives a row.
type Sweep struct {
	ID           string       `json:"id"`
	Hash         string       `json:"hash" doc:"Of the question: the canonical map and options."`
	Kind         string       `json:"kind" enum:"map,rules"`
	Name         *string      `json:"name"`
	Labels       []string     `json:"labels" doc:"Sorted."`
	State        BatchState   `json:"state" enum:"running,done,cancelled"`
	Priority     Priority     `json:"priority" enum:"high,normal,low"`
	Cached       bool         `json:"cached" doc:"An earlier sweep had answered the question."`
	Options      SweepOptions `json:"options"`
	Counts       RowCounts    `json:"counts"`
	Best         []Row        `json:"best" doc:"Live while it runs, and at the end chosen over all rows."`
	Error        *Error       `json:"error,omitempty" doc:"Why the first of its failed rows failed."`
	WaitingFor   *string      `json:"waiting_for" doc:"What blocks the work, if anything does."`
	Warnings     []Warning    `json:"warnings"`
	SolveSeconds float64      `json:"solve_seconds" doc:"The time that workers spent solving it."`
	SubmittedBy  *string      `json:"submitted_by" doc:"The name of the API key that sent it, or null."`
	CreatedAt    time.Time    `json:"created_at"`
	FinishedAt   *time.Time   `json:"finished_at"`
}

// Finished reports whether nothing more will happen to the sweep unless it is retried.
func (s Sweep) Finished() bool { return s.State != BatchRunning }

// RowCounts are a sweep's rows by state. The four states add up to Total.
type RowCounts struct {
	Total     int64 `json:"total"`
	Pending   int64 `json:"pending"`
	Solved    int64 `json:"solved"`
	Failed    int64 `json:"failed"`
	Cancelled int64 `json:"cancelled"`
}

// SweepOptions are the options of a sweep as the API shows them, with every default filled in. One field is set.
type SweepOptions struct {
	*MapOptions
	*RuleOptions
}

// MapOptions ask where the players should start.
type MapOptions struct {
	Width     int      `json:"width" required:"false" doc:"Of the map."`
	Height    int      `json:"height" required:"false"`
	OpenCells int      `json:"open_cells" required:"false" doc:"The map's cells that are no wall."`
	Speeds    []int64  `json:"speeds" required:"false"`
	Castle    []string `json:"castle" required:"false" doc:"The first 100 fixed castles, each as PLAYER:X,Y."`
	Place     []int    `json:"place" required:"false" doc:"The players who are placed."`
	Step      int      `json:"step" required:"false"`
	Clearance int      `json:"clearance" required:"false"`
	Apart     int      `json:"apart" required:"false"`
	AnyOrder  bool     `json:"any_order" required:"false"`
	Tries     int64    `json:"tries" required:"false"`
	Seed      int64    `json:"seed" required:"false"`
	Top       int      `json:"top" required:"false"`
}

// RuleOptions ask which sets of moves have the longest cycles.
type RuleOptions struct {
	MinMove  int    `json:"min_move" required:"false"`
	MaxMove  int    `json:"max_move" required:"false"`
	Size     int    `json:"size,omitempty" doc:"Absent for every size."`
	Sequence string `json:"sequence" required:"false" enum:"outcome,nim"`
	Misere   bool   `json:"misere" required:"false"`
	MaxSteps int64  `json:"max_steps" required:"false"`
}

// Row is what one game of a sweep gives.
type Row struct {
	Index int64 `json:"index" doc:"From 0."`
	*LayoutRow
	*RuleRow
}

// LayoutRow is a row of a map sweep.
type LayoutRow struct {
	Castles     []Castle `json:"castles" required:"false" doc:"The placed ones."`
	Territories []int64  `json:"territories" required:"false" doc:"In the given turn order."`
	Unclaimed   int64    `json:"unclaimed" required:"false"`
	Unfairness  float64  `json:"unfairness" required:"false" doc:"The largest territory less the smallest, over the mean, to six places."`
}

// Castle is a player's cell. X is the column and Y the row, from 0 at the top left.
type Castle struct {
	Player int `json:"player"`
	X      int `json:"x"`
	Y      int `json:"y"`
}

// RuleRow is a row of a rule sweep.
type RuleRow struct {
	Moves  []int  `json:"moves" required:"false"`
	Start  *int64 `json:"start" required:"false" doc:"The least; null if the set was given up."`
	Period *int64 `json:"period" required:"false" doc:"The least; null if the set was given up."`
}
