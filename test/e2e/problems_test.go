package e2e

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"cairn/internal/judge"
	"cairn/model"
	h "cairn/test/harness"
)

// twoCases is a test of POJ 2960, whose judge joins the answers of each case: LW, and then W.
const twoCases = "2 3 1\n2\n1 0\n2 2 1\n1 2\n1\n1 2\n0\n"

func cairnIn(t *testing.T, dir string, args ...string) h.Output {
	cmd := h.Command(t, "cairn", args...)
	cmd.Dir = dir
	return h.Run(t, cmd)
}

func TestAProblemsAnswersAreInItsJudgesOutput(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t,
			"t/1.in", twoCases,
			"t/2.in", "1 1\n3\n1 1\n1 2\n1 3\n0",
			"cut.in", "1 1\n1\n1 1\n1 1\n2\n1 1\n")
		out := run(dir, "--problem", "poj2960", "t", "--write", ".out").Expect(t, 0)
		h.Equal(t, "the output", out.Stdout, "LW\nW\nWLW\n")
		h.Equal(t, "an answer file", read(dir, "t/1.out"), "LW\nW\n")
		h.Equal(t, "a note on default moves", strings.Contains(out.Stderr, "--moves"), false)

		h.Check(t, os.WriteFile(filepath.Join(dir, "t/2.out"), []byte("WLL\n"), 0o600))
		out = run(dir, "--problem", "poj2960", "t", "--check", ".out").Expect(t, 1)
		h.Contains(t, out.Stderr, "t/2.out:1: file has WLL, right is WLW", "1 of 2 answer files right")

		out = run(dir, "--problem", "poj2960", "cut.in", "t/1.in").Expect(t, 1)
		h.Equal(t, "the output around a fault", out.Stdout, "W\nERROR\nLW\nW\n")
		h.Contains(t, out.Stderr, "cut.in:7:1: the file ends", "poj2960 expects")

		h.Equal(t, "standard input", run(dir, "--problem", "9656", "-").Expect(t, 0).Stdout, "SK\n")
		for _, flag := range []string{"--moves=1", "--misere", "--counted", "--no-counted", "--words=a,b"} {
			run(dir, "--problem", "9655", flag, "-").Expect(t, 2)
		}
	})
}

func TestTheServiceReadsAProblemsLayout(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	submitted := h.Decode[model.Job](api.Post("/v1/jobs?problem=9662&wait=30s", "10\r\n1\r\n2"), 200)
	h.Equal(t, "hash", submitted.Hash, hashOf("1..10 moves=2\n"))
	h.Equal(t, "answer", submitted.Result.Answer, "5")

	body, header := form(t, "t.zip", zipped(t, "1.in", twoCases, "1.out", "LW\nW\n"))
	batch := h.Decode[model.Batch](api.Post("/v1/batches?problem=poj2960&tests=true&wait=30s", body, header), 202)
	h.Equal(t, "solved of a test set", [2]int64{batch.Counts.Solved, batch.Counts.Total}, [2]int64{3, 3})

	refusal := api.Post("/v1/jobs?problem=11868", board).Refused(422, model.InvalidInput)
	h.Contains(t, refusal.Detail, "boj11868 expects")
	for _, query := range []string{"problem=1", "problem=", "problem=9655&moves=1", "problem=9655&counted=false"} {
		api.Post("/v1/batches?"+query, "5\n").Refused(422, model.InvalidParameter)
	}
}

func TestASetterGeneratesAndValidatesASet(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	h.Equal(t, "problems", strings.Count(cairnIn(t, dir, "problems", "--format", "ndjson").Stdout, "\n"), 18)
	generate := []string{"generate", "--problem", "atcoder-dp-k", "t", "--count", "40"}
	cairnIn(t, dir, generate...).Expect(t, 0)
	cairnIn(t, dir, generate...).Expect(t, 0)
	h.Contains(t, cairnIn(t, dir, append(generate, "--seed", "2")...).Expect(t, 1).Stderr, "--force")
	h.Equal(t, "the first test", read(dir, "t/01.in")+read(dir, "t/01.out"), "1 1\n1\nFirst\n")
	h.Contains(t, cairnIn(t, dir, "solve", "--problem", "atcoder-dp-k", "t", "--check", ".out").Stderr, "40 of 40")
	cairnIn(t, dir, "validate", "--problem", "atcoder-dp-k", "t").Expect(t, 0)

	h.Check(t, os.WriteFile(filepath.Join(dir, "t/41.in"), []byte("1 1\n1 \n"), 0o600))
	out := cairnIn(t, dir, "validate", "--problem", "atcoder-dp-k", "t").Expect(t, 1)
	h.Contains(t, out.Stderr, "t/41.in:2:2: expected a line end, but found a space", "40 of 41")
}

const rightTo9655 = `read n; if [ $((n % 2)) = 1 ]; then echo SK; else echo CY; fi`

func TestAClassIsGraded(t *testing.T) {
	t.Parallel()
	dir := folder(t, "t/1.in", "7\r\n", "t/2.in", "8", "t/3.in", "9\n",
		"class/ana.sh", `[ -z "$CAIRN_KEY" ] || exit 1; `+rightTo9655,
		"class/ben.sh", "echo SK",
		"class/cy; touch taken.sh", "echo =1+1")
	grade := func(args ...string) h.Output {
		cmd := h.Command(t, "cairn", append([]string{"test", "--problem", "9655", "--tests", "t"}, args...)...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Env, "CAIRN_KEY=secret")
		return h.Run(t, cmd)
	}
	out := grade("--each", "class/*.sh", "--format", "csv", "--save", "found", "--", "sh", "{}").Expect(t, 1)
	var grades []string
	for _, row := range h.Must(csv.NewReader(strings.NewReader(out.Stdout)).ReadAll())(t)[1:] {
		grades = append(grades, strings.Join(row[1:4], " ")+" "+row[7])
	}
	h.Equal(t, "grades", strings.Join(grades, "|"), "accepted 3 3 |wrong_answer 2 3 SK\n|wrong_answer 0 3 '=1+1\n")
	h.Contains(t, cairnIn(t, dir, "solve", "--problem", "9655", "found", "--check", ".out").Stderr, "2 of 2")

	out = grade("--each", "class/*.sh", "--", "sh", "-c", "sh {}").Expect(t, 2)
	h.Contains(t, out.Stderr, "a shell could take its name for code", "1 of 3 programs accepted")
	h.Equal(t, "what a name would have run", read(dir, "taken.sh"), "missing")
	h.Contains(t, grade("--", "class/ana.sh").Expect(t, 2).Stderr, "interpreter")
	grade("--each", "class/*.sh", "--", "sh").Expect(t, 2)
}

func TestPatternsThatAShellHasExpandedAreTakenWhole(t *testing.T) {
	t.Parallel()
	dir := folder(t, "1.in", "7\r\n", "2.in", "8\n", "ana[2].sh", rightTo9655, "ben.sh", "echo SK")
	test := func(line string) h.Output { return cairnIn(t, dir, strings.Fields("test --problem 9655 "+line)...) }
	out := test("--tests 1.in 2.in --each ana[2].sh ben.sh --format csv -- sh {}").Expect(t, 1)
	h.Contains(t, out.Stdout, "ana[2].sh,accepted,2,2,", "ben.sh,wrong_answer,1,2,")
	h.Contains(t, out.Stderr, "programs get 1 test in the judge's exact layout")
	h.Equal(t, "messages", test("--tests 2.in echo CY").Expect(t, 0).Stderr, "")
}

func TestAStudentSeesTheCounterexampleAndWhyItsAnswerIsRight(t *testing.T) {
	t.Parallel()
	dir := folder(t, "1.in", tied)
	out := cairnIn(t, dir, "test", "--problem", "9657", "--", "sh", "-c", rightTo9655).Expect(t, 1)
	h.Contains(t, out.Stdout, "wrong_answer  3 of 50", "input     4\nexpected  SK\ngot       CY\n", "winning moves: 4")
	out = cairnIn(t, dir, "test", "--problem", "16920", "--tests", "1.in", "--", "printf", `\033[2J`).Expect(t, 1)
	h.Contains(t, out.Stdout, "right final board", "1*", `got       \x1b[2J`)

	out = cairnIn(t, dir, "test", "--problem", "9655", "--seconds=0", "--format=ndjson", "--", "sh", "-c", rightTo9655)
	var report judge.Report
	h.Check(t, json.Unmarshal([]byte(out.Expect(t, 0).Stdout), &report))
	h.Equal(t, "passed", [2]int{report.Passed, report.Tests}, [2]int{50, 50})
	h.Contains(t, out.Stdout, `"counterexample":null`)
}

func TestCtrlCEndsAProgramUnderTest(t *testing.T) {
	t.Parallel()
	dir := folder(t, "1.in", "5\n")
	cmd := h.Command(t, "cairn", "test", "--problem", "9655", "--tests", "1.in", "--time-limit", "10m", "--",
		"sh", "-c", "echo $$ > pid; exec sleep 600")
	cmd.Dir = dir
	cairn := h.Start(t, cmd)
	var pid int
	h.Eventually(t, "the program starts", func() bool {
		pid, _ = strconv.Atoi(strings.TrimSpace(read(dir, "pid")))
		return pid > 0
	})
	h.Equal(t, "exit status", cairn.Stop(syscall.SIGINT), 130)
	h.Equal(t, "a signal to the program", syscall.Kill(pid, 0), error(syscall.ESRCH))
}
