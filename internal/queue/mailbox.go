package queue

import (
	"context"
	"sync"
)

// mailbox collects values for one reader, who takes all that have come at once. Sending never waits.
type mailbox[T any] struct {
	filled chan struct{} // holds a token once values have come
	mu     sync.Mutex
	values []T
}

func newMailbox[T any]() *mailbox[T] { return &mailbox[T]{filled: make(chan struct{}, 1)} }

func (m *mailbox[T]) send(values ...T) {
	if len(values) == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.values = append(m.values, values...)
	select {
	case m.filled <- struct{}{}:
	default:
	}
}

// wait reports false if the context ends before a value comes.
func (m *mailbox[T]) wait(ctx context.Context) bool {
	select {
	case <-m.filled:
		return true
	case <-ctx.Done():
		return false
	}
}

func (m *mailbox[T]) take() []T {
	m.mu.Lock()
	defer m.mu.Unlock()
	values := m.values
	m.values = nil
	return values
}
