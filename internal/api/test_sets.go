package api

import (
	"context"
	"iter"
	"mime"
	"strings"

	"cairn/internal/input"
	"cairn/internal/testset"
	"cairn/model"
)

// TestSetParams have the API find the inputs in a form, as the command line does in a folder.
type TestSetParams struct {
	Tests       bool     `query:"tests" doc:"The form is a test set: open its archives, sort its files, and pass over what is no input."`
	Inputs      []string `query:"inputs,explode" doc:"With tests, only the paths that match this pattern are inputs. Repeatable."`
	ZipEncoding string   `query:"zip_encoding" doc:"With tests, the encoding of an archive's names, such as cp949 or gbk."`
}

// testSet returns how the request's test set is laid out, or nil if its body is none.
func (a *API) testSet(p TestSetParams, e exchange) (*testset.Options, error) {
	kind, _, _ := mime.ParseMediaType(e.request.Header.Get("Content-Type")) // a broken type is not that of a form
	query := e.request.URL.Query()
	switch {
	case query.Has("tests") && query.Get("tests") == "":
		return nil, badParameter("tests", "expected true or false")
	case !p.Tests && len(p.Inputs) > 0:
		return nil, badParameter("inputs", "it needs tests=true")
	case !p.Tests && p.ZipEncoding != "":
		return nil, badParameter("zip_encoding", "it needs tests=true")
	case !p.Tests:
		return nil, nil
	case kind != formType:
		return nil, badParameter("tests", "it needs a form of files, as curl -F file=@tests.zip sends")
	case e.request.ContentLength > a.MaxArchive:
		return nil, a.testSetLimits().NoRoom()
	}
	return p.layout()
}

func (p TestSetParams) layout() (*testset.Options, error) {
	layout := &testset.Options{Globs: make([]testset.Glob, len(p.Inputs))}
	for i, pattern := range p.Inputs {
		if err := layout.Globs[i].UnmarshalText([]byte(pattern)); err != nil {
			return nil, badParameter("inputs", err)
		}
	}
	if p.ZipEncoding != "" {
		if err := layout.NameEncoding.UnmarshalText([]byte(p.ZipEncoding)); err != nil {
			return nil, badParameter("zip_encoding", err)
		}
	}
	return layout, nil
}

func (a *API) testSetLimits() testset.Limits {
	return testset.Limits{Temporary: a.MaxArchive, Unpacked: a.MaxBody}
}

// inputsAmong takes in all parts of a form, and then yields the inputs of the test set that they make.
// It tells warn of what it leaves out.
func (a *API) inputsAmong(
	ctx context.Context, parts iter.Seq2[input.File, error], layout testset.Options, warn func(model.Warning),
) iter.Seq2[input.File, error] {
	return func(yield func(input.File, error) bool) {
		set, err := testset.Receive(ctx, parts, layout, a.testSetLimits())
		if err != nil {
			yield(input.File{}, err)
			return
		}
		defer set.Close()
		if len(set.Files) == 0 {
			yield(input.File{}, noInput(set.Remarks()))
			return
		}
		for _, remark := range set.Remarks() {
			warn(remark)
		}
		for number, file := range set.Files {
			content, err := file.Open()
			if err != nil {
				yield(input.File{}, err)
				return
			}
			more := yield(input.File{Name: file.Name, Number: number, Content: content}, nil)
			_ = content.Close() // it was only read
			if !more {
				return
			}
		}
	}
}

// noInput refuses a test set that has no input. No batch will show the remarks, so the refusal has the first few.
func noInput(remarks []model.Warning) error {
	const few = 5
	causes := []string{"found no input in the test set"}
	for _, remark := range remarks[:min(len(remarks), few)] {
		if remark.Name != nil {
			remark.Message = *remark.Name + ": " + remark.Message
		}
		causes = append(causes, remark.Message)
	}
	return model.Errorf(model.InvalidInput, "%s", strings.Join(causes, "; "))
}
