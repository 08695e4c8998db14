package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// postgresFolders are the patterns of the folders in which package managers install Postgres.
// Many systems keep them off PATH.
var postgresFolders = []string{
	"/usr/lib/postgresql/*",
	"/usr/pgsql-*",
	"/opt/homebrew/opt/postgresql*",
	"/usr/local/opt/postgresql*",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*",
	"/opt/homebrew/opt/libpq",
	"/usr/local/opt/libpq",
}

// Program is one of Postgres's programs, as it is installed.
type Program struct {
	Path  string
	Major int // its version
}

// installed returns each copy of a program that runs: first the one on PATH, and then the others, newest first.
func installed(ctx context.Context, name string) (programs []Program) {
	var paths []string
	if path, err := exec.LookPath(name); err == nil {
		paths = append(paths, path)
	}
	for _, pattern := range postgresFolders {
		matches, _ := filepath.Glob(pattern + "/bin/" + name) // the patterns are valid
		slices.Reverse(matches)
		paths = append(paths, matches...)
	}
	for _, path := range paths {
		said, _ := exec.CommandContext(ctx, path, "--version").Output() // one that fails says no version
		if match := versionLine.FindSubmatch(said); match != nil {
			major, _ := strconv.Atoi(string(match[1])) // it is digits
			programs = append(programs, Program{path, major})
		}
	}
	return programs
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// findServer returns the folder of the server's programs: those of a major version, or of any if that is zero.
func findServer(ctx context.Context, major int) (string, error) {
	for _, server := range installed(ctx, "postgres") {
		if major == 0 || server.Major == major {
			path, err := filepath.EvalSymlinks(server.Path)
			return filepath.Dir(path), err
		}
	}
	if major != 0 {
		return "", fmt.Errorf(`the data was written by Postgres %[1]d, which is not installed; nothing was changed
Install Postgres %[1]d beside any other version, and Cairn will use it for this folder.
To move the data to the newest version that is installed, then run:
  cairn backup cairn.backup --data THIS_FOLDER
  cairn restore cairn.backup --data NEW_FOLDER
  cairn up --data NEW_FOLDER`, major)
	}
	return "", errors.New("no Postgres server is installed\n" +
		"Try: sudo apt install postgresql, sudo dnf install postgresql-server, or brew install postgresql@17")
}

// FindDump returns the oldest pg_dump that can dump a server of a major version. No older pg_restore reads its files.
func FindDump(ctx context.Context, major int) (Program, error) {
	programs, err := clients(ctx, "pg_dump")
	if err != nil {
		return Program{}, err
	}
	for _, program := range programs {
		if program.Major >= major {
			return program, nil
		}
	}
	newest := programs[len(programs)-1]
	return Program{}, fmt.Errorf("%s is of Postgres %d, and so too old for this server\n"+
		"Try: install the client programs of Postgres %d, such as the package postgresql-client-%[3]d",
		newest.Path, newest.Major, major)
}

// FindRestore returns the newest pg_restore, since that reads the most files.
func FindRestore(ctx context.Context) (Program, error) {
	programs, err := clients(ctx, "pg_restore")
	if err != nil {
		return Program{}, err
	}
	return programs[len(programs)-1], nil
}

// clients returns the copies of a client program, oldest first. There is at least one.
func clients(ctx context.Context, name string) ([]Program, error) {
	programs := installed(ctx, name)
	if len(programs) == 0 {
		return nil, fmt.Errorf("%s is not installed\n"+
			"Try: sudo apt install postgresql-client, sudo dnf install postgresql, or brew install libpq", name)
	}
	slices.SortStableFunc(programs, func(a, b Program) int { return cmp.Compare(a.Major, b.Major) })
	return programs, nil
}
