package model

// Status is the state of the whole service.
type Status struct {
	Workers              []Worker `json:"workers"`
	PendingItems         int64    `json:"pending_items"`
	OldestPendingSeconds float64  `json:"oldest_pending_seconds"`
	WaitingFor           *string  `json:"waiting_for" doc:"What blocks pending work, if anything does."`
	RedisReachable       bool     `json:"redis_reachable"`
}

// Worker is a live worker process.
type Worker struct {
	ID            string `json:"id"`
	Version       string `json:"version"`
	MemoryBytes   int64  `json:"memory_bytes" doc:"Its cap."`
	ReservedBytes int64  `json:"reserved_bytes" doc:"Set aside for the solves under way."`
	Concurrency   int    `json:"concurrency"`
}
