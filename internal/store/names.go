package store

import (
	"strings"

	"cairn/internal/model"
)

// askedName matches a whole name or its last path part: whatever the letter case, and with
// or without the number of a later game of its file. A final * makes it a prefix.
type askedName struct {
	key      string
	isPrefix bool
}

func (q *search) askedName(asked string) askedName {
	asked, isPrefix := strings.CutSuffix(model.CleanText(asked), "*")
	return askedName{nameKey(q.arg(asked) + `::text`), isPrefix}
}

func nameKey(text string) string { return `(name_key(` + text + `) COLLATE "C")` }

// nameIndex is a key of a name, and the condition that a name has one.
type nameIndex struct{ covers, key string }

func nameIndexes(name string) []nameIndex {
	return []nameIndex{{name + ` <> ''`, nameKey(name)}, {`strpos(` + name + `, '/') > 0`, nameKey(`split_part(` + name + `, '/', -1)`)}}
}

// matches returns the condition that a name is as asked.
func (a askedName) matches(name string) string {
	return `(` + strings.Join(column(nameIndexes(name), func(index nameIndex) string {
		starts := index.covers + ` AND starts_with(` + index.key + `, ` + a.key + `)`
		if a.isPrefix {
			return starts
		}
		return starts + ` AND substr(` + index.key + `, length(` + a.key + `) + 1) ~ '^(#[0-9]+)?$'`
	}), ` OR `) + `)`
}

// candidates joins a query for each range of an index in which a match can lie. Together they select some rows twice, and
// perhaps a few that do not match: working a key out would take several times as long as finding a row.
func (a askedName) candidates(query func(nameIndex) string) string {
	ranges := []string{` = ` + a.key, ` BETWEEN ` + a.key + ` || '#0' AND ` + a.key + ` || '#:'`}
	if a.isPrefix {
		ranges = []string{` BETWEEN ` + a.key + ` AND ` + a.key + ` || chr(1114111)`}
	}
	var queries []string
	for _, index := range nameIndexes("name") {
		for _, within := range ranges {
			queries = append(queries, `(`+query(nameIndex{index.covers + ` AND ` + index.key + within, index.key})+`)`)
		}
	}
	return strings.Join(queries, ` UNION ALL `)
}
