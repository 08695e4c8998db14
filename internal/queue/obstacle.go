package queue

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"cairn/internal/store"
	"cairn/model"
)

// Surroundings is what is wrong with the servers that the queue stands on.
type Surroundings struct {
	RedisDown bool
	Outage    string // of Postgres, as some process has met it
}

// Obstacle says what blocks a demand, or returns nil if nothing does. nounOf gives the word for one item of a skill.
func Obstacle(d store.Demand, s Surroundings, nounOf func(skill string) string) *string {
	switch {
	case len(d.Backlog) == 0:
		return nil
	case s.Outage != "":
		return new(s.Outage + "; nothing is lost, and work resumes when that is mended")
	case s.RedisDown:
		return new("Redis is unreachable or full; nothing is lost, and work resumes when it returns")
	}
	o := obstacles{d, nounOf}
	for _, find := range []func() string{o.solver, o.memory, o.noWorker, o.skill, o.errors, o.slots, o.duplicates} {
		if reason := find(); reason != "" {
			return &reason
		}
	}
	return nil
}

type obstacles struct {
	store.Demand
	nounOf func(string) string
}

// blocked is the part of a backlog that one obstacle holds up.
type blocked struct {
	items   int64
	noun    string
	classes []int
}

// sum adds up what count makes of each part of the backlog.
func (o obstacles) sum(count func(store.Backlog) int64) (b blocked) {
	for _, part := range o.Backlog {
		if n := count(part); n > 0 {
			if noun := o.nounOf(part.Skill); b.items == 0 {
				b.noun = noun
			} else if noun != b.noun {
				b.noun = "game"
			}
			b.items += n
			b.classes = append(b.classes, part.Class)
		}
	}
	return b
}

// do says what the items do, as in "1 game waits" and "2 games wait".
func (b blocked) do(oneDoes, manyDo string) string {
	noun := english.PluralWord(int(b.items), b.noun, "")
	verb := english.PluralWord(int(b.items), oneDoes, manyDo)
	return humanize.Comma(b.items) + " " + noun + " " + verb
}

// lacking returns a count of the items for which no worker passes a test.
func (o obstacles) lacking(passes func(store.Worker, store.Backlog) bool) func(store.Backlog) int64 {
	return func(b store.Backlog) int64 {
		if slices.ContainsFunc(o.Workers, func(w store.Worker) bool { return passes(w, b) }) {
			return 0
		}
		return b.Unleased
	}
}

func canTake(w store.Worker, b store.Backlog) bool {
	return b.Class <= w.LargestClass && slices.Contains(w.Skills, b.Skill)
}

func (o obstacles) noWorker() string {
	if len(o.Workers) == 0 {
		return "no worker is running"
	}
	return ""
}

// solver names each solver of the operator's own that some work wants, and that no worker can run.
func (o obstacles) solver() string {
	wanted := map[string]blocked{}
	for _, part := range o.Backlog {
		name := store.SolverOf(part.Skill)
		if items := o.lacking(canTake)(part); name != "" && items > 0 {
			wanted[name] = blocked{items: wanted[name].items + items, noun: "input", classes: []int{part.Class}}
		}
	}
	var reasons []string
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		b := wanted[name]
		reasons = append(reasons, fmt.Sprintf("%s a worker with the solver %s (--solver) and at least %s",
			b.do("needs", "need"), name, model.FormatBytes(WorkerMemory(b.classes[0]))))
	}
	if len(reasons) > 0 && len(o.Workers) == 0 {
		reasons = append(reasons, o.noWorker())
	}
	return strings.Join(reasons, "; ")
}

func (o obstacles) memory() string {
	largest := store.Worker{LargestClass: SmallestClass}
	for _, w := range o.Workers {
		if w.MemoryBytes > largest.MemoryBytes {
			largest = w
		}
	}
	b := o.sum(func(b store.Backlog) int64 {
		if b.Class > largest.LargestClass {
			return b.Items
		}
		return 0
	})
	if b.items == 0 {
		return ""
	}
	needs := model.FormatBytes(WorkerMemory(slices.Max(b.classes)))
	if slices.Min(b.classes) < slices.Max(b.classes) {
		needs = "up to " + needs
	}
	have := cmp.Or(o.noWorker(), "the largest has "+model.FormatBytes(largest.MemoryBytes))
	return fmt.Sprintf("%s a worker with %s; %s", b.do("needs", "need"), needs, have)
}

func (o obstacles) skill() string {
	if b := o.sum(o.lacking(canTake)); b.items > 0 {
		return b.do("needs", "need") + " a newer worker: none that is running, and large enough, has the solver"
	}
	return ""
}

func (o obstacles) errors() string {
	if b := o.sum(func(b store.Backlog) int64 { return b.Retried }); b.items > 0 {
		return b.do("is", "are") + " being tried again after an error; the worker's log has the cause"
	}
	return ""
}

func (o obstacles) slots() string {
	b := o.sum(o.lacking(func(w store.Worker, b store.Backlog) bool {
		return canTake(w, b) && !slices.Contains(w.BlockedLines, b.Line())
	}))
	if b.items > 0 {
		const advice = "long solves keep the workers busy; cancel them, or add a worker"
		return b.do("waits", "wait") + " for a free slot: " + advice
	}
	return ""
}

func (o obstacles) duplicates() string {
	if b := o.sum(func(b store.Backlog) int64 { return b.Duplicates }); b.items > 0 {
		return b.do("waits", "wait") + " for an earlier request of the same, and will then share its answer"
	}
	return ""
}
