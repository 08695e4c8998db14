package cli

import (
	"context"
	"errors"
	"net"
	"net/http"
	"syscall"
	"time"

	"cairn/client"
	"cairn/model"
)

// storedJobs looks up the games of a file in a service that need not be there.
type storedJobs struct {
	api *client.Client // nil once it has failed, so that no further game waits for it
}

func newStoredJobs(api *client.Client) *storedJobs {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = (&net.Dialer{Timeout: time.Second}).DialContext // A host that is down refuses nothing.
	api.Transport = transport
	api.Patience = 0
	return &storedJobs{api}
}

// find returns the job with a hash, and reports whether the service gave one.
func (s *storedJobs) find(ctx context.Context, hash string) (job model.Job, found bool) {
	if s.api == nil {
		return job, false
	}
	ctx, cancel := context.WithTimeout(ctx, quickPatience)
	defer cancel()
	job, err := s.api.Job(ctx, hash)
	if err == nil || client.NotFound(err) {
		return job, job.Hash == hash
	}
	if !errors.Is(err, syscall.ECONNREFUSED) { // Having no server is usual, and needs no word.
		say("warning: solving here, since %s gives no stored jobs: %v", s.api.URL, err)
	}
	s.api = nil
	return job, false
}
