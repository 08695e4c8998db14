package model

// Status is the state of the whole service.
type Status struct {
	Workers              []Worker  `json:"workers"`
	Running              []Running `json:"running" doc:"The slices being solved, longest first."`
	PendingItems         int64     `json:"pending_items"`
	OldestPendingSeconds float64   `json:"oldest_pending_seconds"`
	WaitingFor           *string   `json:"waiting_for" doc:"What blocks pending work, if anything does."`
	RedisReachable       bool      `json:"redis_reachable"`
	DiskBytes            int64     `json:"disk_bytes" doc:"The size of the database."`

	Webhooks []Receiver `json:"webhooks"`
}

// Worker is a live worker process.
type Worker struct {
	ID             string  `json:"id"`
	Version        string  `json:"version"`
	MemoryBytes    int64   `json:"memory_bytes" doc:"Its cap."`
	ReservedBytes  int64   `json:"reserved_bytes" doc:"Set aside for the solves under way."`
	Concurrency    int     `json:"concurrency"`
	Slots          int     `json:"slots" doc:"Slices of one size class and length that it solves at once. Shorter or more urgent work runs beside them."`
	BusySlots      int     `json:"busy_slots"`
	ItemsPerSecond float64 `json:"items_per_second" doc:"Over the last minute."`
}

// Running is some items that a worker is solving.
type Running struct {
	Worker  string  `json:"worker"`
	Batch   *string `json:"batch" doc:"Null for single jobs, and for a sweep."`
	Sweep   *string `json:"sweep,omitempty" doc:"Given where the items are a sweep's rows."`
	Items   int     `json:"items"`
	Seconds float64 `json:"seconds"`
	Hash    string  `json:"hash,omitempty" doc:"Given where it is one game."`
}
