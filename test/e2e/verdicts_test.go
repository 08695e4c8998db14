package e2e

import (
	"encoding/csv"
	"strings"
	"testing"

	"cairn/internal/export"
	h "cairn/test/harness"
)

func TestCheckGivesEachFilesVerdict(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t,
			"1.in", board, "1.out", "6 3",
			"2.in", board+tied, "2.out", "6 3\n2 1\n",
			"3.in", board,
			"4.in", broken, "4.out", "1 1",
			"5.in.gz", gzipped(t, board)[:20], "5.out", "6 3",
			"6.in", tied, "6.out", "2 2",
		)
		check := func(format string) string {
			return run(dir, ".", "--check", ".out", "--format", format).Expect(t, 1).Stdout
		}
		want := []string{
			"1.in accepted", "2.in wrong_answer", "2.in wrong_answer", "3.in missing", "4.in unchecked",
			"5.in.gz unchecked", "6.in accepted",
		}

		var got []string
		rows := h.Lines[export.CheckedItem](t, check("ndjson"))
		for _, row := range rows {
			got = append(got, row.InputFile+" "+row.Verdict)
		}
		h.Equal(t, "the verdicts in JSON", got, want)
		h.Equal(t, "the item", rows[0].Result.Answer, "6 3")
		h.Equal(t, "the reason", rows[1].Reason, "2.out:2: game 2: player 2: file has 1, right is 2")

		headings, _, _ := strings.Cut(run(dir, "1.in", "--format", "csv").Expect(t, 0).Stdout, "\n")
		sheet := check("csv")
		h.Contains(t, sheet, headings+",input_file,verdict,reason\n")
		got = nil
		for _, cells := range h.Must(csv.NewReader(strings.NewReader(sheet)).ReadAll())(t)[1:] {
			got = append(got, strings.Join(cells[len(cells)-3:len(cells)-1], " "))
		}
		h.Equal(t, "the verdicts in CSV", got, want)

		h.Contains(t, check("table"), "  VERDICT\n", hashOf(board)[:12]+"  wrong_answer\n")
	})
}

func TestCheckFirstSaysThatNoRuleWasGiven(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(
			t,
			"heap.in",
			"4",
			"heap.out",
			"SK",
			"odd.in",
			"5",
			"odd.out",
			"SK",
			"z.in",
			board,
			"z.out",
			"6 4",
		)
		messages := run(dir, "heap.in", "./heap.in", "--check", ".out").Expect(t, 1).Stderr
		before, _, _ := strings.Cut(messages, "heap.out:1:")
		h.Contains(t, before, "no rule was given", "moves 1,3")
		h.Equal(t, "times that the rule is named", strings.Count(messages, "moves 1,3"), 1)

		for _, args := range [][]string{{"heap.in", "--moves", "1,3"}, {"odd.in", "z.in"}} {
			messages := run(dir, append(args, "--check", ".out")...).Expect(t, 1).Stderr
			h.Equal(t, "a needless hint in "+messages, strings.Contains(messages, "no rule was given"), false)
		}
	})
}
