package postgres

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Statement is one SQL statement whose parameters have names.
type Statement struct {
	Name       string
	SQL        string   // with $1, $2 and so on
	parameters []string // the names of those
}

// Args gives a statement's parameters their values. Values that it has no parameter for are ignored.
type Args map[string]any

var (
	commentLine = regexp.MustCompile(`(?m)^\s*--.*\n`)
	parameter   = regexp.MustCompile(`@[a-z_]+`)
)

// ParseStatements reads a file in which each statement follows a line "-- name: NAME", and writes its
// parameters as @name.
func ParseStatements(file string) []Statement {
	var statements []Statement
	for _, section := range strings.Split(file, "-- name: ")[1:] {
		name, text, _ := strings.Cut(section, "\n")
		statements = append(statements, newStatement(name, text))
	}
	return statements
}

func newStatement(name, text string) Statement {
	s := Statement{Name: name}
	text = commentLine.ReplaceAllString(text, "")
	text = parameter.ReplaceAllStringFunc(text, func(found string) string {
		if !slices.Contains(s.parameters, found[1:]) {
			s.parameters = append(s.parameters, found[1:])
		}
		return "$" + strconv.Itoa(1+slices.Index(s.parameters, found[1:]))
	})
	// The name shows in pg_stat_activity and in the server's log.
	s.SQL = "/* " + name + " */ " + strings.TrimSpace(text)
	return s
}

// values puts arguments in the order of the parameters. A missing one is a fault in the program.
func (s Statement) values(args Args) []any {
	values := make([]any, len(s.parameters))
	for i, name := range s.parameters {
		value, given := args[name]
		if !given {
			panic(fmt.Sprintf("the statement %s needs the argument %s", s.Name, name))
		}
		values[i] = value
	}
	return values
}
