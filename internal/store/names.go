package store

import (
	"bytes"
	"context"
	"strconv"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"cairn/internal/postgres"
	"cairn/model"
)

// A search matches a whole name or its last path part, whatever its letter case and Unicode form, and with or
// without the "#2" of a later game of its file. A final * makes it a prefix.
//
// So a name is indexed by its file: the name less that number, folded, both whole and as its last part.

// foldedBytes is the most of a folded name that counts, since an entry of an index has a limit.
// Folding can lengthen a name, but only a contrived one comes near this.
const foldedBytes = 2000

// fold gives one spelling to the texts that differ only in letter case or Unicode form.
func fold(text string) []byte {
	folded := strings.ToLower(text) // which is all that ASCII needs, and far quicker
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		folded = norm.NFC.String(cases.Fold().String(norm.NFD.String(text)))
	}
	return []byte(folded[:min(len(folded), foldedBytes)])
}

func lastPart(path []byte) []byte { return path[bytes.LastIndexByte(path, '/')+1:] }

// cutNumber cuts a name that ends in # and any digits, or none.
func cutNumber(name string) (file, digits string, found bool) {
	rest := strings.TrimRight(name, "0123456789")
	if file, found = strings.CutSuffix(rest, "#"); !found {
		return name, "", false
	}
	return file, name[len(rest):], true
}

// noNumber is the number of a name that has none.
const noNumber = -1

// fileOf returns the file and the number of a name.
func fileOf(name string) (file string, number int64) {
	file, digits, _ := cutNumber(name)
	if digits == "" {
		return name, noNumber
	}
	number, _ = strconv.ParseInt(digits, 10, 64) // one that is too long becomes the largest, as it does in a search
	return file, number
}

// nameRow is a row of the table names.
type nameRow struct {
	batchID, firstIndex, lastIndex int64
	leastNumber, mostNumber        int64
	file                           string
}

// nameRows are the rows for some items.
type nameRows []nameRow

// add takes the next item.
func (rows *nameRows) add(batchID, index int64, name string) {
	if name == "" {
		return
	}
	file, number := fileOf(name)
	if len(*rows) > 0 {
		last := &(*rows)[len(*rows)-1]
		follows := last.batchID == batchID && last.lastIndex == index-1 && blockOf(last.lastIndex) == blockOf(index)
		if follows && last.file == file {
			last.lastIndex = index
			last.include(number)
			return
		}
	}
	*rows = append(*rows, nameRow{batchID, index, index, number, number, file})
}

func (r *nameRow) include(number int64) {
	if number == noNumber {
		return
	}
	if r.leastNumber == noNumber || number < r.leastNumber {
		r.leastNumber = number
	}
	r.mostNumber = max(r.mostNumber, number)
}

// store adds the rows to their table.
func (rows nameRows) store(ctx context.Context, tx *postgres.Tx) error {
	if len(rows) == 0 {
		return nil
	}
	columns := []string{
		"batch_id", "index_block", "first_index", "last_index", "least_number", "most_number", "whole", "last_part",
	}
	return tx.Copy(ctx, "names", columns, pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) {
		r := rows[i]
		var least, most any
		if r.leastNumber != noNumber {
			least, most = r.leastNumber, r.mostNumber
		}
		whole := fold(r.file)
		return []any{
			r.batchID,
			blockOf(r.firstIndex),
			r.firstIndex,
			r.lastIndex,
			least,
			most,
			whole,
			lastPart(whole),
		}, nil
	}))
}

// batchNameArgs returns the arguments with which a batch's name is stored.
func batchNameArgs(name string) args {
	if name == "" {
		return args{"name": nil, "folded_name": nil, "folded_last_part": nil}
	}
	file, _ := fileOf(name)
	whole := fold(file)
	return args{"name": name, "folded_name": whole, "folded_last_part": lastPart(whole)}
}

// nameSearchArgs returns the arguments with which a name is sought. Those that do not apply are null.
//
//   - whole or last_part is what a file must equal, and prefix what it must start with, to match with all its games.
//   - If the name ends in a number, file_whole or file_last_part is the file before that. Those of its games match
//     whose own names end as number_pattern says. number is given too, unless it is only a prefix.
func nameSearchArgs(asked string) args {
	arguments := args{
		"whole": nil, "last_part": nil, "prefix": nil, "beyond_prefix": nil,
		"file_whole": nil, "file_last_part": nil, "number": nil, "number_pattern": nil,
	}
	// A whole name without a slash is its own last part.
	equal := func(whole, last, text string) {
		if strings.Contains(text, "/") {
			arguments[whole] = fold(text)
		} else {
			arguments[last] = fold(text)
		}
	}
	text, isPrefix := strings.CutSuffix(model.CleanText(asked), "*")
	file, digits, hasNumber := cutNumber(text)
	if isPrefix {
		arguments["prefix"] = fold(text)
		arguments["beyond_prefix"] = append(fold(text), 0xff) // no text in UTF-8 has this byte
	} else {
		equal("whole", "last_part", text)
	}
	switch {
	case hasNumber && isPrefix:
		equal("file_whole", "file_last_part", file)
		arguments["number_pattern"] = "#(?=[0-9])" + digits + "[0-9]*$"
	case digits != "":
		equal("file_whole", "file_last_part", file)
		arguments["number_pattern"] = "#" + digits + "$"
		_, arguments["number"] = fileOf(text)
	}
	return arguments
}
