package model

import "time"

// Filter picks results from the history. A zero field does not filter.
type Filter struct {
	Game   string
	Winner int // among the winners
	Tie    *bool
	Batch  string    // the results of the batch's solved items
	Traits Traits    // a game that lacks one of them does not match
	Since  time.Time // solved at or after
	Until  time.Time // solved before
}

// Stats sum up the results that a filter picks.
type Stats struct {
	Results int64            `json:"results"`
	Wins    map[string]int64 `json:"wins" doc:"Outright wins by player."`
	Ties    int64            `json:"ties" doc:"A shared win counts here only."`
}
