package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on labels.
const (
	MaxLabels     = 16
	MaxLabelRunes = 255
)

// TidyLabels returns labels sorted and each once, or says which cannot be one.
func TidyLabels(labels []string) ([]string, error) {
	for _, label := range labels {
		switch n := utf8.RuneCountInString(label); {
		case n == 0 || n > MaxLabelRunes:
			return nil, Errorf(InvalidParameter, "label: a label has 1 to %d characters, and one has %d", MaxLabelRunes, n)
		case strings.Contains(label, ","):
			return nil, Errorf(InvalidParameter, "label: %q has a comma; give each label by itself", label)
		case !utf8.ValidString(label) || strings.ContainsFunc(label, unicode.IsControl):
			return nil, Errorf(InvalidParameter, "label: %q has a control character, or is not UTF-8", label)
		}
	}
	if len(labels) > MaxLabels {
		return nil, Errorf(InvalidParameter, "label: %d are over the limit of %d", len(labels), MaxLabels)
	}
	return slices.Compact(slices.Sorted(slices.Values(labels))), nil
}
