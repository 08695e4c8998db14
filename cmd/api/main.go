// Command cairn-api is Cairn's HTTP API.
package main

import (
	"os"

	"github.com/alecthomas/kong"

	"cairn/internal/program"
	"cairn/internal/server"
)

func main() {
	var flags struct {
		server.API
		program.VersionFlag
	}
	os.Exit(program.Main("cairn-api", "Serve Cairn's HTTP API and web page.", &flags, kong.DefaultEnvars("CAIRN")))
}
