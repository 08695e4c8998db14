package cli

import (
	"errors"
	"slices"

	"cairn/internal/export"
	"cairn/internal/testset"
	"cairn/model"
)

// The verdicts of --check on an answer file.
const (
	answersRight     = "accepted"
	answersWrong     = "wrong_answer"
	answersMissing   = "missing"
	answersUnchecked = "unchecked"
)

// checkOf sums up what [testset.Answers.Check] returned for a file with these right answers.
func checkOf(file *testset.File, answers []testset.Answer, differences []string, err error) export.Check {
	check := export.Check{InputFile: file.Label(), Verdict: answersRight}
	switch {
	case errors.Is(err, testset.ErrMissing):
		check.Verdict = answersMissing
		check.Reason = err.Error()
	case err != nil:
		check.Verdict = answersUnchecked
		check.Reason = err.Error()
	case len(differences) > 0:
		check.Verdict = answersWrong
		check.Reason = differences[0]
	case slices.Contains(answers, testset.Answer{}):
		check.Verdict = answersUnchecked
		check.Reason = "a game has no answer"
	}
	return check
}

var checkedItemView = view[export.CheckedItem]{
	headings: slices.Concat(itemView.headings, []string{"VERDICT"}),
	cells:    func(row export.CheckedItem) []string { return append(itemView.cells(row.Item), row.Verdict) },
	csv:      export.CheckedItems,
}

// verdictListing prints items with their file's verdict. It holds a file's items until that is known.
type verdictListing struct {
	rows listing[export.CheckedItem]
	held []model.Item
}

func (l *verdictListing) Write(item model.Item) { l.held = append(l.held, item) }

func (l *verdictListing) Flush() error { return l.rows.Flush() }

// endFile prints the items that are held.
func (l *verdictListing) endFile(check export.Check) {
	for _, item := range l.held {
		l.rows.Write(export.CheckedItem{Item: item, Check: check})
	}
	l.held = l.held[:0]
}

// unreadable ends a file that could not be read to its end. If it gave no item, a row stands in for it, so that
// every file has a verdict.
func (l *verdictListing) unreadable(file *testset.File, err error) {
	if len(l.held) == 0 {
		fault := model.Errorf(model.InvalidInput, "%v", err)
		l.Write(model.Item{Index: -1, Name: new(file.Label()), Job: model.Job{State: model.Invalid, Error: fault}})
	}
	l.endFile(checkOf(file, nil, nil, err))
}
