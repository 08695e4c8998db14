package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Each script asks the program for its candidates, so it never goes out of date. With none, it offers file names.
var completionScripts = map[string]string{
	"bash": `_cairn() { COMPREPLY=($(cairn complete -- "${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _cairn cairn`,
	"zsh": `_cairn() {
  local -a found=(${(f)"$(cairn complete -- "${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _cairn cairn`,
	"fish": `complete -c cairn -a '(cairn complete -- (commandline -opc)[2..] (commandline -ct | string collect -a))'`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCommand) Run() error {
	_, err := fmt.Println(completionScripts[c.Shell])
	return err
}

type completeCommand struct {
	Words []string `arg:"" optional:""`
}

func (c *completeCommand) Run(k *kong.Context) error {
	words := append([]string{""}, c.Words...)
	before := words[:len(words)-1]
	typed := words[len(words)-1]
	for _, candidate := range candidates(k.Model.Node, before, typed) {
		if candidate != "" && strings.HasPrefix(candidate, typed) {
			fmt.Println(candidate)
		}
	}
	return nil
}

// candidates lists what may follow some words.
func candidates(command *kong.Node, before []string, typed string) (found []string) {
	for _, word := range before {
		i := slices.IndexFunc(command.Children, func(child *kong.Node) bool { return child.Name == word })
		if i >= 0 {
			command = command.Children[i]
		}
	}
	for _, flag := range slices.Concat(command.AllFlags(true)...) {
		if len(before) > 0 && before[len(before)-1] == "--"+flag.Name && !flag.IsBool() {
			return flag.EnumSlice()
		}
		if strings.HasPrefix(typed, "-") {
			found = append(found, "--"+flag.Name)
		}
	}
	for _, child := range command.Children {
		if !child.Hidden {
			found = append(found, child.Name)
		}
	}
	for _, argument := range command.Positional {
		found = append(found, argument.EnumSlice()...)
	}
	return found
}
