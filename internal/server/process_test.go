package server

import (
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"cairn/model"
)

func TestAStartOutlastsTriesThatHangButNotALastingOutage(t *testing.T) {
	outage := model.Errorf(model.Unavailable, "the database is unavailable")
	for failures, want := range map[int]error{1: nil, 2: nil, 3: outage} {
		synctest.Test(t, func(t *testing.T) {
			p := &process{log: slog.New(slog.DiscardHandler)}
			tries := 0
			err := p.awaitPostgres(t.Context(), func() error {
				tries++
				if tries > failures {
					return nil
				}
				time.Sleep(2 * startWait)
				return outage
			})
			if !errors.Is(err, want) {
				t.Errorf("after %d tries that hung, got %v, want %v", failures, err, want)
			}
		})
	}
}
