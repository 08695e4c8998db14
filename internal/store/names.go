package store

import (
	"strings"

	"cairn/internal/model"
)

// nameTest is a test of a whole name, and one of its last path part. Each is a range of its key's index.
type nameTest struct{ whole, lastPart struct{ key, holds string } }

// named tests whether a name is as asked: whatever its letter case, and with or without
// the number of a later game of its file. A final * makes the asked name a prefix.
func (q *search) named(name, asked string) (t nameTest) {
	asked, isPrefix := strings.CutSuffix(model.CleanText(asked), "*")
	keyOf := func(text string) string { return `(name_key(` + text + `) COLLATE "C")` }
	want := keyOf(q.arg(asked) + `::text`)
	matches := func(key string) string {
		if isPrefix {
			return key + ` >= ` + want + ` AND ` + key + ` < ` + want + ` || chr(1114111)`
		}
		return key + ` >= ` + want + ` AND ` + key + ` < ` + want + ` || '#:' AND substr(` + key + `, length(` + want + `) + 1) ~ '^(#[0-9]+)?$'`
	}
	t.whole.key, t.lastPart.key = keyOf(name), keyOf(`split_part(`+name+`, '/', -1)`)
	t.whole.holds, t.lastPart.holds = name+` IS NOT NULL AND `+matches(t.whole.key), `strpos(`+name+`, '/') > 0 AND `+matches(t.lastPart.key)
	return t
}

func (t nameTest) either() string { return `(` + t.whole.holds + ` OR ` + t.lastPart.holds + `)` }

// items selects the items i that pass, by the two indexes.
func (t nameTest) items() string {
	return `((SELECT * FROM items i WHERE ` + t.whole.holds + ` ORDER BY ` + t.whole.key + `) UNION ALL
		(SELECT * FROM items i WHERE ` + t.lastPart.holds + ` AND NOT (` + t.whole.holds + `) ORDER BY ` + t.lastPart.key + `))`
}
