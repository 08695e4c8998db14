package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"cairn/internal/game"
	"cairn/internal/solver/stones"
	"cairn/internal/testset"
	"cairn/model"
)

// report takes the items of solve or submit, file by file. It prints them and
// their faults, and writes or checks each file's answers.
type report struct {
	flags   InputFlags
	format  string
	out     listing[model.Item]
	answers *testset.Answers // nil without --write or --check
	// verdicts is the same listing as out, if --check is given and the format has room for a verdict. Otherwise nil.
	verdicts *verdictListing
	judge    problemOutput

	file             *testset.File
	lines            []testset.Answer // of that file
	fileUsedDefaults bool

	files, written, right          int
	usedDefaults, saidRule, faulty bool
}

func newReport(flags InputFlags, format string, set *testset.Set) *report {
	r := &report{flags: flags, format: format, files: len(set.Files)}
	r.judge.problem = flags.Problem.named
	if flags.Check != "" && format != "text" {
		r.verdicts = &verdictListing{rows: checkedItemView.open(format)}
		r.out = r.verdicts
	} else {
		r.out = itemView.open(format)
	}
	if flags.extension() != "" {
		r.answers = set.Answers()
	}
	return r
}

func (r *report) fault(format string, args ...any) {
	r.faulty = true
	say(format, args...)
}

func (r *report) add(file *testset.File, item model.Item) {
	if file != r.file {
		r.endFile()
		r.file = file
		r.fileUsedDefaults = false
		r.judge.startFile(file)
	}
	item.Result = r.flags.Words.reword(item.Result)
	line, endsLine := r.judge.add(item)
	switch r.format {
	case "text":
		if endsLine {
			r.out.Write(line)
		}
	case "table":
		r.out.Write(r.judge.reword(item))
	default:
		r.out.Write(item)
	}
	name := model.Text(item.Name)
	if name == "" {
		name = file.Label()
	}
	switch item.State {
	case model.Solved:
	case model.Invalid:
		r.fault("%s:%d:%d: %s", file.Label(), item.Error.Line, item.Error.Column, item.Error.Message)
	case model.Failed:
		r.fault("%s: %s: %s", name, item.Error.Code, item.Error.Message)
	default:
		r.faulty = true // the batch's summary counts these
	}
	if r.judge.problem == nil && !r.fileUsedDefaults && hasRule(item.Job, game.DefaultRule(r.flags.defaults())) {
		r.fileUsedDefaults = true
		r.usedDefaults = true
	}
	if r.answers != nil && endsLine {
		var answer testset.Answer
		if line.Result != nil {
			answer = testset.Answer{Line: line.Result.Answer, PerPlayer: item.Game == game.BoardType.Name}
			answer.IsBlank = answer.Line == ""
		}
		r.lines = append(r.lines, answer)
	}
}

// hasRule reports whether a job is a stone game of any kind under a rule.
func hasRule(job model.Job, rule stones.Rule) bool {
	equals := func(moves []int64, misere bool) bool { return slices.Equal(moves, rule.Moves) && misere == rule.Misere }
	switch job.Game {
	case game.StonesType.Name:
		in := model.InputOf[model.StonesInput](job)
		return equals(in.Moves, in.Misere)
	case game.HeapsType.Name:
		in := model.InputOf[model.HeapsInput](job)
		return equals(in.Moves, in.Misere)
	case game.RangeType.Name:
		in := model.InputOf[model.RangeInput](job)
		return equals(in.Moves, in.Misere)
	}
	return false
}

// unreadable reports a file that could not be read to its end.
func (r *report) unreadable(file *testset.File, err error) {
	if file == r.file {
		r.file = nil // its answers are incomplete
	}
	r.endFile()
	err = cannotRead(err)
	r.fault("%s:1:1: %v", file.Label(), err)
	if r.format == "text" {
		r.out.Write(model.Item{})
	} else if r.verdicts != nil {
		r.verdicts.unreadable(file, err)
	}
}

// cannotRead words an error in reading a file, for a message that names the file already.
func cannotRead(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return fmt.Errorf("cannot read the file: %w", err)
}

// endFile writes or checks the answers of the file whose items were added last.
func (r *report) endFile() {
	if r.file != nil && r.flags.Write != "" {
		r.writeFile()
	} else if r.file != nil && r.flags.Check != "" {
		r.checkFile()
	}
	r.file = nil
	r.lines = r.lines[:0]
}

func (r *report) writeFile() {
	wrote, err := r.answers.Write(r.file, r.lines, r.flags.Force)
	switch {
	case err != nil:
		r.fault("%s: %v", r.file.Label(), err)
	case wrote:
		r.written++
	default:
		r.right++
	}
}

func (r *report) checkFile() {
	differences, err := r.answers.Check(r.file, r.lines)
	if err != nil {
		r.fault("%s: %v", r.file.Label(), err)
	}
	if len(differences) > 0 && r.fileUsedDefaults && r.flags.Moves.moves == nil {
		r.sayRule("no rule was given for the moves, which may explain the differences below: ")
	}
	for _, difference := range differences {
		r.fault("%s", difference)
	}
	check := checkOf(r.file, r.lines, differences, err)
	if check.Verdict == answersRight {
		r.right++
	}
	if r.verdicts != nil {
		r.verdicts.endFile(check)
	}
}

// sayRule names the rule of the stone games that have none of their own, once in a report.
func (r *report) sayRule(preface string) {
	if r.saidRule {
		return
	}
	r.saidRule = true
	rule := game.DefaultRule(r.flags.defaults())
	play := "normal play (taking the last stone wins)"
	if rule.Misere {
		play = "misere play (taking the last stone loses)"
	}
	moves := game.FormatMoves(rule.Moves)
	say("%sstone games with no rule of their own used moves %s and %s; see --moves and --misere", preface, moves, play)
}

// finish ends the report, and returns an error if it holds any fault.
func (r *report) finish() error {
	r.endFile()
	if err := r.out.Flush(); err != nil {
		return err
	}
	if r.usedDefaults {
		r.sayRule("")
	}
	if r.flags.Write != "" {
		written := game.Counted(r.written, "answer file")
		say("wrote %s for %s; %d already right", written, game.Counted(r.files, "input"), r.right)
	} else if r.flags.Check != "" {
		for _, name := range r.answers.Orphans() {
			say("%s: warning: this answer file has no input", name)
		}
		say("%d of %s right", r.right, game.Counted(r.files, "answer file"))
	}
	if r.faulty {
		return errReported
	}
	return nil
}

func warn(file string, line int, message string) { say("%s:%d: warning: %s", file, line, message) }
