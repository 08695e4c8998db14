// Package jobs is the queue: it takes submissions, hands their slices to
// workers through asynq, and repairs whatever a crash leaves behind.
//
// Postgres records what is owed. Redis holds only the ids of slices, so it may
// be wiped at any moment. A [Service] is the submitting side, a [Worker] the
// solving side, and both stand on a [Queue].
package jobs
