package cli

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"cairn/client"
	"cairn/internal/api"
	"cairn/internal/program"
	"cairn/model"
)

// Remote is the flag of every command that talks to the API.
type Remote struct {
	URL string `env:"CAIRN_URL" default:"http://127.0.0.1:8080" help:"The API. A key, if it needs one, goes in CAIRN_KEY."`
}

// How long commands keep trying. A quick question should fail quickly; a batch is worth waiting for.
const (
	quickPatience  = 5 * time.Second
	submitPatience = 10 * time.Second // for a service that a submission has not reached yet
	batchPatience  = 2 * time.Minute
)

// use runs a command's exchange with the service, and gives its error a status and a hint.
func (r Remote) use(exchange func(*client.Client) error) error {
	address, err := withScheme(r.URL)
	if err != nil {
		return err
	}
	key := strings.TrimSpace(os.Getenv("CAIRN_KEY"))
	service := client.New(address, key)
	service.FirstPatience = 0
	service.Patience = quickPatience
	service.OnRetry = func(err error) { say("%v; trying again", err) }
	err = exchange(service)
	failure, ok := errors.AsType[*client.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return &program.ExitError{Status: interrupted}
	case !ok:
		return err
	case errors.Is(failure.Cause, http.ErrSchemeMismatch):
		return program.Exitf(program.Unreachable,
			"%w\nTry: --url http://%s, if you trust the network with your key and your data",
			err, strings.TrimPrefix(address, "https://"))
	case failure.Cause != nil:
		return program.Exitf(program.Unreachable, "%w\nTry: cairn up, or give the service's address with --url", err)
	case failure.Code == model.InvalidParameter:
		return &program.ExitError{Status: program.Usage, Err: err}
	case failure.Code == model.Unauthorized, failure.Code == model.Forbidden && key != "":
		const advice = "export CAIRN_KEY=$(cairn keys create NAME --role ROLE)"
		return program.Exitf(program.Unreachable, "%w\nTry: %s", err, advice)
	}
	return &program.ExitError{Status: program.Unreachable, Err: err}
}

// withScheme checks the value of --url, and completes one that names no scheme.
// That means HTTPS unless the host is this machine, so that no key crosses a network in clear by default.
func withScheme(address string) (string, error) {
	if !strings.Contains(address, "://") {
		host, _, _ := strings.Cut(address, "/")
		if api.IsLoopback(host) {
			address = "http://" + address
		} else {
			address = "https://" + address
		}
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", program.Exitf(program.Usage,
			"--url must look like http://127.0.0.1:8080 or https://cairn.example.com")
	}
	return address, nil
}
