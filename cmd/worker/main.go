// Command cairn-worker is Cairn's worker.
package main

import (
	"os"

	"github.com/alecthomas/kong"

	"cairn/internal/program"
	"cairn/internal/server"
)

func main() {
	var flags struct {
		server.Worker
		program.VersionFlag
	}
	os.Exit(program.Main("cairn-worker", "Solve queued games under a memory cap.", &flags, kong.DefaultEnvars("CAIRN")))
}
