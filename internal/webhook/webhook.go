// Package webhook calls receivers with the events in the outbox, by the Standard Webhooks specification.
package webhook

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"cairn/internal/program"
	"cairn/internal/store"
	"cairn/model"
)

// SecretOverlap is how long a receiver's old secret still signs after a rotation.
const SecretOverlap = 24 * time.Hour

// NewSecret returns a secret with which to sign a receiver's events.
func NewSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// CheckURL says what is wrong with a receiver's address, if anything.
func CheckURL(address string) error {
	if u, err := url.Parse(address); err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("a webhook's URL looks like https://example.com/cairn")
	}
	return nil
}

// callTimeout is how long a receiver has to answer.
const callTimeout = 15 * time.Second

var client = &http.Client{
	Timeout:       callTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Call gives a receiver an event, once. Its error omits the URL, which may hold a password.
func Call(ctx context.Context, to store.Receiver, event model.Event) error {
	now := time.Now()
	signatures, err := sign(to, event, now)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, bytes.NewReader(event.Body))
	if err != nil {
		return errors.Unwrap(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Cairn/"+program.Version)
	request.Header.Set(standard.HeaderWebhookID, event.ID)
	request.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standard.HeaderWebhookSignature, strings.Join(signatures, " "))
	response, err := client.Do(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it did not answer within %v", callTimeout)
	} else if err != nil {
		return errors.Unwrap(err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 4<<10) // so that the connection can serve again; only the status counts
	if response.StatusCode/100 == 2 {
		return nil
	}
	return refusal{response.StatusCode, parseRetryAfter(response.Header.Get("Retry-After"), time.Now())}
}

// sign returns a signature for each secret that a receiver has.
func sign(to store.Receiver, event model.Event, now time.Time) (signatures []string, err error) {
	secrets := []string{to.Secret}
	if to.OldSecret != "" {
		secrets = append(secrets, to.OldSecret)
	}
	for _, secret := range secrets {
		signer, err := standard.NewWebhook(secret)
		if err != nil {
			return nil, err
		}
		signature, err := signer.Sign(event.ID, now, event.Body)
		if err != nil {
			return nil, err
		}
		signatures = append(signatures, signature)
	}
	return signatures, nil
}

// refusal is an answer whose status is not 2xx.
type refusal struct {
	status     int
	retryAfter time.Duration
}

func (r refusal) Error() string {
	message := strings.TrimSpace(fmt.Sprintf("it answered %d %s", r.status, http.StatusText(r.status)))
	if r.status/100 == 3 {
		message += ", and redirects are not followed"
	}
	return message
}
