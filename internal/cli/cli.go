// Package cli is the cairn command. docs/cli.md is its manual.
//
// Data goes to standard output; progress and messages go to standard error.
package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"cairn/internal/program"
	"cairn/internal/server"
)

type grammar struct {
	Up     upCommand     `cmd:"" group:"Start here" help:"Run everything on this machine, with no set-up."`
	Solve  solveCommand  `cmd:"" group:"Start here" help:"Solve games here and now, with no server."`
	Submit submitCommand `cmd:"" group:"Start here" help:"Send games to the service as a batch, and print their answers."`

	Problems problemsCommand `cmd:"" group:"Judges' problems" help:"List the problems that Cairn knows."`
	Test     testCommand     `cmd:"" group:"Judges' problems" help:"Run a program on a problem's tests, and say where it is wrong."`
	Generate generateCommand `cmd:"" group:"Judges' problems" help:"Write a set of tests with their answers."`
	Validate validateCommand `cmd:"" group:"Judges' problems" help:"Hold inputs to the judge's exact layout and limits."`

	Sweep  sweepCommand  `cmd:"" group:"Sweeps" help:"Ask one question that stands for many games."`
	Sweeps sweepsCommand `cmd:"" group:"Sweeps" help:"List sweeps, newest first."`

	Batches batchesCommand `cmd:"" group:"Batches" help:"List batches, newest first."`
	Watch   watchCommand   `cmd:"" group:"Batches" help:"Follow a batch or a sweep until it finishes."`
	Items   itemsCommand   `cmd:"" group:"Batches" help:"List a batch's items, or search those of all batches."`
	Cancel  cancelCommand  `cmd:"" group:"Batches" help:"Stop what is pending in batches, sweeps or single jobs."`
	Retry   retryCommand   `cmd:"" group:"Batches" help:"Run what failed or was cancelled in a batch or a sweep."`
	Delete  deleteCommand  `cmd:"" group:"Batches" help:"Cancel a batch or a sweep, and forget it."`

	Results resultsCommand `cmd:"" group:"History" help:"List results, newest first."`
	Stats   statsCommand   `cmd:"" group:"History" help:"Count wins and ties."`
	Feed    feedCommand    `cmd:"" group:"History" help:"List items in the order in which they ended, and follow new ones."`
	Show    showCommand    `cmd:"" group:"History" help:"Show a job or a file: its board, or why its heap wins."`

	Status     statusCommand     `cmd:"" group:"Operating" help:"Show the workers, what they run, and why anything waits."`
	Solvers    solversCommand    `cmd:"" group:"Operating" help:"List your own solvers, and the workers that offer each."`
	Doctor     doctorCommand     `cmd:"" group:"Operating" help:"Check a deployment, and say how to mend it."`
	Migrate    migrateCommand    `cmd:"" group:"Operating" help:"Apply pending migrations."`
	Prune      pruneCommand      `cmd:"" group:"Operating" help:"Remove old batches, sweeps, jobs and results."`
	Retention  retentionCommand  `cmd:"" group:"Operating" help:"Show or set a standing prune, which the servers carry out."`
	Backup     backupCommand     `cmd:"" group:"Operating" help:"Write all of Cairn's data to a file, beside live traffic."`
	Restore    restoreCommand    `cmd:"" group:"Operating" help:"Put a backup into a database or a data folder, all or nothing."`
	Keys       keysCommand       `cmd:"" group:"Operating" help:"Manage API keys."`
	Whoami     whoamiCommand     `cmd:"" group:"Operating" help:"Show the name and the role of the key in CAIRN_KEY."`
	Webhooks   webhooksCommand   `cmd:"" group:"Operating" help:"Manage the URLs that are called when a batch or a sweep ends."`
	Completion completionCommand `cmd:"" group:"Operating" help:"Print a completion script for a shell."`

	Complete completeCommand `cmd:"" hidden:"" passthrough:"" help:"List what may follow some words."`
	Worker   server.Worker   `cmd:"" hidden:"" help:"Be the worker of cairn up."`

	// This is not program.VersionFlag, whose tag suits only a program with kong.DefaultEnvars.
	Version kong.VersionFlag `help:"Print the version."`
}

// Main runs the command line, and returns the exit status.
func Main() int {
	numbers := &sweepNumbers{}
	return program.Main(
		"cairn",
		"A job queue and results database for expansion and stone games.",
		&grammar{},
		kong.PostBuild(serverVariables),
		kong.NamedMapper("sweepnumber", numbers),
		kong.Bind(numbers),
	)
}

// serverVariables gives each flag of the commands that run servers its CAIRN_ variable.
func serverVariables(k *kong.Kong) error {
	for _, command := range k.Model.Children {
		if command.Name != "up" && command.Name != "worker" {
			continue
		}
		for _, flag := range command.Flags {
			flag.Envs = []string{"CAIRN_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))}
			flag.Tag.Envs = flag.Envs
		}
	}
	return nil
}

// say prints a message. Control characters, which a name may hold, do not reach the terminal.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, printable(fmt.Sprintf(format, args...)))
}

// errReported ends a command whose faults have all been printed.
var errReported = &program.ExitError{Status: program.Failure}

// interrupted is the exit status that shells expect after Ctrl-C.
const interrupted = 130

// exitOnInterrupt makes Ctrl-C end the program at once, even while it waits for standard input.
func exitOnInterrupt(ctx context.Context) (stop func() bool) {
	return context.AfterFunc(ctx, func() { os.Exit(interrupted) })
}
