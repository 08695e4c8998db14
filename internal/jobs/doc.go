// Package jobs is the two kinds of work, stored games and sweeps: it takes submissions,
// slices them, solves the slices and answers for them. It names no game and no sweep.
//
// A [Service] is the submitting side, and a [Solver] and a [SweepKind] the solving side.
// All stand on package queue, which hands the slices out.
package jobs
