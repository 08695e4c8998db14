package testset

import (
	"path"
	"regexp"
	"strings"
)

// This file handles Kattis's problem package format, in which many files look like tests but are not.

// noTest matches what that format keeps among its tests: those that a validator must reject,
// a sample as the statement shows it, and the files that a test brings along.
var noTest = regexp.MustCompile(
	`(?i)(^|/)invalid_(input|answer|output)s?/|\.(in|ans)\.(statement|download)$|\.interaction$|[^/]\.files/`)

// markPackageFiles marks as side files what noTest matches, and all that a package keeps outside its data folder.
func markPackageFiles(files []*File) {
	roots := packageRoots(files)
	for _, f := range files {
		if f.kind != ignoredFile && (noTest.MatchString(f.inner) || isOutsideData(f.inner, roots)) {
			f.kind = sideFile
		}
	}
}

// packageRoots returns the folders that have a problem.yaml and tests in data/sample or data/secret.
// Each ends in a slash, but for the top folder, which is empty.
func packageRoots(files []*File) map[string]bool {
	described := map[string]bool{}
	for _, f := range files {
		if folder, name := path.Split(f.inner); name == "problem.yaml" {
			described[folder] = true
		}
	}
	roots := map[string]bool{}
	for _, f := range files {
		for _, tests := range []string{"data/sample/", "data/secret/"} {
			if folder, _, found := strings.Cut(f.inner, tests); found && described[folder] {
				roots[folder] = true
			}
		}
	}
	return roots
}

// isOutsideData reports whether a file lies in a package, but outside the data folder of the nearest one.
func isOutsideData(name string, roots map[string]bool) bool {
	if len(roots) == 0 {
		return false
	}
	for folder := name; folder != ""; {
		folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		if roots[folder] {
			return !strings.HasPrefix(name, folder+"data/")
		}
	}
	return false
}
