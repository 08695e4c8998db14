package cli

import (
	"io"

	"cairn/internal/problem"
	"cairn/internal/testset"
	"cairn/model"
)

// problemOutput turns the items of a file into the lines that its problem's judge expects.
// Without a problem, each item is a line as it stands.
type problemOutput struct {
	problem *problem.Problem

	caseSizes []int // of the cases that are not complete yet, if the judge joins their answers
	joined    []byte
	games     int
	lacksOne  bool // one of those games has no answer
}

// joinsAnswers reports whether a line may hold the answers of several items. Each file is then read a second time,
// since an item does not say which case it belongs to.
func (o *problemOutput) joinsAnswers() bool { return o.problem != nil && o.problem.JoinsAnswers() }

func (o *problemOutput) startFile(file *testset.File) {
	*o = problemOutput{problem: o.problem}
	if !o.joinsAnswers() {
		return
	}
	_ = file.Read(func(content io.Reader, _ bool) error { // The first reading reports any fault.
		o.caseSizes = o.problem.CaseSizes(content)
		return nil
	})
}

// reword returns an item with its answer in the judge's words. Its result then has nothing but the verdict.
func (o *problemOutput) reword(item model.Item) model.Item {
	if o.problem != nil && item.Result != nil {
		verdict := item.Result.Verdict
		verdict.Answer = o.problem.Answer(verdict)
		item.Result = &model.Result{Verdict: verdict}
	}
	return item
}

// add takes the next item. If that completes a line, it returns an item whose answer is the whole line.
func (o *problemOutput) add(item model.Item) (line model.Item, complete bool) {
	line = o.reword(item)
	if len(o.caseSizes) == 0 || item.State == model.Invalid {
		return line, true
	}
	o.games++
	if line.Result == nil {
		o.lacksOne = true
	} else {
		o.joined = append(o.joined, line.Result.Answer...)
	}
	if o.games < o.caseSizes[0] {
		return line, false
	}
	if o.lacksOne {
		line.Result = nil
	} else {
		line.Result.Answer = string(o.joined)
	}
	*o = problemOutput{problem: o.problem, caseSizes: o.caseSizes[1:]}
	return line, true
}
