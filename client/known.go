package client

import (
	"context"
	"encoding/json"
	"slices"

	"cairn/model"
)

// Game identifies the one game of a file.
type Game struct {
	Hash string `json:"hash"`           // the whole of it
	Name string `json:"name,omitempty"` // only if the game has a name of its own, and is not named after its file
}

// replaceKnownGames sets the outgoing files, with a stand-in for each file whose game the service has solved.
func (u *upload) replaceKnownGames(ctx context.Context) error {
	outgoing := slices.Clone(u.files)
	for i, file := range u.files {
		if file.Game == nil {
			continue
		}
		var job model.Job
		err := u.get(ctx, jobPath(file.Game.Hash), nil, &job)
		if err != nil && !NotFound(err) {
			return err
		}
		if job.State == model.Solved {
			standIn, _ := json.Marshal(file.Game) // strings cannot fail
			outgoing[i] = Text(file.Name, string(standIn))
			u.hasStandIns = true
		}
	}
	u.outgoing = outgoing
	return nil
}
