package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Limits on labels.
const (
	MaxLabels     = 16
	MaxLabelRunes = 255
)

// NormalLabels returns labels sorted, each once, and in Unicode's composed form. So a label is the same however
// its accents or syllables were typed.
func NormalLabels(labels []string) []string {
	var composed []string
	for _, label := range labels {
		composed = append(composed, norm.NFC.String(label))
	}
	slices.Sort(composed)
	return slices.Compact(composed)
}

// TidyLabels is [NormalLabels] for labels that a user gave. It refuses a text that cannot be a label, and too many.
func TidyLabels(given []string) ([]string, error) {
	labels := NormalLabels(given)
	for _, label := range labels {
		switch n := utf8.RuneCountInString(label); {
		case n == 0 || n > MaxLabelRunes:
			const format = "label: a label has 1 to %d characters, and one has %d"
			return nil, Errorf(InvalidParameter, format, MaxLabelRunes, n)
		case strings.Contains(label, ","):
			return nil, Errorf(InvalidParameter, "label: %q has a comma; give each label by itself", label)
		case !utf8.ValidString(label) || strings.ContainsFunc(label, unicode.IsControl):
			return nil, Errorf(InvalidParameter, "label: %q has a control character, or is not UTF-8", label)
		}
	}
	if len(given) > MaxLabels {
		return nil, Errorf(InvalidParameter, "label: %d are over the limit of %d", len(given), MaxLabels)
	}
	return labels, nil
}
