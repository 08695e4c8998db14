package game

import (
	"bufio"
	"errors"
	"io"
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/model"
)

// CustomType is the game "custom": some bytes, for a program of the operator's own. It has no solver in this package.
var CustomType = &Type{
	Name:    "custom",
	Version: 1, // A changed program takes a new name instead.
	Input:   model.CustomInput{},
	Result:  model.Verdict{},
	Summary: customSummary,
	Columns: []string{"solver", "bytes"},
	Cells:   customCells,
}

// MaxAnswerBytes bounds the answer to a custom game.
const MaxAnswerBytes = 1 << 20

// Custom is a custom game without its bytes, which are streamed.
type Custom struct {
	model.CustomInput
	Memory int64 // that its solver may take
}

// Type implements [Game].
func (Custom) Type() *Type { return CustomType }

// AppendText implements [Game]. All of the text is streamed.
func (Custom) AppendText(text []byte) []byte { return text }

// Describe implements [Game].
func (g Custom) Describe() any { return g.CustomInput }

// Traits implements [Game].
func (g Custom) Traits() Traits { return Traits{Solver: g.Solver} }

// Cost implements [Game]. Nothing bounds a program's work. The time is only what it takes to start one and feed it,
// which puts about a hundred small inputs in a slice.
func (g Custom) Cost() Cost {
	const toStart, perByte = 500 * time.Microsecond, 5 * time.Nanosecond
	return Cost{Memory: g.Memory, Time: toStart + time.Duration(g.Bytes)*perByte, Steps: math.Inf(1)}
}

const customPrefix = "solver="

// CustomHeader returns the first line of a custom game's canonical text. The rest is the bytes that were sent.
func CustomHeader(solver string) string { return customPrefix + solver + "\n" }

// CutCustomHeader returns a canonical text less its custom header, and that header. Other games have none.
func CutCustomHeader(text io.Reader) (rest io.Reader, header string, err error) {
	buffered := bufio.NewReader(text)
	start, err := buffered.Peek(len(customPrefix))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, "", err
	}
	if string(start) != customPrefix {
		return buffered, "", nil
	}
	header, err = buffered.ReadString('\n')
	return buffered, header, err
}

func customSummary(job model.Job) string {
	in := model.InputOf[model.CustomInput](job)
	return humanize.IBytes(uint64(in.Bytes)) + " for " + in.Solver
}

func customCells(job model.Job) map[string]any {
	in := model.InputOf[model.CustomInput](job)
	return map[string]any{"solver": in.Solver, "bytes": in.Bytes}
}
