package model

import (
	"regexp"
	"time"
)

// Solver is a program of the operator's own, as the first worker to offer it recorded it.
type Solver struct {
	Name        string    `json:"name"`
	SHA256      string    `json:"sha256" doc:"Of the program's file."`
	MemoryBytes int64     `json:"memory_bytes" doc:"The most that one run may take."`
	CreatedAt   time.Time `json:"created_at"`
	Workers     []string  `json:"workers" doc:"The ids of the live workers that offer it."`
}

// CustomInput describes a game of the type "custom", whose result is a plain [Verdict].
type CustomInput struct {
	Solver string `json:"solver" doc:"The program that answers a custom game."`
	Bytes  int64  `json:"bytes" doc:"The size of a custom game's input."`
}

// SolverNameRule says in words what [IsSolverName] accepts.
const SolverNameRule = "a solver's name is 1 to 64 of a-z, 0-9, '.', '_' and '-'"

var solverName = regexp.MustCompile(`^[a-z0-9._-]{1,64}$`)

// IsSolverName reports whether a text may name a solver.
func IsSolverName(text string) bool { return solverName.MatchString(text) }
