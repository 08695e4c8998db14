package store

import (
	"slices"
	"strings"

	"cairn/internal/model"
)

// askedName matches a whole name or its last path part: whatever the letter case, and with
// or without the number of a later game of its file. A final * makes it a prefix.
type askedName struct {
	text     string
	isPrefix bool
}

func askName(asked string) askedName {
	text, isPrefix := strings.CutSuffix(model.CleanText(asked), "*")
	return askedName{text, isPrefix}
}

// keyOf returns the key of a text, as the indexes of names have it.
func (q *search) keyOf(text string) string { return q.fill(`(name_key(%s::text) COLLATE "C")`, text) }

// matches returns the condition that a name is as asked.
func (a askedName) matches(q *search, name string) string {
	asked := q.keyOf(a.text)
	test := func(key string) string {
		if a.isPrefix {
			return `starts_with(` + key + `, ` + asked + `)`
		}
		return `starts_with(` + key + `, ` + asked + `) AND substr(` + key + `, length(` + asked + `) + 1) ~ '^(#[0-9]+)?$'`
	}
	// The planner does not look inside a CASE, and so takes no index of names that it was not asked to.
	// Most names fail its condition, which takes half as long as the tests.
	return `CASE WHEN strpos(name_key(` + name + `), ` + asked + `) > 0 AND ` + name + ` <> '' THEN ` + test(`name_key(`+name+`)`) + ` OR ` + test(`last_part_key(`+name+`)`) + ` END`
}

// namePart is what the names of items and of batches are indexed by.
type namePart struct {
	key    string
	exists string // the condition that a name has this part
	run    string // how many items an item's entry stands for
}

var (
	folderPart = namePart{`(folder_key(name) COLLATE "C")`, `strpos(name, '/') > 0`, `coalesce(folder_run, 1)`}
	lastPart   = namePart{`(last_part_key(name) COLLATE "C")`, `name <> ''`, `coalesce(file_run, 1)`}
)

// keyRange is the keys from that of one text to that of another.
type keyRange struct {
	namePart
	least, most string
}

func (p namePart) is(text string) keyRange { return keyRange{p, text, text} }

func (p namePart) startsWith(text string) keyRange { return keyRange{p, text, text + "\U0010FFFF"} }

// holds returns the condition that the part's key is in the range.
func (r keyRange) holds(q *search) string {
	return r.key + ` BETWEEN ` + q.keyOf(r.least) + ` AND ` + q.keyOf(r.most)
}

// lookup is some ranges that together lead to every match: to some twice, and perhaps to other names as well.
type lookup []keyRange

// lookups returns the ways to a name in the indexes of its parts. One that has a folder is found by either, of which one may be much rarer.
func (a askedName) lookups() []lookup {
	folder, last := splitName(a.text)
	var inFolders lookup
	if a.isPrefix {
		inFolders = lookup{folderPart.startsWith(a.text)}
	}
	byLast := slices.Concat(askedName{last, a.isPrefix}.inOneKey(), inFolders)
	switch {
	case folder == "":
		return []lookup{byLast}
	case last == "" && a.isPrefix:
		return []lookup{inFolders}
	}
	return []lookup{byLast, append(inFolders, folderPart.is(folder))}
}

// inOneKey returns the way to the runs of games that have the whole text in one key: that of their last part, or any on a shelf.
func (a askedName) inOneKey() lookup {
	ranges := lookup{lastPart.is(a.text), {lastPart, a.text + "#0", a.text + "#:"}}
	if a.isPrefix {
		ranges = lookup{lastPart.startsWith(a.text)}
	}
	if file, number, isGame := cutGameNumber(a.text); isGame {
		ranges = append(ranges, lastPart.is(firstOfRun(file, number)))
		if a.isPrefix { // any longer number is in a run whose first game has the prefix too
			ranges = append(ranges, lastPart.is(firstOfRun(file, number+"0")))
		}
	}
	return slices.Compact(ranges)
}

// cutGameNumber cuts a name that ends in # and any digits, or none.
func cutGameNumber(name string) (file, number string, isGame bool) {
	rest := strings.TrimRight(name, "0123456789")
	file, isGame = strings.CutSuffix(rest, "#")
	return file, name[len(rest):], isGame
}

// splitName cuts a name after its last slash.
func splitName(name string) (folder, last string) {
	i := strings.LastIndexByte(name, '/') + 1
	return name[:i], name[i:]
}
