package store

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"cairn/internal/game"
	"cairn/internal/postgres"
	"cairn/model"
)

// blockOf returns the block of a job's id, or of an item's index. The statements have the same shift.
func blockOf(number int64) int64 { return number >> 10 }

// runBytes of documents end a run of results, since reading one of them loads them all.
const runBytes = 256 << 10

// jobRangeArgs returns some jobs as statements take them: their ids, and their ranges.
// A range is one of their blocks, with their first and last id in it.
func jobRangeArgs(jobIDs []int64) args {
	var blocks, firsts, lasts []int64
	for _, id := range slices.Sorted(slices.Values(jobIDs)) {
		if len(blocks) > 0 && blocks[len(blocks)-1] == blockOf(id) {
			lasts[len(lasts)-1] = id
			continue
		}
		blocks = append(blocks, blockOf(id))
		firsts = append(firsts, id)
		lasts = append(lasts, id)
	}
	return args{"jobs": jobIDs, "blocks": blocks, "firsts": firsts, "lasts": lasts}
}

// StoredResult is what submitting and solving need to know of a job's result. It is zero for a job that has none.
type StoredResult struct {
	Version  int    // of its solver
	Winners  uint16 // bit 0 is player 1
	SolvedAt time.Time
}

// storedRun is a run of results, as far as a StoredResult goes.
type storedRun struct {
	StoredResult
	JobIDs []int64
}

// resultsIn returns the result that each of some jobs has in some runs.
func resultsIn(runs []storedRun, jobIDs []int64) map[int64]StoredResult {
	if len(runs) == 0 {
		return nil
	}
	results := make(map[int64]StoredResult, len(jobIDs))
	for _, id := range jobIDs {
		results[id] = StoredResult{}
	}
	for _, run := range runs {
		for _, id := range run.JobIDs {
			if _, wanted := results[id]; wanted {
				results[id] = run.StoredResult
			}
		}
	}
	return results
}

// NewResult is a job's result, fresh from a solver.
type NewResult struct {
	Member
	Game    string
	Version int
	Traits  game.Traits
	Result  model.Result
	// Replaces is the result of an older solver that the job had when it was loaded, if any.
	Replaces StoredResult
}

func (r NewResult) winners() uint16 { return winnerBits(r.Result.Winners...) }

func winnerBits(players ...int) (bits uint16) {
	for _, player := range players {
		bits |= 1 << (player - 1)
	}
	return bits
}

// runHeader is what all the results of one run share.
type runHeader struct {
	block     int64
	part      int       // rises with each runBytes of a commit's documents
	solvedAt  time.Time // zero for now; a replacement keeps the first time, on which paging rests
	version   int
	game      string
	winners   uint16
	traits    game.Traits // less the cells
	answerKiB int         // rounded down
}

// insertResults stores the results of the jobs that have none, or only that of an older solver.
func insertResults(tx *postgres.Tx, results []NewResult) error {
	if len(results) == 0 {
		return nil
	}
	jobs := jobRangeArgs(column(results, func(r NewResult) int64 { return r.JobID }))
	runs, err := runArgs(results)
	if err != nil {
		return err
	}
	maps.Copy(runs, jobs)
	tx.Queue(sql("hold_blocks"), jobs)
	overturned := removeOlderResults(tx, results)
	tx.Queue(sql("add_results"), runs)
	if len(overturned) > 0 {
		tx.Queue(sql("count_tallies_again"), jobRangeArgs(overturned))
	}
	return nil
}

// removeOlderResults makes way for the results of newer solvers.
// It returns the jobs that those give other winners.
func removeOlderResults(tx *postgres.Tx, results []NewResult) (overturned []int64) {
	jobsByVersion := map[int][]int64{}
	for _, r := range results {
		replaces := r.Replaces != StoredResult{}
		if replaces || r.Version > 1 { // an older solver may have stored one since the job was loaded
			jobsByVersion[r.Version] = append(jobsByVersion[r.Version], r.JobID)
		}
		if replaces && r.Replaces.Winners != r.winners() {
			overturned = append(overturned, r.JobID)
		}
	}
	for version, jobIDs := range jobsByVersion {
		arguments := jobRangeArgs(jobIDs)
		arguments["below_version"] = version
		tx.Queue(sql("remove_results"), arguments)
	}
	return overturned
}

// runArgs sorts results into runs, and returns them as add_results takes them.
func runArgs(results []NewResult) (args, error) {
	var headers []runHeader
	places := map[runHeader]int32{} // in headers, from 1
	runs := make([]int32, len(results))
	documents := make([][]byte, len(results))
	var documentBytes int
	for i, r := range results {
		document, err := json.Marshal(r.Result.Value)
		if err != nil {
			return nil, err
		}
		documents[i] = document
		documentBytes += len(document)
		header := runHeader{
			block: blockOf(r.JobID), part: documentBytes / runBytes, solvedAt: r.Replaces.SolvedAt,
			version: r.Version, game: r.Game, winners: r.winners(), traits: r.Traits,
			answerKiB: len(r.Result.Answer) >> 10,
		}
		header.traits.Cells = 0
		if places[header] == 0 {
			headers = append(headers, header)
			places[header] = int32(len(headers))
		}
		runs[i] = places[header]
	}
	return args{
		"runs":      runs,
		"cells":     column(results, func(r NewResult) int64 { return r.Traits.Cells }),
		"documents": documents,

		"solved_ats":   column(headers, func(h runHeader) *time.Time { return orNull(h.solvedAt) }),
		"versions":     column(headers, func(h runHeader) int16 { return int16(h.version) }),
		"games":        column(headers, func(h runHeader) string { return h.game }),
		"winners":      column(headers, func(h runHeader) int16 { return int16(h.winners) }),
		"players":      column(headers, func(h runHeader) int16 { return int16(h.traits.Players) }),
		"moves":        column(headers, func(h runHeader) string { return h.traits.Moves.Start }),
		"moves_hashes": column(headers, func(h runHeader) int64 { return h.traits.Moves.Hash }),
		"miseres":      column(headers, func(h runHeader) bool { return h.traits.Misere }),
		"solvers":      column(headers, func(h runHeader) string { return h.traits.Solver }),
		"answer_kibs":  column(headers, func(h runHeader) int16 { return int16(h.answerKiB) }),
	}, nil
}
