package api

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"cairn/internal/jobs"
	"cairn/model"
)

const (
	// keyTrust is how long a list of the live keys is used before it is read again.
	keyTrust = time.Second
	// outagePatience is how long a request that can do without Postgres waits for a new list.
	outagePatience = 2 * time.Second

	// burstSeconds is how many seconds' worth of requests a key may send at once.
	burstSeconds = 4
	// unknownRate is the most requests a second with unknown keys, from all senders together.
	unknownRate = 10
	// unknownPause is the least time between two lists that are read for requests over that rate.
	unknownPause = 250 * time.Millisecond
)

var (
	errUnknownKey  = model.Errorf(model.Unauthorized, "the API key is unknown or revoked")
	errManyUnknown = model.Errorf(model.RateLimited,
		"the API key is unknown or revoked, and such keys are over their limit of %d requests a second", unknownRate)
)

// keyring checks secrets against a list of all the live keys. It reads the whole list, and never a single key,
// so that any number of wrong secrets cost Postgres a few queries a second and cannot crowd out a right one.
type keyring struct {
	service *jobs.Service
	rate    float64 // requests a second for each key
	latest  atomic.Pointer[keyList]
	reading singleflight.Group

	limiters sync.Map // from a secret to its *rate.Limiter; only valid secrets enter, so it stays small
	unknown  *rate.Limiter
}

// keyList is the keys that were live at some time.
type keyList struct {
	jobs.LiveKeys
	asOf time.Time
}

func newKeyring(service *jobs.Service, ratePerKey float64) *keyring {
	k := &keyring{service: service, rate: ratePerKey, unknown: newLimiter(unknownRate)}
	k.latest.Store(&keyList{})
	return k
}

func newLimiter(perSecond float64) *rate.Limiter {
	return rate.NewLimiter(rate.Limit(perSecond), max(int(perSecond*burstSeconds), 1))
}

// authenticate finds a secret's key, and counts the request against its rate.
// If throughOutage is set and Postgres is unavailable, a key that was valid in the last list is accepted.
func (k *keyring) authenticate(ctx context.Context, secret string, throughOutage bool) (model.Key, error) {
	if secret == "" {
		return model.Key{}, model.Errorf(model.Unauthorized, "this needs an API key, sent as Authorization: Bearer KEY")
	}
	var err error
	key, known := k.latest.Load().Find(secret)
	switch {
	case !known:
		key, err = k.findNew(ctx, secret)
	case throughOutage:
		err = k.confirmUnlessAway(ctx, secret)
	default:
		err = k.confirm(ctx, secret)
	}
	if err != nil {
		return model.Key{}, err
	}
	if !k.limiterOf(secret).Allow() {
		return key, model.Errorf(model.RateLimited,
			"the key is over the limit of %g requests a second (--rate); send games in batches", k.rate)
	}
	return key, nil
}

// findNew looks for a secret that the latest list lacks, since its key may have been made just now.
// Over the rate for unknown keys, the request waits for a list that it shares with others, so a valid key still passes.
func (k *keyring) findNew(ctx context.Context, secret string) (model.Key, error) {
	arrived := time.Now()
	refusal := errUnknownKey
	if !k.unknown.Allow() {
		refusal = errManyUnknown
		time.Sleep(unknownPause - time.Since(k.latest.Load().asOf))
	}
	list, err := k.listSince(ctx, arrived)
	if err != nil {
		return model.Key{}, err
	}
	key, found := list.Find(secret)
	if !found {
		return model.Key{}, refusal
	}
	return key, nil
}

// confirm returns errUnknownKey if a secret's key has been revoked.
func (k *keyring) confirm(ctx context.Context, secret string) error {
	list, err := k.listSince(ctx, time.Now().Add(-keyTrust))
	if err != nil {
		return err
	}
	if _, found := list.Find(secret); !found {
		return errUnknownKey
	}
	return nil
}

// confirmUnlessAway is like confirm, but lets the key pass if Postgres does not answer soon.
func (k *keyring) confirmUnlessAway(ctx context.Context, secret string) error {
	ctx, cancel := context.WithTimeout(ctx, outagePatience)
	defer cancel()
	if err := k.confirm(ctx, secret); model.CodeOf(err) == model.Unauthorized {
		return err
	}
	return nil
}

// listSince returns a list that was read at or after oldest. Requests that need one together share a query.
func (k *keyring) listSince(ctx context.Context, oldest time.Time) (*keyList, error) {
	for {
		if list := k.latest.Load(); !list.asOf.Before(oldest) {
			return list, nil
		}
		shared := k.reading.DoChan("", func() (any, error) { return nil, k.readList(context.WithoutCancel(ctx)) })
		select {
		case outcome := <-shared:
			if outcome.Err != nil {
				return nil, outcome.Err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (k *keyring) readList(ctx context.Context) error {
	asOf := time.Now()
	keys, err := k.service.LiveKeys(ctx)
	if err != nil {
		return err
	}
	k.latest.Store(&keyList{keys, asOf})
	return nil
}

func (k *keyring) limiterOf(secret string) *rate.Limiter {
	limiter, found := k.limiters.Load(secret)
	if !found {
		limiter, _ = k.limiters.LoadOrStore(secret, newLimiter(k.rate))
	}
	return limiter.(*rate.Limiter)
}
