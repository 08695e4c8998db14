package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"cairn/internal/process"
)

// An entrant is a program that cairn test judges.
type entrant struct {
	name    string
	command []string
	fault   error // why it must not be started
}

// placeholder stands in a command for each file of --each.
const placeholder = "{}"

// findEntrants returns the one program of a command, or one for each file that matches some patterns.
func findEntrants(command, patterns []string) ([]entrant, error) {
	switch {
	case len(patterns) == 0 && slices.Contains(command, placeholder):
		return nil, errors.New("{} in the command stands for the files of --each, which is missing")
	case len(patterns) == 0:
		return []entrant{{name: strings.Join(command, " "), command: command}}, nil
	case !strings.Contains(strings.Join(command, " "), placeholder):
		return nil, errors.New("--each needs {} in the command, as in --each 'class/*.py' -- python3 {}")
	}
	var files []string
	for _, pattern := range patterns {
		matches, err := matchingFiles(pattern)
		if err != nil {
			return nil, fmt.Errorf("--each %q: %w", pattern, err)
		}
		if len(matches) == 0 {
			return nil, fmt.Errorf("--each %q matches no file", pattern)
		}
		files = append(files, matches...)
	}
	slices.Sort(files)
	var entrants []entrant
	for _, file := range slices.Compact(files) {
		entrants = append(entrants, entrantOf(command, file))
	}
	return entrants, nil
}

// matchingFiles takes the name of a file for that file alone, even if it looks like a pattern, as ana[2].py does.
func matchingFiles(pattern string) ([]string, error) {
	if _, err := os.Lstat(pattern); err == nil {
		return []string{pattern}, nil
	}
	return doublestar.FilepathGlob(pattern, doublestar.WithNoHidden())
}

// plainPath matches the paths in which no shell sees anything but a name.
var plainPath = regexp.MustCompile(`^[\pL\pM\pN_./+@,-]+$`)

var errNameAsCode = fmt.Errorf("%w: a shell could take its name for code; "+
	`rename it, or pass it as in sh -c '… "$1"' sh {}`, process.ErrStart)

// entrantOf returns the program of one file. Whoever named that file cannot add to the command through its name.
func entrantOf(template []string, file string) entrant {
	e := entrant{name: file}
	for i, word := range template {
		path := file
		mayBeMisread := i == 0 || strings.HasPrefix(file, "-") // as a program in PATH, or as an option
		if mayBeMisread && !filepath.IsAbs(file) && strings.HasPrefix(word, placeholder) {
			path = "./" + file
		}
		isScript := strings.Contains(word, placeholder) && strings.ContainsAny(word, " \t\n<>|;&")
		if isScript && !plainPath.MatchString(file) {
			e.fault = errNameAsCode
		}
		e.command = append(e.command, strings.ReplaceAll(word, placeholder, path))
	}
	return e
}

// explain says why the program could not be started, and what is likely to help.
func (e entrant) explain(err error) string {
	path := e.command[0]
	_, statErr := os.Stat(path)
	advice := ""
	switch {
	case errors.Is(err, exec.ErrNotFound) && statErr == nil:
		advice = "; for the file in this folder, write ./" + path
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENOEXEC):
		advice = "; compile a source file first, and give a script its interpreter, as in -- python3 main.py"
	}
	return err.Error() + advice
}
