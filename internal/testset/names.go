package testset

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// opposites maps each word that marks an input to the word that marks its answer.
var opposites = map[string]string{"in": "out", "inp": "out", "input": "output", "inputs": "outputs"}

var (
	answerWords = []string{
		"out", "output", "outputs", "ans", "answer", "answers",
		"expected", "sol", "solution", "res", "result", "results",
	}
	dataExtensions     = []string{".txt", ".dat", ".csv", ".tsv", ".json", ".jsonl", ".ndjson"}
	documentExtensions = []string{".md", ".pdf", ".html", ".doc", ".docx", ".hwp"}
)

// word finds each word of test_input1, testInput1 and INPUT1.
var word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// lettered matches the names of USACO's tests, where O.1 answers I.1.
var lettered = regexp.MustCompile(`^[IOio]\.[0-9]+$`)

// letterMark returns "in" for a name such as I.1, "out" for one such as O.1, and nothing for any other.
func letterMark(name string) string {
	switch file := path.Base(withoutCompression(name)); {
	case !lettered.MatchString(file):
		return ""
	case startsWith(file, "i"):
		return "in"
	}
	return "out"
}

// folded returns a name in the one form that all its letter cases and Unicode spellings share.
func folded(name string) string { return norm.NFC.String(strings.ToLower(name)) }

// spellings returns a path, and then the others that look the same. Macs decompose an é or a Hangul
// syllable, and other systems do not, so a folder and a file in it may each be written either way.
func spellings(name string) []string {
	all := []string{name}
	folder, file := path.Split(name)
	for _, folder := range []string{folder, norm.NFC.String(folder), norm.NFD.String(folder)} {
		for _, file := range []string{file, norm.NFC.String(file), norm.NFD.String(file)} {
			if other := folder + file; !slices.Contains(all, other) {
				all = append(all, other)
			}
		}
	}
	return all
}

func isInputWord(w string) bool { return opposites[strings.ToLower(w)] != "" }

func isMark(w string) bool { return isInputWord(w) || slices.Contains(answerWords, strings.ToLower(w)) }

func isAnswerExtension(e string) bool { return e == ".out" || e == ".ans" || e == ".a" }

// hasAnswerName reports whether a file is an answer by its name alone.
func hasAnswerName(name string) bool {
	return isAnswerExtension(extension(name)) || hasExtension(name, ".out") || hasExtension(name, ".ans") ||
		startsWith(name, "output") || letterMark(name) == "out"
}

// mark returns the word, if any, by which a path says that it is an input or an answer. An extension
// outranks a folder, and a folder the rest of the name: out/1.in and in/max_ans.txt are both inputs.
func mark(name string) string {
	if w := letterMark(name); w != "" {
		return w
	}
	folder, file := path.Split(norm.NFC.String(name))
	weakestFirst := slices.Concat(
		word.FindAllString(folder, -1),
		word.FindAllString(file, -1),
		strings.Split(folder, "/"),
		strings.Split(file, ".")[1:],
	)
	for _, w := range slices.Backward(weakestFirst) {
		if isMark(w) {
			return strings.ToLower(w)
		}
	}
	return ""
}

// testName returns what an input's path has in common with its answer's. It drops the marks, the extension,
// letter case and punctuation.
func testName(name string) string {
	name = norm.NFC.String(withoutCompression(name))
	if letterMark(name) == "out" {
		folder, _ := path.Split(name)
		name = folder + "I" + path.Ext(name)
	} else if !isNumbered(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	name = word.ReplaceAllStringFunc(name, func(w string) string {
		if isMark(w) {
			return " "
		}
		return w
	})
	isPunctuation := func(r rune) bool { return strings.ContainsRune("/._- ", r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isPunctuation), " ")
}

// opposite turns input0 into output0, and IN into OUT. If answerWord is not empty, it replaces every input word.
func opposite(name, answerWord string) string {
	return word.ReplaceAllStringFunc(name, func(w string) string {
		other := cmp.Or(answerWord, opposites[strings.ToLower(w)])
		switch {
		case !isInputWord(w):
			return w
		case w == strings.ToUpper(w):
			return strings.ToUpper(other)
		case unicode.IsUpper(rune(w[0])):
			return strings.ToUpper(other[:1]) + other[1:]
		default:
			return other
		}
	})
}

// extension returns a name's extension in lower case, ignoring a final .gz or .zst.
func extension(name string) string { return strings.ToLower(path.Ext(withoutCompression(name))) }

// isNumbered reports whether a name has a test's number in place of an extension, as in g.in.2a.
func isNumbered(name string) bool { return digits(strings.TrimPrefix(extension(name), ".")) > 0 }

// hasExtension reports whether a name ends in an extension, or in that and a test's number.
func hasExtension(name, wanted string) bool {
	name = strings.ToLower(withoutCompression(name))
	wanted = strings.ToLower(wanted)
	return wanted != "" &&
		(strings.HasSuffix(name, wanted) || isNumbered(name) && strings.HasSuffix(name, wanted+path.Ext(name)))
}

// stem turns 1.in, 1.in.gz and 1 into 1. A number, as in case.7, is no extension.
func stem(name string) string {
	name = withoutCompression(name)
	if e := path.Ext(name); e != "" && digits(e[1:]) < len(e)-1 {
		return strings.TrimSuffix(name, e)
	}
	return name
}

func withoutCompression(name string) string {
	if e := strings.ToLower(path.Ext(name)); e == ".gz" || e == ".zst" {
		return name[:len(name)-len(e)]
	}
	return name
}

// startsWith reports whether the last part of a path starts with a prefix, in any case.
func startsWith(name, prefix string) bool {
	return strings.HasPrefix(strings.ToLower(path.Base(name)), prefix)
}

func isHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && part != "." && part != ".." || part == "__MACOSX"
	})
}

func isDocument(name string) bool {
	return slices.Contains(documentExtensions, extension(name)) || startsWith(name, "readme") ||
		startsWith(name, "license")
}

// isData reports whether a name is of a sort that tests have: 1.in, a.txt, 01 or case.7.
func isData(name string) bool {
	e := extension(name)
	return slices.Contains(dataExtensions, e) || isInputWord(strings.TrimPrefix(e, ".")) || isNumbered(name) ||
		e == "" && hasDigit(name)
}

func hasDigit(name string) bool { return strings.ContainsAny(path.Base(name), "0123456789") }
