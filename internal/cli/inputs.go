package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/program"
	"cairn/internal/testset"
)

// moveList is a flag such as --moves 1,3,4.
type moveList struct{ moves []int64 }

func (m *moveList) UnmarshalText(text []byte) (err error) {
	m.moves, err = input.ParseMoves(string(text))
	return err
}

// RuleFlags say how to read games, and under which rule.
type RuleFlags struct {
	Problem problemID `placeholder:"ID" xor:"moves,misere,counted,words" help:"Read files in this judge's layout, under its rule; cairn problems lists them."`

	Moves  moveList `placeholder:"1,3" xor:"moves" help:"Moves for stone games that name none."`
	Misere bool     `xor:"misere" help:"Misere play for stone games that do not say."`

	Counted *bool `negatable:"" xor:"counted" help:"Whether a stone file's first number is the count of its games, or a heap."`
}

// options returns how to read a file.
func (f RuleFlags) options() input.Options {
	if f.Problem.named != nil {
		return input.Options{Layout: f.Problem.named.Games}
	}
	return input.Options{Defaults: f.defaults(), Counted: f.Counted}
}

func (f RuleFlags) defaults() game.Defaults {
	return game.Defaults{Moves: f.Moves.moves, Misere: f.Misere}
}

// InputFlags are what solve and submit share.
type InputFlags struct {
	RuleFlags
	Write   string `placeholder:".out" xor:"answers" help:"Write each file's answers beside it, with this extension."`
	Check   string `placeholder:".out" xor:"answers" help:"Compare with the answers in the files of this extension."`
	Answers string `placeholder:"DIR" help:"Keep the answer files in this folder instead."`
	Force   bool   `help:"Let --write replace a different answer."`
	Words   words  `placeholder:"First,Second" xor:"words" help:"Print, write and check these in place of SK and CY."`
	PickFlags
}

// PickFlags say which files of a folder or an archive are inputs.
type PickFlags struct {
	Inputs      []testset.Glob   `sep:"none" placeholder:"GLOB" help:"In a folder or archive, only these paths are inputs. Repeatable."`
	ZipEncoding testset.Encoding `placeholder:"NAME" help:"The encoding of an archive's names, such as cp949 or gbk."`
}

// extension returns that of the answer files, or the empty string without --write or --check.
func (f InputFlags) extension() string {
	extension := cmp.Or(f.Write, f.Check)
	if extension != "" && !strings.Contains(extension, ".") {
		return "." + extension
	}
	return extension
}

func (f InputFlags) check(paths []string) error {
	extension := f.extension()
	switch {
	case extension == "" && f.Answers != "":
		return errors.New("--answers needs --write or --check")
	case f.Force && f.Write == "":
		return errors.New("--force needs --write")
	case strings.ContainsAny(extension, `/\`) || strings.HasSuffix(extension, "."):
		return errors.New("--write and --check take an extension, such as .out; a folder goes in --answers")
	case extension != "" && slices.Contains(paths, testset.Stdin):
		return errors.New("--write and --check need files, not standard input")
	}
	return nil
}

// find collects the inputs under the paths. If raw is set, they are for a solver of the operator's own.
func (f InputFlags) find(paths []string, raw bool) (*testset.Set, error) {
	if err := f.check(paths); err != nil {
		return nil, &program.ExitError{Status: program.Usage, Err: err}
	}
	return f.pick(paths, testset.Options{Extension: f.extension(), AnswerFolder: f.Answers, Raw: raw})
}

// pick collects the inputs under the paths, and says what it passed over.
func (f PickFlags) pick(paths []string, options testset.Options) (*testset.Set, error) {
	options.Globs = f.Inputs
	options.NameEncoding = f.ZipEncoding
	set := testset.Find(paths, options)
	if set.PassedOver > 0 {
		say("passed over %s: answers, hidden files and documents", game.Counted(set.PassedOver, "file"))
	}
	if len(set.SideFiles) > 0 {
		count := game.Counted(len(set.SideFiles), "side file")
		say("passed over %s: %s; --inputs picks inputs by name", count, firstFew(set.SideFiles))
	}
	for _, warning := range set.Warnings {
		say("%s", warning)
	}
	if len(set.Files) == 0 {
		set.Close()
		return nil, program.Exitf(program.Failure, "found no input in %s", printable(strings.Join(paths, ", ")))
	}
	return set, nil
}

func firstFew(names []string) string {
	const few = 10
	if len(names) > few {
		return strings.Join(names[:few], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
