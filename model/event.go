package model

import (
	"crypto/rand"
	"encoding/json"
	"strings"
	"time"
)

// Event is a message to the receiver of a webhook.
type Event struct {
	ID   string // the same in every attempt to deliver it
	Body []byte
}

// NewEvent returns an event with an id of its own.
func NewEvent(kind string, at time.Time, data any) (Event, error) {
	body, err := json.Marshal(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      any       `json:"data"`
	}{kind, at.UTC(), data})
	return Event{"msg_" + strings.ToLower(rand.Text()), body}, err
}

// Ended returns the event of a batch that has finished.
func (b Batch) Ended() (Event, error) {
	return NewEvent("batch.finished", *b.FinishedAt, struct {
		Batch
		Warnings []Warning `json:"warnings,omitempty"` // hides the batch's own
	}{Batch: b})
}

// Ended returns the event of a sweep that has finished.
func (s Sweep) Ended() (Event, error) {
	return NewEvent("sweep.finished", *s.FinishedAt, struct {
		Sweep
		Warnings []Warning `json:"warnings,omitempty"` // these hide the sweep's own
		Best     []Row     `json:"best,omitempty"`
	}{Sweep: s})
}
