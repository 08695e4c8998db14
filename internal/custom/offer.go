// Package custom holds the operator's own solvers on a worker: it keeps a private copy of each program, and runs it
// on the input of a custom game. docs/own-solver.md is its manual.
package custom

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"

	"cairn/model"
)

const (
	defaultMemory = 64 << 20
	leastMemory   = 1 << 20
)

// Offers collects the values of the flag --solver. A value may hold several offers, since a variable cannot repeat.
type Offers []Offer

// nextOffer matches a comma that NAME= follows. Any other comma is a part of a path.
var nextOffer = regexp.MustCompile(`,[\w.-]+=`)

// UnmarshalText implements [encoding.TextUnmarshaler]. It adds to the offers so far.
func (o *Offers) UnmarshalText(text []byte) error {
	start := 0
	for _, match := range nextOffer.FindAllIndex(text, -1) {
		comma := match[0]
		if err := o.add(text[start:comma]); err != nil {
			return err
		}
		start = comma + 1
	}
	return o.add(text[start:])
}

func (o *Offers) add(text []byte) error {
	var offer Offer
	if err := offer.UnmarshalText(text); err != nil {
		return err
	}
	*o = append(*o, offer)
	return nil
}

// Offer is one program that the operator names, as NAME=PATH[:MEMORY].
type Offer struct {
	Name   string
	Path   string
	Memory int64
}

// UnmarshalText implements [encoding.TextUnmarshaler]. A colon that no size follows is a part of the path.
func (o *Offer) UnmarshalText(text []byte) error {
	name, path, _ := strings.Cut(string(text), "=")
	if path == "" {
		return errors.New("expected NAME=PATH or NAME=PATH:MEMORY, as in eight=./eight.py:64MiB")
	}
	if !model.IsSolverName(name) {
		return fmt.Errorf("%q: %s", name, model.SolverNameRule)
	}
	*o = Offer{Name: name, Path: path, Memory: defaultMemory}
	if colon := strings.LastIndex(path, ":"); colon >= 0 {
		if memory, err := humanize.ParseBytes(path[colon+1:]); err == nil {
			o.Path = path[:colon]
			o.Memory = int64(memory)
		}
	}
	if o.Memory < leastMemory {
		return fmt.Errorf("%s: expected a MEMORY of at least 1MiB, with its unit", name)
	}
	return o.checkFile()
}

func (o Offer) checkFile() error {
	info, err := os.Stat(o.Path)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w; PATH is one file, with no arguments, and MEMORY a size such as 64MiB", o.Name, err)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s: %s is not a file", o.Name, o.Path)
	case info.Mode()&0o111 == 0:
		return fmt.Errorf("%s: %s is not executable; mend that with chmod +x", o.Name, o.Path)
	}
	return nil
}

// String returns the offer as the flag takes it.
func (o Offer) String() string { return fmt.Sprintf("%s=%s:%d", o.Name, o.Path, o.Memory) }
