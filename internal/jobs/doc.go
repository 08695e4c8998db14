// Package jobs is the kind of work that is stored games: it takes submissions,
// slices them, solves the slices and answers for them. It names no game.
//
// A [Service] is the submitting side, and a [Solver] the solving side. Both stand
// on package queue, which hands the slices out.
package jobs
