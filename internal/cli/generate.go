package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
	"cairn/internal/problem"
	"cairn/internal/testset"
)

type generateCommand struct {
	Dir string `arg:"" help:"The folder to write the tests into."`
	ProblemFlag
	Count int    `default:"50" help:"How many tests to write."`
	Seed  uint64 `default:"1" help:"The same seed gives the same files."`
	Force bool   `help:"Replace files that hold something else."`
}

// maxGenerated bounds the memory of a set, which is made whole before any of it is written.
const maxGenerated = 10_000

func (c *generateCommand) Validate() error {
	if c.Count < 1 || c.Count > maxGenerated {
		return fmt.Errorf("--count must be from 1 to %s", humanize.Comma(maxGenerated))
	}
	return nil
}

func (c *generateCommand) Run(ctx context.Context) error {
	defer exitOnInterrupt(ctx)()
	tests := c.Problem.named.Generate(c.Count, c.Seed)
	var files []newFile
	for i, test := range tests {
		files = append(files, filesOfTest(c.stem(i), test)...)
	}
	for _, file := range files {
		if old, err := os.ReadFile(file.path); err == nil && !bytes.Equal(old, file.content) && !c.Force {
			return fmt.Errorf("%s holds something else, so nothing was written; give --force to replace it", file.path)
		}
	}
	if err := writeFiles(files); err != nil {
		return err
	}
	out := newTable("INPUT", "SIZE", "TEST")
	for i, test := range tests {
		out.Write([]string{c.stem(i) + ".in", humanize.IBytes(uint64(len(test.Input))), test.Name})
	}
	defer say("wrote %s for %s, each with its answer", game.Counted(len(tests), "test"), c.Problem.named.ID)
	return out.Flush()
}

// stem returns the path of a test's files, less their extensions.
func (c *generateCommand) stem(index int) string {
	digits := max(len(strconv.Itoa(c.Count)), 2)
	return filepath.Join(c.Dir, fmt.Sprintf("%0*d", digits, index+1))
}

type newFile struct {
	path    string
	content []byte
}

func filesOfTest(stem string, test problem.Test) []newFile {
	return []newFile{{stem + ".in", test.Input}, {stem + ".out", test.Answer}}
}

func writeFiles(files []newFile) error {
	for _, file := range files {
		if err := testset.WriteAtomically(file.path, file.content); err != nil {
			return err
		}
	}
	return nil
}
