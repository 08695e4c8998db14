package cli

import (
	"context"
	"runtime"
	"time"

	"cairn/internal/game"
	"cairn/internal/model"
	"cairn/internal/program"
	"cairn/internal/sweep"
)

// solveHere answers a question with the code that the workers run.
func (a asking) solveHere(ctx context.Context) error {
	defer exitOnInterrupt(ctx)()
	warnOfSweep(a.file, a.Warnings)
	start, sheet := time.Now(), a.Kind.Open(a.Options)
	solver, err := sheet.Prepare(a.Subject)
	if err != nil {
		return err
	}
	chooser, keepsRows := sheet.(sweep.Rechooser)
	var summary sweep.Summary
	var kept []sweep.Chunk
	out, meter := rowView(a.Options).open(a.Format), newMeter("sweep", "rows", 0, !a.All)
	goroutines := min(runtime.GOMAXPROCS(0), int(max(int64(program.DefaultMemory())/a.Memory, 1)))
	err = sweep.Run(ctx, a.Question, solver, goroutines, func(p *sweep.Part) error {
		meter.show(progress{done: p.Next, total: a.Rows})
		if summary = summary.Plus(p.Summary, sheet); keepsRows {
			kept = append(kept, p.Chunks...)
		}
		if !a.All {
			return nil
		}
		for _, chunk := range p.Chunks {
			for row := range sheet.Rows(chunk, 0) {
				out.Write(row)
			}
		}
		return out.Flush()
	})
	if meter.end(); err == nil && keepsRows {
		summary.Best, err = chooser.Rechoose(sweep.InMemory(kept))
	}
	if err == nil && !a.All {
		err = rowView(a.Options).print(a.Format, each(summary.Best))
	}
	if err != nil {
		return err
	}
	warnOfSweep(a.file, sheet.Warnings(summary))
	say("solved %s in %s", game.Counted(a.Rows, "row"), seconds(time.Since(start).Seconds()))
	return a.drawHere(ctx, summary.Best, kept)
}

func (a asking) drawHere(ctx context.Context, best []model.Row, rows []sweep.Chunk) error {
	if a.png == "" {
		return nil
	}
	p, err := sweep.DrawMap(
		ctx,
		a.Options.MapOptions,
		a.Subject,
		best,
		sweep.InMemory(rows),
		int64(program.DefaultMemory()),
	)
	if err != nil {
		return err
	}
	return a.png.draw(p)
}
