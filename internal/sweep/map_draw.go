package sweep

import (
	"bufio"
	"context"
	"io"

	"cairn/internal/game"
	"cairn/internal/picture"
	"cairn/internal/solver/expansion"
	"cairn/model"
)

func boardHeader(o *model.MapOptions) expansion.Header {
	return expansion.Header{Rows: o.Height, Cols: o.Width, Speeds: o.Speeds}
}

// eachRow passes on the rows of a map, with some castles placed.
func eachRow(o *model.MapOptions, cells []byte, castles []model.Castle, take func(row []byte)) {
	row := make([]byte, o.Width)
	for y := range o.Height {
		copy(row, cells[y*o.Width:])
		for _, c := range castles {
			if c.Y == y {
				row[c.X] = byte('0' + c.Player)
			}
		}
		take(row)
	}
}

// WriteBoard writes a map, with some castles placed, as the canonical text of a board.
func WriteBoard(w io.Writer, o *model.MapOptions, cells []byte, castles []model.Castle) error {
	out := bufio.NewWriter(w) // Flush reports the first error of any write.
	_, _ = out.Write(game.AppendBoardHeader(nil, boardHeader(o)))
	eachRow(o, cells, castles, func(row []byte) {
		_, _ = out.Write(row)
		_ = out.WriteByte('\n')
	})
	return out.Flush()
}

// DrawMap returns a map sweep's picture. With one placed player, it is a heat map of the cells that were played.
// Otherwise it shows the end of the best layout's game.
func DrawMap(
	ctx context.Context,
	o *model.MapOptions,
	cells []byte,
	best []model.Row,
	all Chunks,
	limit int64,
) (p *picture.Picture, err error) {
	var castles []model.Castle
	if len(o.Place) != 1 && len(best) > 0 {
		castles = best[0].Castles
	}
	p = picture.New(limit)
	p.Begin(boardHeader(o))
	eachRow(o, cells, castles, p.Row)
	if len(o.Place) != 1 {
		if len(best) > 0 {
			_, err = p.Play(ctx, picture.Final)
		}
		return p, err
	}
	for row, err := range RowsOf(mapSheet{o}, all, 0) {
		if err != nil {
			return nil, err
		}
		p.Heat(row.Castles[0].Y, row.Castles[0].X, heatOf(o, row))
	}
	p.EndHeat()
	return p, nil
}

// heatOf returns the placed player's share, from -1 for nothing, through 0 for a fair share, to 1 for everything.
// Under any_order, who leads depends on the order. So it returns the unfairness of the worst order, up to 1.
func heatOf(o *model.MapOptions, row model.Row) float64 {
	if o.AnyOrder {
		return min(row.Unfairness, 1)
	}
	fair := 1 / float64(len(o.Speeds))
	claimed := int64(o.OpenCells) - row.Unclaimed
	lead := float64(row.Territories[row.Castles[0].Player-1])/float64(claimed) - fair
	if lead > 0 {
		return lead / (1 - fair)
	}
	return lead / fair
}
