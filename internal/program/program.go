// Package program holds what the three programs share: parsing flags, exit
// statuses, logging, and the version.
package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// Version is set by the Makefile.
var Version = "dev"

// Exit statuses. Any error without one exits with Failure.
const (
	Failure     = 1 // an item was invalid, failed or differed
	Usage       = 2
	Unreachable = 3 // the service could not be reached, or refused
)

// ExitError ends the program with a status. A nil Err has been reported already.
type ExitError struct {
	Status int
	Err    error
}

func (e *ExitError) Error() string { return fmt.Sprint(e.Err) }
func (e *ExitError) Unwrap() error { return e.Err }

// Exitf returns an error that ends the program with a status.
func Exitf(status int, format string, args ...any) error {
	return &ExitError{status, fmt.Errorf(format, args...)}
}

// VersionFlag gives --version to a program that uses [kong.DefaultEnvars]. Its tag tells that option to give the flag
// no variable. Without the option, kong would take "-" for the name of one.
type VersionFlag struct {
	Version kong.VersionFlag `help:"Print the version." env:"-"`
}

// Main parses the command line into grammar, runs the chosen command's Run
// method, and returns the exit status. The context that Run may ask for ends at
// SIGINT or SIGTERM; a second signal kills the program.
func Main(name, description string, grammar any, options ...kong.Option) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	options = append(options,
		kong.Name(name),
		kong.Description(description),
		kong.Vars{"version": name + " " + Version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	err := run(kong.Must(grammar, options...))
	if err == nil {
		return 0
	}
	exit, ok := errors.AsType[*ExitError](err)
	if !ok {
		exit = &ExitError{Failure, err}
	}
	if exit.Err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
	}
	return exit.Status
}

// run parses the command line and runs its command. An error of usage ends with the command that shows help.
func run(parser *kong.Kong) error {
	command, err := parser.Parse(os.Args[1:])
	if err == nil {
		return command.Run()
	}
	path := parser.Model.Name
	parse, ok := errors.AsType[*kong.ParseError](err)
	if ok && parse.Context != nil && parse.Context.Selected() != nil {
		path += " " + parse.Context.Selected().Path()
	}
	if len(os.Args) == 1 && len(parser.Model.Children) > 0 {
		err = errors.New("give a command, such as up, solve or submit")
	}
	return Exitf(Usage, "%w\nTry: %s --help", err, path)
}
