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
	answers := (&Set{answerExtension: ".out"}).Answers("")
	for input, want := range map[string]string{"1.in": "1.out", "1.in.GZ": "1.out", "1": "1.out", "a.b/1.txt.zst": "a.b/1.out", "case.7": "case.7.out", "a.b/c": "a.b/c.out"} {
		h.Equal(t, input, answers.withExtension(input), want)
	}
}

func TestNamesFromAKoreanWindows(t *testing.T) {
	h.Equal(t, "name", memberName(&zip.File{FileHeader: zip.FileHeader{Name: "\xbf\xb9\xc1\xa6\\1.in"}}), "예제/1.in")
}

func TestLinksAreFollowedButNotInCirclesOrOntoAnInput(t *testing.T) {
	dir := t.TempDir()
	h.Check(os.WriteFile(filepath.Join(dir, "1.in"), nil, 0o600))
	h.Check(os.Symlink(dir, filepath.Join(dir, "loop")))
	h.Check(os.Symlink("1.in", filepath.Join(dir, "1.out")))
	set := Find([]string{dir}, ".out")
	h.Equal(t, "files", len(set.Files), 1)
	_, err := set.Answers("").Write(set.Files[0], []Answer{{Line: "SK"}}, true)
	h.Contains(t, err.Error(), "is an input")
}
