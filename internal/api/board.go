package api

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/game"
	"cairn/internal/picture"
	"cairn/model"
)

// To draw a board, the API plays its game again. That takes time and memory, so drawing has a limit of its own.
const (
	maxDrawings  = 2
	drawQueueing = 10 * time.Second
)

// RoundParam picks the moment of a game that is drawn.
type RoundParam struct {
	Round optional[int64] `query:"round" minimum:"0" doc:"Show the board after this round; 0 is the start. The header Cairn-Rounds gives the last round that claimed a cell, Cairn-Territories the cells of each player in the round shown, and Cairn-Sampling the rows and columns that each one shown stands for."`
}

type boardRequest struct {
	HashParam
	RoundParam
}

func (a *API) getBoard(ctx context.Context, in *boardRequest) (*huma.StreamResponse, error) {
	return a.drawBoard(ctx, in.RoundParam, func() (io.Reader, error) {
		text, _, err := a.openText(ctx, in.HashParam)
		return text, err
	})
}

// asDrawing runs work that holds a whole board or map in memory. It counts against the limit on drawings.
func (a *API) asDrawing(ctx context.Context, work func() error) error {
	queueing, cancel := context.WithTimeout(ctx, drawQueueing)
	defer cancel()
	if a.drawings.Acquire(queueing, 1) != nil {
		return model.Errorf(model.RateLimited, "the API is at its limit of %d drawings at once", maxDrawings)
	}
	defer a.drawings.Release(1)
	err := work()
	if short := game.Shortfall(err); short != nil {
		return model.Errorf(
			model.TooLarge,
			"too large to draw: %v, over the limit of %s (--draw-memory); cairn show --png can draw it on your machine",
			short,
			model.FormatBytes(a.DrawMemory),
		)
	}
	return err
}

// drawBoard replies with a picture of the board whose canonical text open returns.
func (a *API) drawBoard(
	ctx context.Context, in RoundParam, open func() (io.Reader, error),
) (*huma.StreamResponse, error) {
	round := int64(picture.Final)
	if in.Round.set {
		round = in.Round.Value
	}
	var png bytes.Buffer
	p := picture.New(a.DrawMemory)
	err := a.asDrawing(ctx, func() error {
		text, err := open()
		if err == nil {
			err = p.Read(ctx, text, round)
		}
		if err != nil {
			return err
		}
		return p.WritePNG(&png)
	})
	if err != nil {
		return nil, err
	}
	// These are computed now, so that the board's memory is free while a slow client reads the picture.
	headers := map[string]string{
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
	}), nil
}
