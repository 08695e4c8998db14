package testset

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	h "cairn/test/harness"
)

// tarWith returns an archive of names and contents in turn. A content of "-> x" is a link to x, and "=> x" a hard one.
func tarWith(t testing.TB, files ...string) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for pair := range slices.Chunk(files, 2) {
		header := &tar.Header{Name: pair[0], Size: int64(len(pair[1]))}
		if target, found := strings.CutPrefix(pair[1], "-> "); found {
			header = &tar.Header{Name: pair[0], Typeflag: tar.TypeSymlink, Linkname: target}
		}
		if target, found := strings.CutPrefix(pair[1], "=> "); found {
			header = &tar.Header{Name: pair[0], Typeflag: tar.TypeLink, Linkname: target}
		}
		h.Check(t, w.WriteHeader(header))
		h.Must(w.Write([]byte(pair[1])[:header.Size]))(t)
	}
	h.Check(t, w.Close())
	return archive.Bytes()
}

// zipWith returns an archive of members that each hold the heap 5.
func zipWith(t testing.TB, headers ...*zip.FileHeader) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, header := range headers {
		h.Must(h.Must(w.CreateHeader(header))(t).Write([]byte("5")))(t)
	}
	h.Check(t, w.Close())
	return archive.Bytes()
}

func gzipped(t testing.TB, plain []byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	h.Must(w.Write(plain))(t)
	h.Check(t, w.Close())
	return packed.Bytes()
}

// findIn saves an archive, and finds its inputs.
func findIn(t *testing.T, name string, archive []byte, options Options) *Set {
	file := filepath.Join(t.TempDir(), name)
	h.Check(t, os.WriteFile(file, archive, 0o600))
	set := Find([]string{file}, options)
	t.Cleanup(set.Close)
	return set
}

// contents lists each input as "path=content", or as the reason why it cannot be read.
func contents(t testing.TB, set *Set) (list []string) {
	t.Helper()
	for _, f := range set.Files {
		err := f.Read(func(content io.Reader, _ bool) error {
			list = append(list, f.inner+"="+string(h.Must(io.ReadAll(content))(t)))
			return nil
		})
		if err != nil {
			list = append(list, err.Error())
		}
	}
	return list
}

func TestATarIsReadWholeOrNotAtAll(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 28))
	for range 20 {
		var files, want []string
		for i := range 1 + random.IntN(4) {
			name := fmt.Sprint(i, ".in")
			content := strings.Repeat("5\n", []int{0, 1, 256, 300}[random.IntN(4)])
			files = append(files, name, content)
			want = append(want, name+"="+content)
		}
		plain := tarWith(t, files...)
		half := len(plain) / 2
		for name, archive := range map[string][]byte{
			"t.tar":     plain,
			"t.tgz":     gzipped(t, plain),
			"t.tar.gz":  append(gzipped(t, plain[:half]), gzipped(t, plain[half:])...),
			"t.tar.zst": zstd.EncodeTo(nil, plain),
		} {
			for _, zeros := range []int{0, 4 + random.IntN(5), 10240} {
				padded := slices.Concat(archive, make([]byte, zeros))
				got := contents(t, findIn(t, name, padded, Options{}))
				h.Equal(t, fmt.Sprint(name, " and zeros: ", zeros), got, want)
			}
			cut := archive[:4+random.IntN(len(archive)-4)]
			h.Equal(t, name+" cut", contents(t, findIn(t, name, cut, Options{})), []string{errCutShort.Error()})
		}
		atABlock := plain[:512*random.IntN(len(plain)/512)]
		for _, cut := range [][]byte{atABlock, gzipped(t, atABlock)} {
			h.Equal(t, "cut at a block", contents(t, findIn(t, "t.tar", cut, Options{})), []string{errCutShort.Error()})
		}
	}
}

func TestDamageAfterATarsLastMemberIsFound(t *testing.T) {
	packed := gzipped(t, tarWith(t, "1.in", "5"))
	packed[len(packed)-5]++
	padded := slices.Concat(packed, make([]byte, 100))
	got := contents(t, findIn(t, "t.tgz", padded, Options{}))
	h.Equal(t, "a wrong checksum", got, []string{gzip.ErrChecksum.Error()})

	joined := slices.Concat(tarWith(t, "1.in", "5"), make([]byte, 2048), tarWith(t, "2.in", "6"))
	h.Equal(t, "joined archives", contents(t, findIn(t, "t.tar", joined, Options{})), []string{errJoined.Error()})
}

func TestALaterMemberReplacesAnEarlier(t *testing.T) {
	archive := tarWith(t, "1.in", "4", "2.in", "=> 1.in", "3.in", "-> 1.in", "./1.in", "7", "1.in", "=> 1.in")
	h.Equal(t, "a tar", contents(t, findIn(t, "t.tar", archive, Options{})), []string{"1.in=7", "2.in=4", "3.in=7"})

	archive = zipWith(t, &zip.FileHeader{Name: "1.in"}, &zip.FileHeader{Name: "1.in"})
	h.Equal(t, "a zip", contents(t, findIn(t, "t.zip", archive, Options{})), []string{"1.in=5"})
}

func TestOnlyWhatMayBeReadIsCopiedFromATar(t *testing.T) {
	large := strings.Repeat("9", 100_000)
	archive := tarWith(t, ".cache/big", large, "task.pdf", large, ".kept/a", "6", "1.in", "5", "2.in", "-> .kept/a")
	set := findIn(t, "t.tar", archive, Options{})
	h.Equal(t, "inputs", contents(t, set), []string{"1.in=5", "2.in=6"})
	h.Equal(t, "bytes on disk", h.Must(set.closers[0].(*os.File).Stat())(t).Size(), 2)

	set = findIn(t, "t.tar", archive, Options{Globs: []Glob{".kept/*", "*.pdf"}})
	h.Equal(t, "picked", contents(t, set), []string{".kept/a=6", "task.pdf=" + large})
}

func unicodePathField(of, name string) []byte {
	field := []byte{0x75, 0x70, byte(5 + len(name)), 0, 1}
	field = binary.LittleEndian.AppendUint32(field, crc32.ChecksumIEEE([]byte(of)))
	return append(field, name...)
}

func TestAnswersAreNamedOnlyAfterNamesThatAreKnown(t *testing.T) {
	const inGBK = "\xb2\xe2\xca\xd4.in"
	otherField := []byte{0xfe, 0xca, 1, 0, 0}
	var shiftJIS Encoding
	h.Check(t, shiftJIS.UnmarshalText([]byte("shift_jis")))
	for _, c := range []struct {
		stored   string
		extra    []byte
		encoding Encoding
		written  string // empty if it is refused
	}{
		{stored: inGBK, extra: append(otherField, unicodePathField(inGBK, "测试.in")...), written: "测试.out"},
		{stored: inGBK, extra: unicodePathField(inGBK, "测试.in"), encoding: shiftJIS, written: "测试.out"},
		{stored: "??.in", extra: unicodePathField("??.in", "测试.in"), written: "测试.out"},
		{stored: "renamed.in", extra: unicodePathField(inGBK, "测试.in"), written: "renamed.out"},
		{stored: inGBK},
		{stored: inGBK, extra: unicodePathField(inGBK, "测试.in")[:12]},
		{stored: "\xff\xff.in", encoding: shiftJIS},
	} {
		archive := zipWith(t, &zip.FileHeader{Name: c.stored, Extra: c.extra})
		set := findIn(t, "t.zip", archive, Options{Extension: ".out", NameEncoding: c.encoding})
		_, err := set.Answers().Write(set.Files[0], []Answer{{Line: "SK"}}, false)
		written := h.Must(filepath.Glob(filepath.Join(set.Files[0].base, "*")))(t)
		if c.written == "" {
			h.Contains(t, fmt.Sprint(err), "--zip-encoding")
			h.Equal(t, "written", len(written), 0)
		} else {
			h.Equal(t, "written", written, []string{filepath.Join(set.Files[0].base, c.written)})
		}
	}
}

func TestNamesThatCannotBeDecodedStayApart(t *testing.T) {
	archive := zipWith(t, &zip.FileHeader{Name: "\xff.in"}, &zip.FileHeader{Name: "\x80.in"})
	h.Equal(t, "inputs", contents(t, findIn(t, "t.zip", archive, Options{})), []string{"%80.in=5", "%FF.in=5"})
}

func TestAnyExtraFieldsYieldAValidNameOrNone(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 28))
	for range 2000 {
		extra := unicodePathField("a.in", "\u00e9.in")
		extra[random.IntN(len(extra))] = byte(random.IntN(256))
		extra = extra[:len(extra)-random.IntN(3)]
		name, found := unicodePath(&zip.File{FileHeader: zip.FileHeader{Name: "a.in", Extra: extra}})
		if found != (name != "") || strings.ToValidUTF8(name, "") != name {
			t.Fatalf("%q gives %q, %v", extra, name, found)
		}
	}
}

func TestAnArchivePastALimitIsRefused(t *testing.T) {
	numbered := func(count int, padding string) (headers []*zip.FileHeader) {
		for i := range count {
			headers = append(headers, &zip.FileHeader{Name: fmt.Sprint(padding, i)})
		}
		return headers
	}
	var huge bytes.Buffer // It has a header alone, since no content may be read.
	h.Check(t, tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: ".big", Size: maxUnpackedBytes + 1}))
	linked := []string{"big.in", strings.Repeat("5\n", 1<<20)}
	for i := range maxUnpackedBytes >> 21 {
		linked = append(linked, fmt.Sprint(i, ".in"), "-> big.in")
	}
	deepest := strings.Repeat("d/", maxPathDepth) + "1.in"
	for _, c := range []struct {
		name    string
		archive []byte
		want    string
	}{
		{"many.zip", zipWith(t, numbered(maxMembers+1, "")...), "limit of 200,000 members"},
		{"names.zip", zipWith(t, numbered(maxListBytes/4000, strings.Repeat("n", 4000))...), "limit of 32 MiB"},
		{"huge.tar", huge.Bytes(), "limit of 4 GiB"},
		{"links.tar", tarWith(t, linked...), "limit of 4 GiB"},
		{"long.tar", tarWith(t, strings.Repeat("n", maxPathBytes+1), "5"), "limit of 4,096 bytes"},
		{"deep.tar", tarWith(t, "d/"+deepest, "5"), "limit of 100 folders"},
		{"deep.zip", zipWith(t, &zip.FileHeader{Name: "d/" + deepest}), "limit of 100 folders"},
		{"deepest.tar", tarWith(t, deepest, "5"), deepest + "=5"},
	} {
		got := contents(t, findIn(t, c.name, c.archive, Options{}))
		h.Equal(t, c.name, len(got), 1)
		h.Contains(t, got[0], c.want)
	}
}

func TestTheDepthOfAMemberAddsNoLookUps(t *testing.T) {
	lookUps := func(depth int) int {
		set := findIn(t, "t.tar", tarWith(t, strings.Repeat("d/", depth)+"1.in", "5"), Options{Extension: ".out"})
		set.Answers()
		return len(set.links) + len(set.realPaths)
	}
	h.Equal(t, "paths looked up", lookUps(maxPathDepth), lookUps(1))
}

func TestAHugeAnswerFileIsNotReadWhole(t *testing.T) {
	archive := tarWith(t, "1.in", "5", "1.out", "SK"+strings.Repeat(" x", 1<<20))
	set := findIn(t, "t.tar", archive, Options{Extension: ".out"})
	differences := h.Must(set.Answers().Check(set.Files[0], []Answer{{Line: "SK"}}))(t)
	h.Contains(t, strings.Join(differences, "\n"), "1.out:1: file has over 1,048,834 bytes")
}
