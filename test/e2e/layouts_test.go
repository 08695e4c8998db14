package e2e

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// tarred returns a tar archive of name and content pairs. A content of "-> x" makes a link to x, and "=> x" a hard one.
func tarred(t testing.TB, files ...string) string {
	t.Helper()
	var buffer bytes.Buffer
	w := tar.NewWriter(&buffer)
	for pair := range slices.Chunk(files, 2) {
		header, content := &tar.Header{Name: pair[0], Mode: 0o644}, pair[1]
		linkTypes := map[string]byte{"-> ": tar.TypeSymlink, "=> ": tar.TypeLink}
		if flag, isLink := linkTypes[content[:min(3, len(content))]]; isLink {
			header.Typeflag = flag
			header.Linkname = content[3:]
			content = ""
		}
		header.Size = int64(len(content))
		h.Check(t, w.WriteHeader(header))
		h.Must(w.Write([]byte(content)))(t)
	}
	h.Check(t, w.Close())
	return buffer.String()
}

func filesUnder(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	h.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = read(dir, path)
		}
		return err
	}))
	return files
}

// Each layout has two tests, whose answers are "6 3" and "CY".
var layouts = []struct {
	name, args, extension string
	tests                 [4]string // input, answer, input, answer
	others                []string
	written               [2]string // where new answers go, if not to the same names
}{
	{
		name:      "Kattis",
		args:      "data",
		extension: ".ans",
		tests:     [4]string{"data/secret/01.in", "data/secret/01.ans", "data/secret/02.in", "data/secret/02.ans"},
		others: []string{
			"data/secret/01.desc", "5",
			"data/secret/02.hint", "a heap",
			"data/secret/02.png", "\x89PNG\r\n\x1a\n\x00",
			"data/testdata.yaml", "on_reject: break\nrange: 0 1\n",
		},
	},
	{
		name:      "Polygon",
		args:      ".",
		extension: ".a",
		tests:     [4]string{"tests/01", "tests/01.a", "tests/02", "tests/02.a"},
		others: []string{
			"problem.xml", "<?xml version=\"1.0\"?>\n<problem/>\n",
			"files/gen.cpp", "#include <cstdio>\nint main() {\n}\n",
			"tags", "games\nbfs\n",
			"doall.sh", "#####\n# build\n",
		},
	},
	{
		name:      "AtCoder",
		args:      "in --answers out",
		extension: ".txt",
		tests:     [4]string{"in/01.txt", "out/01.txt", "in/max_ans.txt", "out/max_ans.txt"},
	},
	{
		name:      "AtCoder from above",
		args:      ".",
		extension: ".txt",
		tests:     [4]string{"in/in01.txt", "out/in01.txt", "in/in02.txt", "out/in02.txt"},
	},
	{
		name:      "AtCoder from its inputs",
		args:      "in",
		extension: ".txt",
		tests:     [4]string{"in/01.txt", "out/01.txt", "in/02.txt", "out/02.txt"},
	},
	{
		name:      "any two folders",
		args:      "q --answers key",
		extension: ".txt",
		tests:     [4]string{"q/1.txt", "key/1.txt", "q/2.txt", "key/2.txt"},
	},
	{
		name:      "CMS",
		args:      ".",
		extension: ".txt",
		tests:     [4]string{"input/input0.txt", "output/output0.txt", "input/input1.txt", "output/output1.txt"},
		others:    []string{"task.yaml", "name: duel\nn_input: 2\n", "sol/solution.py", "print(1)\n"},
	},
	{
		name:      "CMS by its folders",
		args:      "input --answers output",
		extension: ".txt",
		tests:     [4]string{"input/input0.txt", "output/output0.txt", "input/input1.txt", "output/output1.txt"},
	},
	{
		name:      "one folder",
		args:      ".",
		extension: ".txt",
		tests:     [4]string{"Input1.txt", "Output1.txt", "test_2_in.txt", "test_2_out.txt"},
	},
	{name: "COCI", args: ".", extension: ".out", tests: [4]string{"g.in.1", "g.out.1", "g.in.2a", "g.out.2a"}},
	{
		name:      "COCI by name",
		args:      "g.in.2a g.in.2b",
		extension: ".out",
		tests:     [4]string{"g.in.2a", "g.out.2a", "g.in.2b", "g.out.2b"},
	},
	{
		name:      "COCI with plain numbers",
		args:      ".",
		extension: ".out",
		tests:     [4]string{"g.in.1", "g.out.1", "g.in.2", "g.out.2"},
		written:   [2]string{"g.in.1.out", "g.in.2.out"},
	},
	{name: "USACO", args: ".", extension: ".out", tests: [4]string{"I.1", "O.1", "I.2", "O.2"}},
	{name: "cf-tool", args: ".", extension: ".txt", tests: [4]string{"in1.txt", "ans1.txt", "in2.txt", "ans2.txt"},
		written: [2]string{"out1.txt", "out2.txt"}},
	{name: "a Kattis package", args: ".", extension: ".ans",
		tests: [4]string{"p/data/sample/1.in", "p/data/sample/1.ans", "p/data/secret/2.in", "p/data/secret/2.ans"},
		others: []string{
			"p/problem.yaml", "name: Duel\n", "p/attachments/try.in", "7\n", "p/timelimit", "2\n",
			"p/data/sample/1.in.statement", board, "p/data/sample/3.in.download", board,
			"p/data/secret/2.in.orig", "7\n", "p/data/secret/2.files/1.txt", "7\n",
			"p/data/invalid_input/1.in", broken, "p/data/invalid_input/2.in", "7",
			"p/data/invalid_answer/1.in", "7\n", "p/data/invalid_answer/1.ans", "maybe\n",
		}},
	{name: "names from a Mac", args: ".", extension: ".out",
		tests:   [4]string{"de\u0301fi/1.in", "d\u00e9fi/1.out", "\u00e9t\u00e9.in", "e\u0301te\u0301.out"},
		written: [2]string{"de\u0301fi/1.out", "\u00e9t\u00e9.out"}},
	{
		name:      "DOS",
		args:      ".",
		extension: ".out",
		tests:     [4]string{"G1.IN", "G1.OUT", "G2.IN", "g2.Out"},
		written:   [2]string{"G1.out", "G2.out"},
	},
	{
		name:      "folders and extensions",
		args:      ".",
		extension: ".ans",
		tests:     [4]string{"in/1.in", "ans/1.ans", "in/2.in", "ans/2.ans"},
		written:   [2]string{"in/1.ans", "in/2.ans"},
	},
}

func TestJudgesLayouts(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		for _, l := range layouts {
			t.Run(l.name, func(t *testing.T) {
				with := func(flag string) []string { return append(strings.Fields(l.args), flag, l.extension) }
				inputs := append([]string{l.tests[0], board, l.tests[2], "6\n"}, l.others...)
				dir := folder(t, append(inputs, l.tests[1], "6 3\n", l.tests[3], "CY\n")...)
				before := filesUnder(t, dir)
				out := run(dir, with("--check")...).Expect(t, 0)
				h.Equal(t, "answers", out.Stdout, "6 3\nCY\n")
				h.Equal(t, "warnings in "+out.Stderr, strings.Count(out.Stderr, "warning"), 0)
				h.Contains(t, run(dir, with("--write")...).Expect(t, 0).Stderr, "2 already right")
				h.Equal(t, "files", filesUnder(t, dir), before)

				dir = folder(t, inputs...)
				want := filesUnder(t, dir)
				if l.written[0] == "" {
					l.written = [2]string{l.tests[1], l.tests[3]}
				}
				maps.Copy(want, map[string]string{l.written[0]: "6 3\n", l.written[1]: "CY\n"})
				run(dir, with("--write")...).Expect(t, 0)
				h.Equal(t, "written", filesUnder(t, dir), want)
				h.Contains(t, run(dir, with("--check")...).Expect(t, 0).Stderr, "2 of 2 answer files right")
			})
		}
	})
}

func TestJudgesLayoutsInArchives(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		for _, l := range layouts {
			if strings.Contains(l.args, " ") {
				continue
			}
			files := []string{l.tests[0], board, l.tests[1], "6 3\n", l.tests[2], "6\n", l.tests[3], "SK\n"}
			files = append(files, l.others...)
			dir := folder(t, "p.zip", zipped(t, files...), "p.tar.gz", gzipped(t, tarred(t, files...)))
			out := run(dir, "p.zip", "p.tar.gz", "--check", l.extension).Expect(t, 1)
			h.Equal(t, l.name, out.Stdout, "6 3\nCY\n6 3\nCY\n")
			h.Contains(t, out.Stderr, "p.zip/"+l.tests[3]+":1: file has SK", "p.tar.gz/"+l.tests[3]+":1: file has SK",
				"2 of 4 answer files right")
		}
	})
}

func TestAnswersAreNotSolvedAndInputsAreNotLost(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t, "in/1.txt", board, "out/1.txt", "3", "out/2.txt", "3", "g.in.2a", board, "g.out.2a", "3",
			"7.in", board, "7.sol", "3", "7.key", "3", "notes.txt", "Ask Kim", "problem.json", `{"title":"Duel"}`)
		out := run(dir, ".").Expect(t, 0)
		h.Equal(t, "answers", out.Stdout, "6 3\n6 3\n6 3\n")
		h.Contains(t, out.Stderr, "passed over 4 files", "passed over 3 side files: 7.key, notes.txt, problem.json")

		dir = folder(t, "1.in", "5", "1.out", "SK", "2.in", "what", "3.txt", "?", "b.board", broken, "duel.game",
			"Input\n"+board, "knock-out.txt", "6", "out/4.in", "5")
		out = run(dir, ".").Expect(t, 1)
		h.Equal(t, "answers", out.Stdout, "SK\nERROR\nERROR\nERROR\n6 3\nCY\nSK\n")
		h.Contains(t, out.Stderr, "knock-out.txt: warning: the word out suggests an answer file")
		h.Contains(t, run(dir, "1.out").Expect(t, 1).Stderr, "1.out: warning: it is named like an answer file")

		dir = folder(t, "1.in", "1..6\n", "1.out", "3\n")
		out = run(dir, "1.in", "1.out").Expect(t, 1)
		h.Equal(t, "answers of files that a shell's pattern names", out.Stdout, "3\nERROR\n")
		h.Contains(t, out.Stderr, "1.out:1:1: ", "it holds the answers of 1.in")
	})
}

func TestCheckNamesAnswersWithNoInput(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t, "t/1.in", "5", "t/1.out", "SK", "t/2.out", "CY", "t/2.desc", "even", "key/1.out", "SK",
			"key/3.out", "SK", "x.zip", zipped(t, "1.in", "5", "1.out", "SK", "4.out", "SK"))
		for args, orphan := range map[string]string{
			"t":               "t/2.out",
			"t --answers key": "key/3.out",
			"x.zip":           "x.zip/4.out",
		} {
			out := run(dir, append(strings.Fields(args), "--check", ".out")...).Expect(t, 0)
			h.Contains(t, out.Stderr, orphan+": warning: this answer file has no input")
			h.Equal(t, "warnings", strings.Count(out.Stderr, "warning"), 1)
		}
	})
}

func TestInputsPicksByName(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		files := []string{
			"tests/01", "5",
			"tests/01.a", "SK",
			"tests/01.desc", "7",
			"tests/02", "6",
			"tests/02.a", "CY",
			"files/tests/01", "x",
			"output.dat", board,
		}
		dir := folder(t, files...)
		h.Check(t, os.WriteFile(filepath.Join(dir, ".p.zip"), []byte(zipped(t, files...)), 0o600))
		for _, path := range []string{".", ".p.zip"} {
			for args, want := range map[string]string{
				"--inputs tests/* --check .a":            "SK\nCY\n",
				"--inputs Tests":                         "SK\nCY\n",
				"--inputs 02 --check .a":                 "CY\n",
				"--inputs **/*.desc --inputs output.dat": "6 3\nSK\n",
			} {
				out := run(dir, append(strings.Fields(args), path)...).Expect(t, 0)
				h.Equal(t, args, out.Stdout, want)
				h.Equal(t, "warnings in "+out.Stderr, strings.Count(out.Stderr, "warning"), 0)
			}
		}
		h.Contains(t, run(dir, ".", "--inputs", "*.in").Expect(t, 1).Stderr,
			"--inputs *.in: warning: it matches no file", "found no input")
		run(dir, ".", "--inputs", "[").Expect(t, 2)
	})
}

func TestCountedHeapsInAJudgesWords(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t, "t/input/input00.txt", "3\n5\n6\n8\n", "t/output/output00.txt", "First\nSecond\nSecond",
			"short.in", "3\n5\n6\n", "board.in", board)
		h.Equal(t, "answers",
			run(dir, "t", "--check", ".txt", "--counted", "--words", "First,Second").Expect(t, 0).Stdout,
			"First\nSecond\nSecond\n")
		h.Contains(t, run(dir, "t").Expect(t, 1).Stderr, "input00.txt:1:1: ", "give --counted", "--no-counted")
		h.Contains(t, run(dir, "t", "--write", ".out").Expect(t, 1).Stderr, "input00.out was not written")
		h.Equal(t, "as heaps", run(dir, "t", "--no-counted").Expect(t, 0).Stdout, "SK\nSK\nCY\nCY\n")
		h.Contains(t, run(dir, "short.in", "--counted", "--write", ".out").Expect(t, 1).Stderr,
			"short.in:1:1: the count on the first line is 3, but the file holds 2 games", "short.out was not written")
		run(dir, "short.in", "board.in", "--words", "A wins,B wins", "--write", ".out").Expect(t, 0)
		h.Equal(t, "written", read(dir, "short.out")+read(dir, "board.out"), "A wins\nA wins\nB wins\n6 3\n")
		h.Equal(t, "in JSON",
			h.Lines[model.Item](t, run(dir, "-", "--words", "Yes,No", "--format", "ndjson").Stdout)[0].Result.Answer,
			"No")
		for _, words := range []string{"First", "A,A", "A,B,C", ",B"} {
			run(dir, "t", "--words", words).Expect(t, 2)
		}
	})
}

func TestNamesInALegacyEncoding(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t, "gbk.zip", zipped(t, "\xb2\xe2\xca\xd4\\1.in", "5"), "ko.zip",
			zipped(t, "\xbf\xb9\xc1\xa6\\1.in", "5"), "utf8.zip", zipped(t, "测试/1.in", "5"))
		out := run(dir, "gbk.zip", "utf8.zip", "--zip-encoding", "GBK", "--write", ".out").Expect(t, 0)
		h.Equal(t, "warnings", strings.Count(out.Stderr, "warning"), 0)
		out = run(dir, "ko.zip").Expect(t, 0)
		h.Contains(t, out.Stderr, "ko.zip: warning: names that are not UTF-8 were read as CP949")
		before := filesUnder(t, dir)
		out = run(dir, "ko.zip", "gbk.zip", "--write", ".out").Expect(t, 1)
		h.Contains(t, out.Stderr, "ko.zip/예제/1.in: its answers were not written", "give --zip-encoding")
		h.Equal(t, "files after a guess", filesUnder(t, dir), before)
		run(dir, "ko.zip", "--zip-encoding", "cp949", "--write", ".out").Expect(t, 0)
		h.Equal(t, "written",
			read(dir, "gbk/测试/1.out")+read(dir, "utf8/测试/1.out")+read(dir, "ko/예제/1.out"), "SK\nSK\nSK\n")
		run(dir, "gbk.zip", "--zip-encoding", "klingon").Expect(t, 2)
	})
}

func TestLinksAndDamageInArchives(t *testing.T) {
	var linked bytes.Buffer
	w := zip.NewWriter(&linked)
	h.Must(h.Must(w.Create("1.in"))(t).Write([]byte("6")))(t)
	link := &zip.FileHeader{Name: "2.in"}
	link.SetMode(fs.ModeSymlink)
	h.Must(h.Must(w.CreateHeader(link))(t).Write([]byte("1.in")))(t)
	h.Check(t, w.Close())
	archive := tarred(t,
		"./a/1.in", board,
		"./b/2.in", "-> ../a/1.in",
		"./b/3.in", "=> ./a/1.in",
		"./b/4.in", "-> 2.in",
		"./c/5.in", "-> ../../outside.in",
		"./c/6.in", "-> 6.in",
		"../up.in", "5",
	)
	packed := gzipped(t, archive)
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t, "z.zip", linked.String(), "t.tgz", packed, "cut.tar.gz", packed[:len(packed)-2], "outside.in",
			"5")
		out := run(dir, "z.zip", "t.tgz", "cut.tar.gz", "--write", ".out").Expect(t, 1)
		h.Equal(t, "answers", out.Stdout, "CY\nCY\nSK\n6 3\n6 3\n6 3\n6 3\nERROR\nERROR\nERROR\n")
		h.Contains(t, out.Stderr, "t.tgz/c/5.in:1:1: cannot read the file: it is a link to ../../outside.in",
			"it is a link to 6.in", "leads out of", "cut.tar.gz:1:1: cannot read the file: the archive is cut short")
		h.Equal(t, "written", read(dir, "t/b/3.out")+read(dir, "up.out"), "6 3\nmissing")
	})
}

func TestAFormTypedBodyOfOneLineGetsAHint(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	const asCurlSends = "Content-Type: application/x-www-form-urlencoded"
	stripped := strings.ReplaceAll(board, "\n", "")
	hints := func(body string, headers ...string) bool {
		problem := h.Decode[model.Problem](api.Post("/v1/jobs", body, headers...), 422)
		return strings.Contains(problem.Detail, "--data-binary")
	}
	h.Equal(t, "a hint for one line from curl", hints(stripped, asCurlSends), true)
	h.Equal(t, "for one line of another type", hints(stripped), false)
	h.Equal(t, "for several lines", hints(broken, asCurlSends), false)
	h.Equal(t, "for JSON", hints("{,}\n{}", asCurlSends), false)
}

func TestPackedFilesShareTheLimitOfTheirBody(t *testing.T) {
	t.Parallel()
	api := h.New(t).API("--max-body", "64KiB")
	packed := gzipped(t, "5"+strings.Repeat("\n", 32<<10-1))
	body, header := form(t, "1.gz", packed, "2.gz", packed)
	h.Equal(t, "items at the limit", h.Decode[model.Batch](api.Post("/v1/batches", body, header), 202).Counts.Total, 2)
	body, header = form(t, "1.gz", packed, "2.gz", packed, "3", "5")
	h.Contains(t, h.Decode[model.Problem](api.Post("/v1/batches", body, header), 413).Detail, "64 KiB (--max-body)")
}

func TestAFaultOfTheTemporaryFolderIsNotBlamedOnTheArchive(t *testing.T) {
	t.Parallel()
	dir := folder(t, "t.tar", tarred(t, "1.in", "5"))
	cmd := h.Command(t, "cairn", "solve", "t.tar")
	cmd.Dir = dir
	cmd.Env = append(cmd.Env, "TMPDIR=absent")
	h.Contains(t, h.Run(t, cmd).Expect(t, 1).Stderr,
		"t.tar:1:1: cannot read the file: it needs a temporary copy in absent: no such file or directory; TMPDIR")
}
