package testset

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob is a pattern of paths, such as tests/*.in or **/secret.
type Glob string

// UnmarshalText implements [encoding.TextUnmarshaler].
func (g *Glob) UnmarshalText(text []byte) error {
	if len(text) == 0 || !doublestar.ValidatePattern(string(text)) {
		return errors.New("expected a pattern such as 'tests/*.in'")
	}
	*g = Glob(path.Clean(string(text)))
	return nil
}

// matches reports whether the pattern fits a file's path within its folder or archive, its path as shown, or its
// bare name.
// Neither letter case nor Unicode spelling matters.
func (g Glob) matches(f *File) bool {
	return slices.ContainsFunc([]string{f.inner, f.relative, f.Name, path.Base(f.inner)}, func(name string) bool {
		return doublestar.MatchUnvalidated(folded(string(g)), folded(name))
	})
}

// covers reports whether the pattern fits a folder or archive that holds a file.
func (g Glob) covers(f *File) bool {
	return !strings.HasSuffix(string(g), "*") && (g + "/**").matches(f)
}

// pick returns the files to read as inputs. Their kinds must already be set.
func (s *Set) pick(files []*File) map[*File]bool {
	picked := map[*File]bool{}
	if len(s.options.Globs) == 0 {
		for _, f := range ofKind(files, inputFile) {
			picked[f] = true
		}
	}
	for _, glob := range s.options.Globs {
		for _, f := range glob.inputs(files) {
			picked[f] = true
			s.matched[glob] = true
		}
	}
	return picked
}

// inputs returns the files that a pattern picks. A pattern such as tests/* picks only inputs. One that spells
// out how names end, such as *.cfg, picks side files too. If a pattern matches none of those, it picks whatever
// it does match, even answer files.
func (g Glob) inputs(files []*File) []*File {
	var inputs, others []*File
	for _, f := range files {
		matches := g.matches(f)
		switch {
		case f.kind == archiveFile, isHidden(f.inner) && !isHidden(string(g)):
		case f.kind == inputFile && (matches || g.covers(f)),
			f.kind == sideFile && matches && !strings.HasSuffix(string(g), "*"):
			inputs = append(inputs, f)
		case matches:
			others = append(others, f)
		}
	}
	if len(inputs) == 0 {
		return others
	}
	return inputs
}
