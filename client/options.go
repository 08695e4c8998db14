package client

import (
	"fmt"
	"net/url"
	"reflect"
	"time"

	"cairn/model"
)

// Each field of these structs is the API's parameter that its tag names. A zero field is left out.

// ReadOptions say how the service reads the files of a job or a batch.
type ReadOptions struct {
	Moves   string `query:"moves"`   // of stone games that name none, such as "1,3,4", "1..5" or "any"
	Misere  bool   `query:"misere"`  // for stone games that do not say
	Counted *bool  `query:"counted"` // whether a stone file's first number is the count of its games, or a heap

	// Problem names the judge's problem whose layout and rule the files follow, such as "boj9662". It goes alone.
	Problem string `query:"problem"`

	Solver string `query:"solver"` // the operator's own solver that answers each file, byte for byte
	Lines  bool   `query:"lines"`  // with Solver, each line that is not empty is an input

	// Tests says that the files are a problem's tests. The service then opens the zip and tar archives among them,
	// passes over answers and documents, and sorts the rest by name.
	Tests       bool     `query:"tests"`
	Inputs      []string `query:"inputs"`       // with Tests, patterns such as "secret/*.in" that pick the inputs
	ZipEncoding string   `query:"zip_encoding"` // with Tests, that of an archive's names, such as "cp949"
}

// BatchOptions describe a batch.
type BatchOptions struct {
	Name     string         `query:"name"`
	Labels   []string       `query:"label"`
	Priority model.Priority `query:"priority"`
	ReadOptions

	// IdempotencyKey makes it safe to repeat a whole call, as a program may after a crash: the same games under the
	// same key give the same batch. Without one, the client makes up a key for the tries of this call.
	IdempotencyKey string

	// Fingerprint, if set, returns the fingerprint of the items in so many of the first files, as the manual of the API
	// defines it. When an upload resumes and leaves those files out, the service then checks that it has just them.
	Fingerprint func(files int) (string, error)
}

// Filter picks the entries of a list. It is nil for all of them, or the list's own type of filter, or a [url.Values]
// with the API's parameters. In each of these, the limit bounds the whole list, and not one page.
type Filter interface {
	// Encode returns the filter as a URL's query.
	Encode() string
}

// BatchFilter picks batches or sweeps.
type BatchFilter struct {
	Name        string           `query:"name"` // in any letter case; a final * makes it a prefix
	State       model.BatchState `query:"state"`
	Labels      []string         `query:"label"`        // it must have them all
	SubmittedBy string           `query:"submitted_by"` // the name of an API key
	Since       time.Time        `query:"since"`        // created at or after
	Until       time.Time        `query:"until"`        // created before
	Limit       int              `query:"limit"`
}

// ItemFilter picks items of one batch.
type ItemFilter struct {
	Name  string      `query:"name"` // or its last path part, in any letter case; a final * makes it a prefix
	State model.State `query:"state"`
	From  int64       `query:"from"` // the least index
	Limit int         `query:"limit"`
}

// ItemSearch picks items of all batches.
type ItemSearch struct {
	Name   string      `query:"name"` // or its last path part, in any letter case; a final * makes it a prefix
	Hash   string      `query:"hash"`
	State  model.State `query:"state"`
	Labels []string    `query:"label"` // the item's batch must have them all
	Since  time.Time   `query:"since"` // its batch was created at or after
	Until  time.Time   `query:"until"` // its batch was created before
	Limit  int         `query:"limit"`
}

// ResultFilter picks results.
type ResultFilter struct {
	Game     string    `query:"game"`   // such as "expansion" or "stones"
	Winner   int       `query:"winner"` // a player who won, alone or in a tie
	Tie      *bool     `query:"tie"`
	Batch    string    `query:"batch"` // the results of this batch's solved items
	Labels   []string  `query:"label"` // the results of the batches that have all of these
	Players  int       `query:"players"`
	MinCells int64     `query:"min_cells"`
	MaxCells int64     `query:"max_cells"`
	Moves    string    `query:"moves"` // such as "1,3,4"
	Misere   *bool     `query:"misere"`
	Solver   string    `query:"solver"`
	Since    time.Time `query:"since"` // solved at or after
	Until    time.Time `query:"until"` // solved before
	Limit    int       `query:"limit"`
}

// RowFilter picks rows of a sweep.
type RowFilter struct {
	From  int64 `query:"from"` // the least index
	Limit int   `query:"limit"`
}

// Encode implements [Filter].
func (f BatchFilter) Encode() string { return queryOf(f).Encode() }

// Encode implements [Filter].
func (f ItemFilter) Encode() string { return queryOf(f).Encode() }

// Encode implements [Filter].
func (f ItemSearch) Encode() string { return queryOf(f).Encode() }

// Encode implements [Filter].
func (f ResultFilter) Encode() string { return queryOf(f).Encode() }

// Encode implements [Filter].
func (f RowFilter) Encode() string { return queryOf(f).Encode() }

// queryOf returns the parameters that the fields of a struct stand for.
func queryOf(options any) url.Values {
	query := url.Values{}
	whole := reflect.ValueOf(options)
	for _, field := range reflect.VisibleFields(whole.Type()) {
		name := field.Tag.Get("query")
		given := whole.FieldByIndex(field.Index)
		if name == "" || given.IsZero() {
			continue
		}
		switch value := reflect.Indirect(given).Interface().(type) {
		case []string:
			query[name] = value
		case time.Time:
			query.Set(name, value.Format(time.RFC3339Nano))
		default:
			query.Set(name, fmt.Sprint(value))
		}
	}
	return query
}
