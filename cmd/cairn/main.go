// Command cairn is Cairn's command line: the client, the offline solver, and the operator's tools.
package main

import (
	"os"

	"cairn/internal/cli"
)

func main() { os.Exit(cli.Main()) }
