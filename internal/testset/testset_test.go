package testset

import (
	"archive/zip"
	"os"
	"path/filepath"
	"slices"
	"testing"

	h "cairn/test/harness"
)

func TestNaturalOrder(t *testing.T) {
	want := []string{"01", "1", "1.in", "2.in", "10.in", "99999999999999999999.in", "a", "a2b", "a10", "b"}
	got := slices.Clone(want)
	slices.Reverse(got)
	slices.SortFunc(got, compareNatural)
	h.Equal(t, "order", got, want)
}

func TestAnswerNames(t *testing.T) {
	for input, want := range map[string]string{
		"1.in":          "1.out",
		"1.in.GZ":       "1.out",
		"1":             "1.out",
		"a.b/1.txt.zst": "a.b/1.out",
		"case.7":        "case.7.out",
		"a.b/c":         "a.b/c.out",
		"in/input1.txt": "in/input1.out",
		"g.in.1":        "g.in.1.out",
		"a.in.txt":      "a.in.out",
		"g.IN.2a.gz":    "g.out.2a",
	} {
		h.Equal(t, input, naming{extension: ".out"}.candidates(input)[0], want)
	}
	for input, want := range map[string]string{
		"IN/a/1.txt":     "OUT/a/1.txt",
		"in/all_in.txt":  "out/all_in.txt",
		"testInput1.txt": "testOutput1.txt",
		"a.in.txt":       "a.out.txt",
		"main.txt":       "main.txt",
	} {
		h.Equal(t, input, naming{extension: ".txt"}.candidates(input)[0], want)
	}
}

func TestNamesFromWindows(t *testing.T) {
	for name, want := range map[string][2]string{
		"cp949":  {"\xbf\xb9\xc1\xa6", "예제"},
		"cp936":  {"\xd1\xa7\xd0\xa3", "学校"},
		"cp932":  {"\x95\x5c", "表"},
		"CP1251": {"\xf2\xe5\xf1\xf2", "тест"},
		"cp437":  {"\x82", "é"},
	} {
		var e Encoding
		h.Check(t, e.UnmarshalText([]byte(name)))
		got, doubt := e.zipName(&zip.File{FileHeader: zip.FileHeader{Name: want[0], NonUTF8: true}})
		h.Equal(t, name, got, want[1])
		h.Equal(t, "the doubt about "+name, doubt, 0)
	}
}

func TestAWordMovesNoFileOfAPlainSet(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"1.in", "in/2.txt", "out/3", "out/4.in", "out/4.txt"} {
		h.Check(t, WriteAtomically(filepath.Join(dir, name), []byte("5")))
	}
	var inputs []string
	for _, f := range Find([]string{dir}, Options{Extension: ".txt"}).Files {
		inputs = append(inputs, f.inner)
	}
	h.Equal(t, "inputs", inputs, []string{"1.in", "out/3", "out/4.in"})
}

func TestNoInputTakesAnothersAnswers(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"in/1.in", "out/1.in", "out/1.out"} {
		h.Check(t, WriteAtomically(filepath.Join(dir, name), []byte("5")))
	}
	set := Find([]string{dir}, Options{Extension: ".out"})
	_, err := set.Answers().Check(set.Files[0], []Answer{{Line: "5"}})
	h.Contains(t, err.Error(), "in/1.out is missing")
}

func TestLinksAreFollowedButNotInCirclesOrOntoAnInput(t *testing.T) {
	dir := t.TempDir()
	h.Check(t, os.WriteFile(filepath.Join(dir, "1.in"), nil, 0o600))
	h.Check(t, os.Symlink(dir, filepath.Join(dir, "loop")))
	h.Check(t, os.Symlink("1.in", filepath.Join(dir, "1.out")))
	set := Find([]string{dir}, Options{Extension: ".out"})
	h.Equal(t, "files", len(set.Files), 1)
	_, err := set.Answers().Write(set.Files[0], []Answer{{Line: "SK"}}, true)
	h.Contains(t, err.Error(), "is an input")
}
