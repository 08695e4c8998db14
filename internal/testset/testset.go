// Package testset finds the inputs in a problem setter's files, folders and
// archives, and writes or checks the answer files that belong with them.
// docs/cli.md states the rule that tells inputs from answers and other files.
package testset

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"cairn/internal/input"
	"cairn/model"
)

// Stdin is the path that means standard input.
const Stdin = "-"

// File is a file that was named, or found in a folder or archive.
type File struct {
	Name string // as the user would write it; empty for standard input
	Size int64  // of what Open returns; zero if unknown
	// Open returns the bytes as they are stored, which may be compressed.
	Open func() (io.ReadCloser, error)

	kind  kind
	raw   bool  // its content is its bytes, even if they are compressed
	pipe  bool  // it can be read only once
	doubt doubt // why its name in an archive may have been decoded wrongly

	origin  string           // the folder or archive that it was found in; empty if it was named
	inner   string           // its path from there, with slashes
	archive map[string]*File // all members of its origin by inner path, if that is an archive

	// Its answers go next to the path base/route. Only route may be changed to name them, as when in/1.txt
	// becomes out/1.txt. If the answers have a folder of their own, they go next to relative within that.
	base, route, relative string
}

// Label returns the file's name for a message.
func (f *File) Label() string {
	if f.Name == "" {
		return "<stdin>"
	}
	return f.Name
}

// Read opens the file and passes its decompressed content to read.
func (f *File) Read(read func(content io.Reader, wasPacked bool) error) error {
	stored, err := f.Open()
	if err != nil {
		return err
	}
	defer stored.Close()
	if f.raw {
		return read(stored, f.archive != nil)
	}
	content, wasPacked, err := input.Decompress(stored)
	if err != nil {
		return err
	}
	defer content.Close()
	return read(content, wasPacked || f.archive != nil)
}

// failWith makes the file's Open return an error, and returns the file.
func (f *File) failWith(err error) *File {
	f.Open = func() (io.ReadCloser, error) { return nil, err }
	return f
}

// Options say how a set is laid out. The zero value is valid.
type Options struct {
	Extension    string   // of the answers to write or check
	AnswerFolder string   // where the answers are; empty if they are beside the inputs
	Globs        []Glob   // if there are any, only what they match in a folder or archive is an input
	NameEncoding Encoding // of an archive's names that are not UTF-8

	// Raw makes an input of every file but the hidden ones and those with the Extension, and decompresses none.
	Raw bool
}

// Set is the inputs under some paths, in natural order.
type Set struct {
	Files      []*File
	PassedOver int      // answer files, hidden files and documents
	SideFiles  []string // the names of those that were passed over for holding no game
	Warnings   []string

	options   Options
	answers   []*File
	ignored   []*File
	unpicked  []*File         // inputs that the globs leave out
	named     []*File         // the files that were given by name
	matched   map[Glob]bool   // the globs that have picked a file
	onDisk    map[string]bool // the real path of every input and archive
	realPaths map[string]string
	links     map[string]string // where each path in a resolved folder leads; empty if it does not exist
	closers   []io.Closer
	remarks   []model.Warning
	sent      *reception // nil for a set on the disk
}

func newSet(options Options) *Set {
	return &Set{
		options:   options,
		matched:   map[Glob]bool{},
		onDisk:    map[string]bool{},
		realPaths: map[string]string{},
		links:     map[string]string{},
	}
}

// Find collects inputs. A path that cannot be read becomes a file whose Open
// says why, so that it is reported along with every other bad file.
func Find(paths []string, options Options) *Set {
	s := newSet(options)
	for _, path := range paths {
		s.addArgument(path)
	}
	if options.Raw {
		for _, f := range s.Files {
			f.raw = true
		}
	} else {
		s.checkNamedAnswers()
	}
	s.warnOfUnmatchedGlobs()
	return s
}

func (s *Set) warnOfUnmatchedGlobs() {
	for _, glob := range s.options.Globs {
		if !s.matched[glob] {
			s.warn("--inputs "+string(glob), "it matches no file in a folder or archive")
		}
	}
}

// Close releases the archives and temporary files.
func (s *Set) Close() {
	for _, c := range s.closers {
		_ = c.Close() // they were only read
	}
}

func (s *Set) warn(subject, message string) {
	s.Warnings = append(s.Warnings, subject+": warning: "+message)
	s.remark("test_set", asParameters.Replace(subject), asParameters.Replace(message))
}

func (s *Set) addArgument(path string) {
	if path == Stdin {
		open := func() (io.ReadCloser, error) { return io.NopCloser(os.Stdin), nil }
		s.Files = append(s.Files, &File{pipe: true, Open: open})
		return
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		s.Files = append(s.Files, fileAt(path).failWith(err))
	case info.IsDir():
		s.addFound(listFolder(path))
	case archiveStem(path) != "":
		archive := fileAt(path)
		archive.Size = info.Size()
		s.addArchive(archive, "")
	default:
		f := fileAt(path)
		f.Size = info.Size()
		f.pipe = !info.Mode().IsRegular()
		f.relative = filepath.Base(path)
		f.base, f.route = routeTo(filepath.Dir(path), f.relative)
		s.named = append(s.named, f)
		s.addInput(f)
	}
}

// checkNamedAnswers refuses answer files that were named along with their inputs, as a shell pattern such as
// tests/* does. They would otherwise be solved as games.
func (s *Set) checkNamedAnswers() {
	inputs := map[string]*File{}
	var answers []*File
	for _, f := range s.named {
		if hasAnswerName(f.Name) || slices.Contains(answerWords, mark(f.route)) {
			answers = append(answers, f)
		} else {
			inputs[testName(f.Name)] = f
		}
	}
	for _, f := range answers {
		if input := inputs[testName(f.Name)]; input != nil {
			f.failWith(fmt.Errorf("its name says that it holds the answers of %s, and no games: "+
				"give their folder to pass it over, or give it alone to solve it", input.Name))
			f.route = "" // It has no answers of its own.
			delete(s.onDisk, s.realPath(f.Name))
		} else if isAnswerExtension(extension(f.Name)) {
			s.warn(f.Name, "it is named like an answer file, but was given by name, and so is read as games")
		}
	}
}

// addFound takes the files of one folder or archive.
func (s *Set) addFound(files []*File) {
	s.classify(files)
	picked := s.pick(files)
	for _, f := range files {
		switch {
		case f.kind == archiveFile:
			s.addArchive(f, archiveStem(f.relative))
		case picked[f]:
			s.addInput(f)
		case f.kind == inputFile:
			s.unpicked = append(s.unpicked, f)
			s.protect(f)
		case f.kind == sideFile:
			if len(s.options.Globs) == 0 {
				s.SideFiles = append(s.SideFiles, f.Name)
			}
		case f.kind == answerFile:
			s.answers = append(s.answers, f)
			s.PassedOver++
		default:
			s.ignored = append(s.ignored, f)
			s.PassedOver++
		}
	}
}

func (s *Set) addInput(f *File) {
	word := mark(f.inner)
	if slices.Contains(answerWords, word) && !isInputWord(mark(f.route)) && len(s.options.Globs) == 0 &&
		!s.options.Raw {
		s.warn(f.Name, "the word "+word+" suggests an answer file, "+
			"but no input pairs with it, and so it is read as games")
	}
	s.Files = append(s.Files, f)
	s.protect(f)
}

// protect keeps answers from being written over a file.
func (s *Set) protect(f *File) {
	if f.archive == nil && s.sent == nil {
		s.onDisk[s.realPath(f.Name)] = true
	}
}
