package jobs

import (
	"cmp"
	"errors"

	"cairn/internal/custom"
	"cairn/internal/game"
	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/model"
)

// fate is where unsolved jobs go. Those of equal fate share a slice.
type fate struct {
	need  store.Need
	fault model.Error // zero, if they stay pending
	place int         // from 1, for a part that was not started: which of several new slices gets it
}

func (r *solving) succeed(w *store.LoadedJob, g game.Game, result model.Result) {
	r.ending.Solved += w.Items
	r.answerBytes += len(result.Answer)
	r.settlement.Results = append(r.settlement.Results, store.NewResult{
		Member:   w.Member,
		Game:     w.Game,
		Version:  g.Type().Version,
		Traits:   g.Traits(),
		Result:   result,
		Replaces: w.Result,
	})
}

// handleError moves a job that ran out of memory up to the class that it needs, and fails it after any other error.
// An outage is no fault of the job's, and is returned.
func (r *solving) handleError(w *store.LoadedJob, err error) error {
	if model.CodeOf(err) == model.Unavailable {
		return err
	}
	if fault, ok := errors.AsType[custom.Fault](err); ok {
		r.fail(w, fault.Shown, nil)
		return nil
	}
	shortfall := game.Shortfall(err)
	if shortfall == nil {
		r.fail(w, queue.ErrInternal, err)
		return nil
	}
	class, fits := queue.ClassFor(shortfall.Need)
	if fits {
		r.handOnAsLong(w, max(class, r.Class))
		return nil
	}
	largest := model.FormatBytes(int64(class) << 20)
	r.fail(w, model.Errorf(model.MemoryLimit, "%v, more than the largest size class, %s", shortfall, largest), nil)
	return nil
}

// fail gives a job its fault. The log gets the cause, if that says more.
func (r *solving) fail(w *store.LoadedJob, fault *model.Error, cause error) {
	r.move(w, fate{need: r.Need, fault: *fault})
	r.ending.Failures = append(r.ending.Failures, queue.Failure{
		Failure: store.Failure{Items: w.Items, Hash: w.Hash.String()},
		Cause:   cmp.Or[error](cause, fault),
	})
}

// handOnAsLong hands a job on as long work of a class.
func (r *solving) handOnAsLong(w *store.LoadedJob, class int) {
	r.move(w, fate{need: store.Need{Skill: r.Skill, Class: class, Length: store.Long}})
}

// handOn makes two slices of the parts that were not started, so that two workers can share them.
func (r *solving) handOn(parts []part) {
	for i, p := range parts {
		for _, w := range p.work {
			r.move(w, fate{need: r.Need, place: 1 + 2*i/len(parts)})
		}
	}
}

func (r *solving) move(w *store.LoadedJob, f fate) {
	i, known := r.fates[f]
	if !known {
		remainder := store.Remainder{Need: f.need, State: model.Pending}
		if f.fault.Code != "" {
			remainder.State = model.Failed
			remainder.Error = &f.fault
		}
		i = len(r.settlement.Remainders)
		r.fates[f] = i
		r.settlement.Remainders = append(r.settlement.Remainders, remainder)
	}
	r.settlement.Remainders[i].Members = append(r.settlement.Remainders[i].Members, w.Member)
}
