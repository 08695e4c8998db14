package model

import (
	"math/bits"
	"strconv"
)

// MaxPlayers is the most players that any game has.
const MaxPlayers = 9

// Totals sum up some results.
type Totals struct {
	Results int64            `json:"results"`
	Wins    map[string]int64 `json:"wins" doc:"Outright wins by player."`
	Ties    int64            `json:"ties" doc:"A shared win counts here only."`
}

// Add counts some results that have the same winners. Each winner is a bit, and player 1 is bit 0.
func (t *Totals) Add(winners uint16, results int64) {
	t.Results += results
	if player, isTie := Outcome(winners); isTie {
		t.Ties += results
	} else if player > 0 {
		t.Wins[strconv.Itoa(player)] += results
	}
}

// Outcome returns the player who won outright, if any, and whether several share the win.
func Outcome(winners uint16) (player int, isTie bool) {
	if bits.OnesCount16(winners) > 1 {
		return 0, true
	}
	return bits.Len16(winners), false
}

// Stats sum up the results that a filter picks.
type Stats struct {
	Totals
	*GroupPage // if they are grouped
}

// GroupBy is what stats are grouped by. It is empty for no groups.
type GroupBy string

// The ways to group stats.
const (
	ByDay     GroupBy = "day"
	ByGame    GroupBy = "game"
	ByPlayers GroupBy = "players"
	ByMoves   GroupBy = "moves"
)

// GroupPage is one page of groups, in order of the value that they are grouped by.
type GroupPage struct {
	Groups []Group `json:"groups" required:"false" doc:"With group_by. A result that has no such key is in no group."`
	Next   *string `json:"next" required:"false" doc:"With group_by: the cursor of the next groups, or null after the last."`
}

// Group is the totals of the results that share a day, a game or the like. Its JSON calls that value "key".
type Group struct {
	Key string `json:"key"`
	Totals
}

// NewGroup returns an empty group.
func NewGroup(value string) *Group { return &Group{value, Totals{Wins: map[string]int64{}}} }

// BatchStats sum up a batch's solved items, repeats included.
type BatchStats struct {
	Items int64            `json:"items"`
	Wins  map[string]int64 `json:"wins" doc:"Outright wins by player."`
	Ties  int64            `json:"ties" doc:"A shared win counts here only."`
}

// FeedPage is one page of the feed.
type FeedPage struct {
	Data []Item `json:"data"`
	Next string `json:"next" doc:"Never null: store it, and pass it as after."`
}
