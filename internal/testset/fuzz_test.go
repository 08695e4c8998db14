package testset

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "cairn/test/harness"
)

// tarOf returns an archive with a member for each line. A line such as a>b is a link.
func tarOf(t testing.TB, lines string) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for line := range strings.SplitSeq(lines, "\n") {
		header := &tar.Header{Name: line, Size: 1, Typeflag: tar.TypeReg}
		if name, target, isLink := strings.Cut(line, ">"); isLink {
			header = &tar.Header{Name: name, Linkname: target, Typeflag: tar.TypeSymlink}
		}
		if w.WriteHeader(header) == nil { // it refuses some names
			h.Must(w.Write([]byte("5")[:header.Size]))(t)
		}
	}
	h.Check(t, w.Close())
	return archive.Bytes()
}

// FuzzArchive checks that, whatever names an archive has, each input's answers go to a file of their own inside
// the archive's folder.
func FuzzArchive(f *testing.F) {
	f.Add("in/1.txt\nout/1.txt\nInput/input2.txt\n../3.in\n/4.in\na\\..\\..\\5.in", true)
	f.Add("g.in.2a\ng.out.2a\ng.in.1.gz\nG1.IN\nG1.OUT\n1.desc\n\xbf\xb9.in\n2.in>G1.IN\n3.in>3.in", false)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, names string, sameExtension bool) {
		archive := filepath.Join(dir, "t.tar")
		h.Check(t, os.WriteFile(archive, tarOf(t, names), 0o600))
		set := Find([]string{archive}, Options{Extension: map[bool]string{false: ".out", true: ".txt"}[sameExtension]})
		defer set.Close()
		answers := set.Answers()
		taken := map[string]bool{}
		for _, file := range set.Files {
			if file.Verify() != nil {
				continue
			}
			if target, err := answers.target(file); err == nil {
				if taken[target] || !strings.HasPrefix(target, filepath.Join(dir, "t")+"/") {
					t.Fatalf("the answers of %q would go to %q", file.Name, target)
				}
				taken[target] = true
			}
		}
	})
}
