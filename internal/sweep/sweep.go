// Package sweep holds the kinds of sweep. This file has the contract that each of them meets, and the list of them
// all. Each kind has a file of its own name, and may have more that start with that name.
//
// A sweep is one question that stands for many games. Any row follows from the question and
// its index, so work is a range of indexes, and comes out the same however it is cut.
package sweep

import (
	"context"
	"crypto/sha256"
	"iter"
	"math/big"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/model"
)

// Kind is one kind of sweep, such as "map".
type Kind struct {
	Name string
	// Version rises when a change gives any row another value.
	Version int
	// Open returns the sheet of the question with these options.
	Open func(model.SweepOptions) Sheet
}

// Table is a list of kinds.
type Table []*Kind

// All lists the kinds that this build knows.
var All = Table{MapKind, RulesKind}

// Named returns a kind, or nil if it belongs to a later build.
func (t Table) Named(name string) *Kind {
	if i := slices.IndexFunc(t, func(k *Kind) bool { return k.Name == name }); i >= 0 {
		return t[i]
	}
	return nil
}

// Question is a valid question, in canonical form.
type Question struct {
	Kind     *Kind
	Options  model.SweepOptions
	Subject  []byte // what it is asked of, such as a map's cells
	Hash     [sha256.Size]byte
	Rows     int64
	Warnings []model.Warning

	Memory  int64         // of one solve
	RowTime time.Duration // an estimate for one row
	Grain   int64         // the same as its solver's Grain
}

// MaxRowsEver is the highest limit that a service can have, because a slice counts its rows in 32 bits.
const MaxRowsEver = 2_000_000_000

// CheckRows refuses a question of too many rows.
func CheckRows(rows *big.Int, limit int64) error {
	if rows.Cmp(big.NewInt(limit)) <= 0 {
		return nil
	}
	count := humanize.BigComma(new(big.Int).Set(rows)) // BigComma changes its argument.
	const format = "the sweep has %s rows, over the limit of %s (--max-rows)"
	return model.Errorf(model.TooLarge, format, count, humanize.Comma(limit))
}

// Sheet lays out the rows of one question: it says how they are solved, unpacked and ranked.
type Sheet interface {
	// Prepare returns a solver, given the question's subject.
	Prepare(subject []byte) (Solver, error)
	// Rows unpacks a chunk, from some index on.
	Rows(c Chunk, from int64) iter.Seq[model.Row]
	// Best chooses among the best rows of some parts.
	Best(rows []model.Row) []model.Row
	// Warnings returns the warnings that the rows so far call for.
	Warnings(Summary) []model.Warning
}

// Rechooser is a sheet whose best rows overall need not be among the best of any part. So they are chosen again from
// all rows once the sweep has ended.
type Rechooser interface {
	Rechoose(all Chunks) ([]model.Row, error)
}

// Solver works rows out. Any number of goroutines may use one.
type Solver interface {
	// Grain is the least number of rows that are worth solving together.
	Grain() int64
	// Solve adds rows to a part, up to an index or until enough returns true.
	// After an error, the part holds the rows that were finished.
	Solve(ctx context.Context, p *Part, to int64, enough func() bool) error
}

// Summary holds the best of some rows, and counts those that were given up.
type Summary struct {
	Best    []model.Row `json:"best"`
	GivenUp int64       `json:"given_up,omitempty"`
}

// Plus merges two summaries.
func (s Summary) Plus(other Summary, sheet Sheet) Summary {
	return Summary{sheet.Best(slices.Concat(s.Best, other.Best)), s.GivenUp + other.GivenUp}
}

// RowsOf unpacks chunks, from some index on.
func RowsOf(sheet Sheet, chunks Chunks, from int64) iter.Seq2[model.Row, error] {
	return func(yield func(model.Row, error) bool) {
		for chunk, err := range chunks {
			if err != nil {
				yield(model.Row{}, err)
				return
			}
			for row := range sheet.Rows(chunk, from) {
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}
