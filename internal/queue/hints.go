package queue

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"cairn/internal/store"
	"cairn/model"
)

// A hint saves the wait for asynq's poll. Each need has a list in Redis, and a worker blocks on the lists of the
// needs that it could meet now. So one hint wakes one worker, and that one can do the work.

// hintWait is how long a worker blocks at a time. It is within redisTimeout.
const hintWait = time.Second

func hintList(deployment string, need store.Need) string {
	return "asynq:{cairn-" + deployment + "}:" + need.Skill + ":" + strconv.Itoa(need.Class) + ":" + string(need.Length)
}

// sendHints wakes a worker for each slice. If none is free, one hint stays for the first that is.
func (q *Queue) sendHints(ctx context.Context, needs []store.Need) {
	counts := map[store.Need]int{}
	for _, need := range needs {
		counts[need]++
	}
	pipeline := q.redis.Pipeline()
	for need, count := range counts {
		list := hintList(*q.deployment.Load(), need)
		pipeline.LPush(ctx, list, slices.Repeat([]any{""}, min(count, maxHints))...)
		pipeline.LTrim(ctx, list, 0, 0) // Redis has served the blocked workers by now
		pipeline.Expire(ctx, list, time.Minute)
	}
	_, _ = pipeline.Exec(ctx) // the tasks make up for a failure
}

// ownNeed names a list on which only this worker blocks. A hint there has it choose its lists again.
func (w *Worker) ownNeed() store.Need { return store.Need{Skill: w.config.ID} }

// hintedLines returns a line for each class and length that the worker could take at any priority.
// A line that is open at low priority is open at all of them.
// Work for which it has a slot only if that is urgent is found by its heartbeat.
func (w *Worker) hintedLines() []store.Line {
	return slices.DeleteFunc(w.slots.open(), func(line store.Line) bool { return line.Priority != model.Low })
}

// awaitHints wakes the worker at each hint, until it is told to stop.
func (w *Worker) awaitHints() {
	for w.taking.Err() == nil {
		lines := w.hintedLines()
		w.listening.Store(&lines)
		need, err := w.popHint(lines)
		line := store.Line{Class: need.Class, Length: need.Length, Priority: model.Low}
		switch {
		case errors.Is(err, redis.Nil), need == w.ownNeed():
		case err != nil:
			Sleep(w.taking, renewEvery)
		case w.taking.Err() == nil && slices.Contains(w.hintedLines(), line):
			w.wake()
		default:
			w.hints.send(need) // the slot was taken meanwhile, so another worker should have it
		}
	}
}

// popHint waits for a hint of work in some lines, and returns its need.
func (w *Worker) popHint(lines []store.Line) (store.Need, error) {
	needs := []store.Need{w.ownNeed()}
	for _, line := range lines {
		for _, skill := range w.skills {
			needs = append(needs, store.Need{Skill: skill, Class: line.Class, Length: line.Length})
		}
	}
	deployment := *w.deployment.Load()
	lists := make([]string, len(needs))
	for i, need := range needs {
		lists[i] = hintList(deployment, need)
	}
	popped, err := w.redis.BRPop(w.taking, hintWait, lists...).Result()
	if err != nil {
		return store.Need{}, err
	}
	return needs[slices.Index(lists, popped[0])], nil
}

// listenOnFreedLines has the worker block on more lists, if slots have come free since it chose them.
func (w *Worker) listenOnFreedLines() {
	listening := w.listening.Load()
	if listening == nil {
		return
	}
	if slices.ContainsFunc(w.hintedLines(), func(line store.Line) bool { return !slices.Contains(*listening, line) }) {
		w.hints.send(w.ownNeed())
	}
}
