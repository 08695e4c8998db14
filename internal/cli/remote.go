package cli

import (
	"context"
	"errors"
	"net/url"
	"os"
	"strings"
	"time"

	"cairn/internal/client"
	"cairn/internal/model"
	"cairn/internal/program"
)

// Remote is the flag of every command that talks to the API.
type Remote struct {
	URL string `env:"CAIRN_URL" default:"http://127.0.0.1:8080" help:"The API. A key, if it needs one, goes in CAIRN_KEY."`
}

// How long commands keep trying. A quick question should fail quickly; a batch is worth waiting for.
const (
	quickPatience = 5 * time.Second
	batchPatience = 2 * time.Minute
)

// use runs a command's exchange with the service, and gives its error a status and a hint.
func (r Remote) use(exchange func(*client.Client) error) error {
	address := r.URL
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return program.Exitf(program.Usage, "--url must look like http://127.0.0.1:8080")
	}
	err := exchange(&client.Client{
		URL: address, Key: strings.TrimSpace(os.Getenv("CAIRN_KEY")), Patience: quickPatience,
		OnRetry: func(err error) { say("%v; trying again", err) },
	})
	failure, ok := errors.AsType[*client.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return &program.ExitError{Status: interrupted}
	case !ok:
		return err
	case failure.Cause != nil:
		return program.Exitf(program.Unreachable, "%w\nTry: cairn up, or give the service's address with --url", err)
	case failure.Code == model.InvalidParameter:
		return &program.ExitError{Status: program.Usage, Err: err}
	case failure.Code == model.Unauthorized, failure.Code == model.Forbidden:
		return program.Exitf(program.Unreachable, "%w\nTry: export CAIRN_KEY=$(cairn keys create NAME --role ROLE)", err)
	}
	return &program.ExitError{Status: program.Unreachable, Err: err}
}
