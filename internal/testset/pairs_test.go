package testset

import (
	"path/filepath"
	"testing"

	h "cairn/test/harness"
)

// folderWith makes a folder of files that each hold the heap 5.
func folderWith(t *testing.T, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		h.Check(t, WriteAtomically(filepath.Join(dir, name), []byte("5")))
	}
	return dir
}

func TestANewAnswerIsNamedLikeThoseBesideIt(t *testing.T) {
	for _, c := range []struct{ extension, input, answer, next, want string }{
		{".txt", "in1.txt", "ans1.txt", "in2.txt", "ans2.txt"},
		{".txt", "a/Input1.txt", "a/Expected1.txt", "a/Input2.txt", "a/Expected2.txt"},
		{".txt", "in/1.txt", "answers/1.txt", "in/2.txt", "answers/2.txt"},
		{".ans", "in/1.in", "ans/1.ans", "in/2.in", "ans/2.ans"},
		{".out", "G1.IN", "G1.OUT", "G2.IN", "G2.OUT"},
		{".out", "I.1", "I.1.out", "I.2", "I.2.out"},
		{".out", "I.1", "O.1", "I.2", "O.2"},
		{".txt", "a/in1.txt", "a/ans1.txt", "b/in2.txt", "b/out2.txt"},
	} {
		options := Options{Extension: c.extension}
		dir := folderWith(t, c.input, c.answer, c.next)
		set := Find([]string{dir}, options)
		h.Equal(t, "in a folder", h.Must(set.Answers().target(set.Files[1]))(t), filepath.Join(dir, c.want))

		set = findIn(t, "t.tar", tarWith(t, c.input, "5", c.answer, "SK", c.next, "5"), options)
		next := set.Files[1]
		h.Equal(t, "in an archive", h.Must(set.Answers().target(next))(t), filepath.Join(next.base, c.want))
	}
}

func TestComposedAndDecomposedNamesAreOneName(t *testing.T) {
	const composed, decomposed = "\ud55c\u00e9", "\u1112\u1161\u11abe\u0301"
	for stored, other := range map[string]string{composed: decomposed, decomposed: composed} {
		dir := folderWith(t, stored+".in", other+".out", other+".desc", "else.in")
		h.Equal(t, "inputs", contents(t, Find([]string{dir}, Options{})), []string{"else.in=5", stored + ".in=5"})
		for _, glob := range []Glob{Glob(other + ".in"), "??.in"} {
			set := Find([]string{dir}, Options{Globs: []Glob{glob}})
			h.Equal(t, "picked", contents(t, set), []string{stored + ".in=5"})
		}

		set := Find([]string{filepath.Join(dir, stored+".in")}, Options{Extension: ".out"})
		answers := set.Answers()
		h.Equal(t, "differences", len(h.Must(answers.Check(set.Files[0], []Answer{{Line: "5"}}))(t)), 0)
		h.Equal(t, "rewritten", h.Must(answers.target(set.Files[0]))(t), filepath.Join(dir, other+".out"))
	}
}
