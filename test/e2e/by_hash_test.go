package e2e

import (
	"fmt"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func byHash(hash string) string { return fmt.Sprintf("{\"hash\":%q}\n", hash) }

func TestAnItemByHashStandsForASolvedGame(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	first := api.Finish(api.Submit("", board, underKey))
	unsolved := api.Submit("", h.SlowGame)
	slowHash := api.Items(unsolved.ID)[0].Hash
	api.Post("/v1/batches/"+unsolved.ID+"/cancel", "").Expect(200)

	body := `{"name":"known","hash":"` + strings.ToUpper(hashOf(board)) + "\"}\n" +
		byHash(hashOf(tied)) + byHash(slowHash) + byHash(hashOf(board)[:12]) + `{"speeds":[1,1],"grid":["1..2"]}`
	batch := api.Finish(api.Submit("", body))
	h.Equal(t, "counts", batch.Counts, model.Counts{Total: 5, Solved: 2, Cached: 1, Invalid: 3})
	items := api.Items(batch.ID)
	h.Equal(t, "the known game", []any{*items[0].Name, items[0].Result.Answer}, []any{"known", "6 3"})
	for i, item := range items[1:4] {
		h.Equal(t, "error", []any{item.Error.Reason, item.Error.Line}, []any{model.UnknownHash, i + 2})
	}
	h.Equal(t, "a repeat by hash", api.Submit("", byHash(hashOf(board)), underKey).ID, first.ID)

	api.Do("DELETE", "/v1/batches/"+first.ID+"?results=true", "").Expect(204)
	h.Equal(t, "the item keeps its job", job(api, board).State, model.Solved)

	single := h.Decode[model.Submitted](api.Post("/v1/jobs", byHash(hashOf(board))), 200)
	h.Equal(t, "a single job", []any{single.Cached, single.Result.Answer}, []any{true, "6 3"})
	for body, reason := range map[string]model.Reason{
		byHash(slowHash):                         model.UnknownHash,
		strings.Repeat(byHash(hashOf(board)), 2): model.SeveralGames,
		`{"hash":"` + slowHash + `","stones":5}`: "",
	} {
		h.Equal(t, body, api.Post("/v1/jobs", body).Refused(422, model.InvalidInput).Reason, reason)
	}

	api.Cluster.Count(`WITH older AS (UPDATE results SET version = 0 RETURNING 1) SELECT count(*) FROM older`)
	h.Equal(t, "an outdated result", api.Submit("", byHash(hashOf(board))).Counts.Invalid, 1)
}

func TestAnUnknownHashIsComparedLikeAnyItem(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	files := []string{"a", byHash(hashOf(tied)), "b", broken, "c", board}
	path := "/v1/batches/" + abortedWith(t, api, "/v1/batches", files[:4], underKey).ID + "/items"
	postForm(t, api, path, append([]string{"a", byHash(hashOf(board))}, files[2:]...)).Refused(422, model.InvalidInput)
	batch := h.Decode[model.Batch](postForm(t, api, path+"?from=1", files[2:]), 202)
	h.Equal(t, "a repeat", h.Decode[model.Batch](postForm(t, api, "/v1/batches", files, underKey), 202).ID, batch.ID)
}

func TestAnItemByHashHasItsJobOrIsUnknownWhateverIsDeletedMeanwhile(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	for range 10 {
		first := api.Finish(api.Submit("", board))
		deleted := api.Begin("DELETE", "/v1/batches/"+first.ID+"?results=true", nil)
		second := api.Submit("", byHash(hashOf(board)))
		deleted().Expect(204)
		if item := api.Items(second.ID)[0]; item.State == model.Solved {
			h.Equal(t, "answer", item.Result.Answer, "6 3")
		} else {
			h.Equal(t, "reason", item.Error.Reason, model.UnknownHash)
		}
		api.Do("DELETE", "/v1/batches/"+second.ID+"?results=true", "").Expect(204)
	}
}
