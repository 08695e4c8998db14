package queue

import (
	"context"
	"math"
	"time"

	"cairn/internal/store"
	"cairn/model"
)

// An error that is no outage makes a slice back off and halve, until one part is
// left that cannot be divided. That has maxErrors attempts, further and further apart.
const (
	firstBackOff = 500 * time.Millisecond
	maxErrors    = 5
)

// Only a lapsed lease counts against an input. After suspectLapses, a slice's jobs run one by one,
// each alone on its worker.
const suspectLapses = 2

// ErrInternal is the error of work that fails by a fault of Cairn's own.
var ErrInternal = model.Errorf(model.Internal,
	"Cairn could not solve or store this game; the worker's log has the cause")

// isolate deals with a slice that may be killing workers. It makes a suspect of each of its parts.
func (a *attempt) isolate(ctx context.Context) error {
	lease := a.current()
	lease.Length = store.Suspect
	ending, err := a.kind.Split(ctx, lease, math.MaxInt, 0)
	if err != nil {
		return err
	}
	if ending.Commit == nil {
		return a.handBack(lease, 0)
	}
	a.log.Warn("the slice has lost two workers; its jobs will run one by one")
	return a.end(ending, 0)
}

// recoverFrom ends a lease whose work has ended in an error.
func (a *attempt) recoverFrom(ctx context.Context, cause error) error {
	lease := a.current()
	if ctx.Err() != nil {
		return a.handBack(lease, 0) // it was interrupted, which is no failure
	}
	if model.CodeOf(cause) == model.Unavailable {
		a.Report(ctx, "work on a slice", cause)
		return a.handBack(lease, firstBackOff)
	}
	a.log.Warn("an attempt at a slice failed", "items", lease.Size, "error", cause)
	if a.halve(ctx, lease) {
		return nil
	}
	lease.Errors++
	if lease.Errors < maxErrors {
		return a.handBack(lease, firstBackOff<<(lease.Errors-1))
	}
	return a.giveUp(cause)
}

// halve splits a slice that has met an error, and reports whether it could.
func (a *attempt) halve(ctx context.Context, lease store.Lease) bool {
	lease.Errors = 1 // so that the halves show as being tried again
	ending, err := a.kind.Split(ctx, lease, 2, firstBackOff)
	if err != nil || ending.Commit == nil {
		return false
	}
	return a.end(ending, firstBackOff) == nil
}

// giveUp fails the slice for good.
func (a *attempt) giveUp(cause error) error {
	var failure store.Failure
	fail := func(ctx context.Context, l store.Lease) (err error) {
		failure, err = a.Store.Fail(ctx, l, ErrInternal)
		return err
	}
	if err := a.end(Ending{Commit: fail}, 0); err != nil {
		return err
	}
	a.LogFailures(a.log, Failure{failure, cause})
	return nil
}

// handBack makes the slice free to claim after a delay. It is tried once even when the worker has drained.
func (a *attempt) handBack(lease store.Lease, delay time.Duration) error {
	release := func(ctx context.Context) error { return a.Store.Release(ctx, lease, delay) }
	return a.end(Ending{
		HandedOn: []store.Need{lease.Need},
		Commit:   func(ctx context.Context, _ store.Lease) error { return Regardless(ctx, release) },
	}, delay)
}
