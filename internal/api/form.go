package api

import (
	"mime"
	"mime/multipart"
	"regexp"
	"slices"
	"strings"

	"cairn/internal/input"
)

// optionNames are the query parameters of the routes that take a form.
// A form field with one of these names was surely meant as that parameter.
var optionNames = []string{
	"moves", "misere", "counted", "name", "label", "priority", "wait", "solver", "lines",
	"tests", "inputs", "zip_encoding", "from", "problem",
	"speeds", "players", "castle", "place", "step", "clearance", "apart", "any_order", "tries", "seed", "top",
}

// fileOfPart returns a part of a form as a file of games.
func fileOfPart(part *multipart.Part, number int) (input.File, error) {
	name, isFile := filenameIn(part.Header.Get("Content-Disposition"))
	file := input.File{Name: name, Number: number, Content: part}
	if name != "" {
		return file, nil
	}
	field := part.FormName()
	if slices.Contains(optionNames, field) {
		return file, badParameter(field,
			"this goes in the query, as ?"+field+"=…; every part of a form is read as games")
	}
	if !isFile {
		file.Field = field
	}
	return file, nil
}

// htmlDisposition matches a part's header as the HTML standard has it, which browsers and curl follow.
var htmlDisposition = regexp.MustCompile(`^form-data; name="[^"]*"; filename="([^"]*)"$`)

// htmlEscapes undoes the three escapes of that standard, and the doubled backslash of Go's and older clients' forms.
var htmlEscapes = strings.NewReplacer("%22", `"`, "%0D", "\r", "%0A", "\n", `\\`, `\`)

// filenameIn returns the name in a part's Content-Disposition. It keeps the folders, which tell a/1.in from b/1.in.
func filenameIn(disposition string) (name string, found bool) {
	if match := htmlDisposition.FindStringSubmatch(disposition); match != nil {
		return htmlEscapes.Replace(match[1]), true
	}
	// The command line follows MIME, in which %22 is just those three characters.
	_, parameters, _ := mime.ParseMediaType(disposition) // a header that is broken names no file
	name, found = parameters["filename"]
	return name, found
}
