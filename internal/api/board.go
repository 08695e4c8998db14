package api

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/game"
	"cairn/internal/model"
	"cairn/internal/picture"
)

// Drawing plays the game again inside the API, so it is bounded apart from everything else.
const (
	maxDrawings  = 2
	drawQueueing = 10 * time.Second
)

type boardRequest struct {
	HashParam
	Round optional[int64] `query:"round" minimum:"0" doc:"Show the board after this round; 0 is the start. The header Cairn-Rounds gives the last round that claimed a cell, Cairn-Territories the cells of each player in the round shown, and Cairn-Sampling the rows and columns that each one shown stands for."`
}

func (a *API) getBoard(ctx context.Context, in *boardRequest) (*huma.StreamResponse, error) {
	queueing, cancel := context.WithTimeout(ctx, drawQueueing)
	defer cancel()
	if a.drawings.Acquire(queueing, 1) != nil {
		return nil, model.Errorf(model.RateLimited, "the API is at its limit of %d drawings at once", maxDrawings)
	}
	defer a.drawings.Release(1)
	round := int64(picture.Final)
	if in.Round.set {
		round = in.Round.Value
	}
	p, err := a.play(ctx, in.HashParam, round)
	if short := game.Shortfall(err); short != nil {
		err = model.Errorf(model.TooLarge, "too large to draw: %v, over the limit of %s (--draw-memory); cairn show --png can draw it on your machine",
			short, model.FormatBytes(a.DrawMemory))
	}
	if err != nil {
		return nil, err
	}
	var png bytes.Buffer
	err = p.WritePNG(&png)
	headers := map[string]string{ // taken now, so that a slow reader does not hold the board
		"Cairn-Rounds":      strconv.FormatInt(p.Rounds, 10),
		"Cairn-Territories": strings.Trim(fmt.Sprint(p.Territories), "[]"),
		"Cairn-Sampling":    strconv.Itoa(p.Sampling()),
		"Cache-Control":     "private, max-age=3600",
	}
	return a.stream(ctx, "image/png", func(w http.ResponseWriter) error {
		for name, value := range headers {
			w.Header().Set(name, value)
		}
		_, err := png.WriteTo(w)
		return err
	}), err
}

func (a *API) play(ctx context.Context, job HashParam, round int64) (*picture.Picture, error) {
	text, _, err := a.openText(ctx, job)
	if err != nil {
		return nil, err
	}
	p := picture.New(a.DrawMemory)
	return p, p.Read(ctx, text, round)
}
