package model

// Receiver tells how the calls of a webhook fare. It leaves out the URL and the errors, which are for the operator.
type Receiver struct {
	Name          string        `json:"name"`
	State         ReceiverState `json:"state" enum:"ok,failing,paused"`
	Trouble       *string       `json:"trouble" doc:"Why it is paused, or for how long it has failed. Null if it is ok."`
	Backlog       int64         `json:"backlog" doc:"The events that it has yet to take."`
	DroppedEvents int64         `json:"dropped_events" doc:"Those that it will never get, since a paused receiver keeps only its newest 100,000."`
}

// ReceiverState says whether a receiver takes its events.
type ReceiverState string

// The states of a receiver.
const (
	ReceiverOK      ReceiverState = "ok"
	ReceiverFailing ReceiverState = "failing" // its last call failed, or it keeps refusing one event
	ReceiverPaused  ReceiverState = "paused"  // it is not called until the operator resumes it
)
