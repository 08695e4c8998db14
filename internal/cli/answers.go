package cli

import (
	"os"
	"strings"
	"sync"

	"cairn/internal/program"
	"cairn/model"
)

// The answer to a custom game may have many lines, and any characters.

// answerCell returns the start of an answer. Those of Cairn's own games fit whole.
func answerCell(answer string) string {
	const mostCharacters = 100
	count := 0
	for offset := range answer {
		if count == mostCharacters {
			return answer[:offset] + "…"
		}
		count++
	}
	return answer
}

var stdoutIsTerminal = sync.OnceValue(func() bool { return program.IsTerminal(os.Stdout) })

// answerText returns a job's answer for --format text. A file or a pipe gets it exactly as it is.
func answerText(job model.Job) string {
	switch {
	case job.Result == nil:
		return "ERROR"
	case stdoutIsTerminal():
		return printableLines(job.Result.Answer, "")
	}
	return job.Result.Answer
}

// printableLines is printable for a text that keeps its lines. Each but the first is indented.
func printableLines(text, indent string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n"+indent)
}
