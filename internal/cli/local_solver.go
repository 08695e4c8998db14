package cli

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"runtime/debug"
	"time"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/picture"
	"cairn/internal/program"
	"cairn/internal/queue"
	"cairn/model"
)

// LimitFlags bound the solves that run in this process. The zero value has the default memory and no time limit.
type LimitFlags struct {
	Memory     program.Size  `placeholder:"SIZE" help:"Cap on this process (default: 90% of the cgroup limit, or half the RAM)."`
	JobTimeout time.Duration `default:"10m" help:"Longest time for one solve."`
}

func (f LimitFlags) memory() int64 { return int64(cmp.Or(f.Memory, program.DefaultMemory())) }

// localSolver turns the games that a reader gives into finished jobs, with no service.
type localSolver struct {
	limits    LimitFlags
	runner    game.Runner
	canonical *input.Canonical // nil if no hash is shown
	picture   *picture.Picture // holds the last board that was read; nil if none is drawn
}

func newLocalSolver(limits LimitFlags) *localSolver {
	debug.SetMemoryLimit(queue.GoMemoryLimit(limits.memory()))
	return &localSolver{limits: limits, runner: game.Runner{Limit: queue.SolverBytes(limits.memory())}}
}

// keepHashes gives each job its hash.
func (s *localSolver) keepHashes() { s.canonical = &input.Canonical{} }

// keepPictures passes each board to the picture too. The picture plays the game again, and gets half of the memory.
func (s *localSolver) keepPictures() {
	s.runner.Limit /= 2
	s.picture = picture.New(s.runner.Limit)
}

// sink returns where a board's rows go: straight to its solver, since its text may not fit in memory.
func (s *localSolver) sink() input.Sink {
	sink := s.runner.Solver(game.BoardType).(*game.BoardSolver).Sink()
	if s.canonical != nil {
		sink = input.Tee(sink, s.canonical)
	}
	if s.picture != nil {
		sink = input.Tee(sink, s.picture)
	}
	return sink
}

// describe returns the job of the entry that was just read.
func (s *localSolver) describe(e input.Entry) model.Job {
	if e.Err != nil {
		return model.Job{State: model.Invalid, Error: e.Err.Invalid()}
	}
	job := model.Job{State: model.Pending, Game: e.Game.Type().Name, Input: &model.Input{Value: e.Game.Describe()}}
	if s.canonical != nil {
		hash := s.canonical.Finish(e.Game).Hash
		job.Hash = hex.EncodeToString(hash[:])
	}
	return job
}

// solve solves a group of games, or the one board that was just read.
func (s *localSolver) solve(ctx context.Context, games ...game.Game) []game.Outcome {
	if s.limits.JobTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.limits.JobTimeout)
		defer cancel()
	}
	return s.runner.Solve(ctx, games...)
}

// settle ends a pending job with the outcome of its game.
func (s *localSolver) settle(job *model.Job, outcome game.Outcome) {
	if outcome.Err != nil {
		job.State = model.Failed
		job.Error = s.failure(outcome.Err)
		return
	}
	job.State = model.Solved
	job.Result = &outcome.Result
	job.SolverVersion = game.All.Named(job.Game).Version
}

// failure turns a solver's error into the error of its job.
func (s *localSolver) failure(err error) *model.Error {
	if short := game.Shortfall(err); short != nil {
		memory := model.FormatBytes(s.limits.memory())
		left := model.FormatBytes(s.runner.Limit)
		return model.Errorf(model.MemoryLimit, "%v, and --memory %s leaves it %s", short, memory, left)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return game.TimedOut(s.limits.JobTimeout)
	}
	return model.Errorf(model.Internal, "%v", err)
}
