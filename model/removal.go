package model

// Removal is how far the removal of a deleted batch's results has come.
type Removal struct {
	Items     int64 `json:"items" doc:"The batch's items, less the invalid ones."`
	ItemsDone int64 `json:"items_done" doc:"Those that have been gone through."`
	Jobs      int64 `json:"removed_jobs" doc:"Their jobs that nothing else referred to, and that are gone with their results."`
	Finished  bool  `json:"finished"`
}
