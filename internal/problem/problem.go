// Package problem knows the problems of online judges that are one of Cairn's games. It reads and validates their
// inputs, generates tests with their answers, and shrinks a test on which a program fails.
//
// To add a problem, add a row to [All]. If its input is laid out in a new way, describe that in layout.go.
package problem

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/model"
)

// Problem is one problem of one judge.
type Problem struct {
	ID        string
	Name      string
	TimeLimit time.Duration // of CPU time, for one test
	family    family
}

// A family is what problems of one kind share: those on a board, or those on stones.
type family interface {
	statement() Statement

	// games reads a file game by game, and read reads it whole. Both are forgiving.
	games(*input.Scanner) input.NextGame
	read(io.Reader) (content, *input.Error)
	validate(*exactScanner) *input.Error

	// special returns the tests that every set should have. Those that break the problem's limits are dropped later.
	special(*rand.Rand) (small, extreme []draft)
	// random returns a valid test whose sides or lists are no longer than size.
	random(r *rand.Rand, size int64) content
}

// A content is what the input of one test holds. It is never changed once it is complete.
type content interface {
	// text returns the input in the judge's exact layout.
	text() []byte
	// answer returns the output of a right program.
	answer(context.Context) ([]byte, error)
	// smaller returns a sequence of smaller contents for each way of shrinking. They need not be valid.
	// Every content of a family has the same ways, in the same order.
	smaller() []iter.Seq[content]
}

// These bound the size of a test's file, and the memory for solving it. The problems' own limits need far less.
const (
	maxTestBytes = 256 << 20
	solverBytes  = 1 << 30
)

// Statement says in words what a problem asks.
type Statement struct {
	Rule   string `json:"rule"`
	Layout string `json:"layout"`
	Limits string `json:"limits"`
	Output string `json:"output"`
}

// Test is an input in the judge's exact layout, with the output of a right program.
type Test struct {
	Name          string
	Input, Answer []byte
}

// Find returns the problem with an id, in any letter case. A bare number is one of Baekjoon's.
func Find(id string) (*Problem, error) {
	wanted := strings.ToLower(id)
	i := slices.IndexFunc(All, func(p *Problem) bool { return p.ID == wanted || p.ID == "boj"+wanted })
	if i >= 0 {
		return All[i], nil
	}
	ids := make([]string, len(All))
	for i, p := range All {
		ids[i] = p.ID
	}
	return nil, fmt.Errorf("there is no problem %.40q; the problems are %s", id, strings.Join(ids, ", "))
}

// Statement returns what the problem asks.
func (p *Problem) Statement() Statement { return p.family.statement() }

// Games is the problem's [input.Layout].
func (p *Problem) Games(s *input.Scanner) input.NextGame {
	next := p.family.games(s)
	return func() (game.Game, *input.Error) {
		g, fault := next()
		if fault != nil {
			return nil, p.withLayout(fault)
		}
		return g, nil
	}
}

// withLayout adds to a fault what the problem expects.
func (p *Problem) withLayout(fault *input.Error) *input.Error {
	if !fault.TooLarge {
		fault.Message += "; " + p.ID + " expects " + p.Statement().Layout
	}
	return fault
}

// Read makes a test of a file, which it reads as forgivingly as [Problem.Games] does. The test may be beyond the
// problem's limits. A fault in the file is an [*input.Error].
func (p *Problem) Read(ctx context.Context, name string, file io.Reader) (Test, error) {
	text, err := io.ReadAll(io.LimitReader(file, maxTestBytes+1))
	if err != nil {
		return Test{}, err
	}
	if len(text) > maxTestBytes {
		return Test{}, fmt.Errorf("it is over the limit of %s for a test", model.FormatBytes(maxTestBytes))
	}
	c, fault := p.family.read(bytes.NewReader(text))
	if fault != nil {
		return Test{}, p.withLayout(fault)
	}
	answer, err := c.answer(ctx)
	return Test{name, c.text(), answer}, err
}

// Validate holds a file to the judge's exact layout and limits. Its first fault is an [*input.Error].
func (p *Problem) Validate(file io.Reader) error {
	s := &exactScanner{text: bufio.NewReader(file), line: 1, column: 1}
	fault := p.family.validate(s)
	switch {
	case s.failure != nil:
		return s.failure
	case fault == nil:
		return nil
	case s.misshapen:
		return p.withLayout(fault)
	}
	return fault
}

func (p *Problem) isValid(text []byte) bool { return p.Validate(bytes.NewReader(text)) == nil }

// solved returns the test of a valid content.
func solved(name string, c content, text []byte) Test {
	answer, err := c.answer(context.Background())
	if err != nil {
		panic(fmt.Sprintf("a test within its problem's limits has no answer: %v", err))
	}
	return Test{name, text, answer}
}

// Answer returns what the judge prints for one game.
func (p *Problem) Answer(verdict model.Verdict) string {
	if f, ok := p.family.(*stoneFamily); ok {
		return f.answer(verdict)
	}
	return verdict.Answer
}

// JoinsAnswers reports whether the judge prints the answers of several games as one word.
func (p *Problem) JoinsAnswers() bool {
	f, ok := p.family.(*stoneFamily)
	return ok && f.layout.has(gameCount)
}

// CaseSizes returns how many games each case of a file has, if the problem joins their answers.
// It stops at the file's first fault, and counts the case that holds it in full.
func (p *Problem) CaseSizes(file io.Reader) (sizes []int) {
	r := p.family.(*stoneFamily).forgivingReader(input.NewScanner(file, nil))
	for {
		heaps, _ := r.next()
		if heaps == nil {
			return sizes
		}
		if r.game == 1 {
			sizes = append(sizes, int(r.games))
		}
	}
}
