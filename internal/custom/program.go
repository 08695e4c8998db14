package custom

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"cairn/internal/game"
	"cairn/internal/process"
	"cairn/internal/solver"
	"cairn/model"
)

// Program is a worker's copy of a solver.
type Program struct {
	model.Solver
	path string
	// emptyFolders are those that runs have left empty. Making and removing one would add a quarter to a short run.
	emptyFolders chan string
}

// Fault is the error of a run that gave no answer. It is final, and may be shown to the submitter.
type Fault struct{ Shown *model.Error }

func (f Fault) Error() string { return f.Shown.Message }

func faultf(code model.Code, format string, args ...any) Fault {
	return Fault{model.Errorf(code, format, args...)}
}

// Solve runs the program on the canonical text of a custom game, in an empty folder, until the context ends.
// It refuses to start a program whose MEMORY is more than the worker has reserved.
func (p *Program) Solve(ctx context.Context, text io.Reader, reserved int64) (model.Result, error) {
	if p.MemoryBytes > reserved {
		return model.Result{}, &solver.MemoryError{What: "the solver " + p.Name, Need: p.MemoryBytes}
	}
	input, header, err := game.CutCustomHeader(text)
	if err != nil {
		return model.Result{}, err
	}
	if header != game.CustomHeader(p.Name) {
		return model.Result{}, game.ErrNotCanonical
	}
	folder, err := p.takeFolder()
	if err != nil {
		return model.Result{}, err
	}
	defer p.releaseFolder(folder)

	run, err := process.Run(ctx, process.Command{
		Args:   []string{p.path},
		Dir:    folder,
		Stdin:  input,
		Limits: process.Limits{Memory: p.MemoryBytes, Output: int64(game.MaxAnswerBytes + len("\r\n"))},
	})
	if cause, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, process.ErrStart) {
		return model.Result{}, p.startFault(cause.Err)
	}
	if err != nil {
		return model.Result{}, err
	}
	answer, err := p.answerOf(run)
	verdict := model.Verdict{Answer: answer, Winners: []int{}}
	return model.Result{Verdict: verdict, Value: verdict}, err
}

func (p *Program) startFault(cause error) Fault {
	const advice = "it must be a program for the worker's machine, " +
		"or a script whose #! line names one and has no carriage return"
	return faultf(model.SolverError, "the solver %s could not be started: %v; %s", p.Name, cause, advice)
}

// takeFolder returns an empty folder that no other run is using.
func (p *Program) takeFolder() (string, error) {
	select {
	case folder := <-p.emptyFolders:
		return folder, nil
	default:
		return os.MkdirTemp(filepath.Dir(p.path), "run-")
	}
}

// releaseFolder keeps a folder for another run if it is as good as new, and otherwise removes it.
func (p *Program) releaseFolder(folder string) {
	if isLikeNew(folder) {
		select {
		case p.emptyFolders <- folder:
			return
		default:
		}
	}
	_ = os.RemoveAll(folder) // What stays only takes room, until the worker's whole folder goes.
}

// isLikeNew reports whether a run has left its folder empty, and with the permissions that it was made with.
func isLikeNew(folder string) bool {
	info, err := os.Lstat(folder)
	if err != nil || !info.IsDir() || info.Mode().Perm() != 0o700 {
		return false
	}
	left, err := os.ReadDir(folder)
	return err == nil && len(left) == 0
}

// answerOf returns the output of a run less its last line end, or else the run's fault.
func (p *Program) answerOf(run process.Result) (string, error) {
	answer, hadLineEnd := bytes.CutSuffix(run.Output, []byte("\n"))
	if hadLineEnd {
		answer = bytes.TrimSuffix(answer, []byte("\r"))
	}
	var problem string
	switch {
	case run.Exceeded == process.MemoryLimit:
		return "", faultf(model.MemoryLimit, "the solver %s passed its limit of %s; a larger MEMORY needs a new name",
			p.Name, model.FormatBytes(p.MemoryBytes))
	case run.Exceeded == process.OutputLimit || len(answer) > game.MaxAnswerBytes:
		problem = "printed more than the limit of " + model.FormatBytes(game.MaxAnswerBytes)
	case run.Status != 0:
		problem = "ended with " + run.Ending()
	case !utf8.Valid(answer):
		problem = "ended with status 0, but printed bytes that are not UTF-8"
	case bytes.IndexByte(answer, 0) >= 0:
		problem = "ended with status 0, but printed a NUL"
	default:
		return string(answer), nil
	}
	if stderr := strings.TrimSpace(model.CleanText(string(run.Stderr))); stderr != "" {
		problem += ": " + stderr
	}
	return "", faultf(model.SolverError, "the solver %s %s", p.Name, problem)
}
