package cli

import (
	"fmt"
	"slices"
	"strings"

	"cairn/model"
)

// maxShownCastles is how many fixed castles a list of sweeps names.
const maxShownCastles = 4

// describeOptions tells a sweep from others of its kind. It leaves out the options that are at their defaults.
func describeOptions(o model.SweepOptions) string {
	switch {
	case o.MapOptions != nil:
		return describeMapOptions(o.MapOptions)
	case o.RuleOptions != nil:
		return describeRuleOptions(o.RuleOptions)
	}
	return "" // The kind belongs to a later build.
}

func describeMapOptions(o *model.MapOptions) string {
	words := []string{fmt.Sprintf("%dx%d", o.Width, o.Height), "speeds=" + joinWithCommas(o.Speeds)}
	for _, castle := range o.Castle[:min(len(o.Castle), maxShownCastles)] {
		words = append(words, "castle="+castle)
	}
	if len(o.Castle) > maxShownCastles {
		words = append(words, "...")
	}
	return strings.Join(slices.Concat(
		words,
		unlessDefault("place", joinWithCommas(o.Place), ""),
		unlessDefault("step", o.Step, 1),
		unlessDefault("clearance", o.Clearance, 0),
		unlessDefault("apart", o.Apart, 1),
		unlessDefault("any_order", o.AnyOrder, false),
		unlessDefault("tries", o.Tries, 200),
		unlessDefault("seed", o.Seed, 1),
		unlessDefault("top", o.Top, 10),
	), " ")
}

func describeRuleOptions(o *model.RuleOptions) string {
	return strings.Join(slices.Concat(
		unlessDefault("min_move", o.MinMove, 1),
		unlessDefault("max_move", o.MaxMove, 0),
		unlessDefault("size", o.Size, 0),
		unlessDefault("sequence", o.Sequence, "outcome"),
		unlessDefault("misere", o.Misere, false),
		unlessDefault("max_steps", o.MaxSteps, 1e9),
	), " ")
}

// unlessDefault returns the word name=value, or no word.
func unlessDefault[T comparable](name string, value, byDefault T) []string {
	if value == byDefault {
		return nil
	}
	return []string{fmt.Sprintf("%s=%v", name, value)}
}

func joinWithCommas[N int | int64](numbers []N) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ",")
}
