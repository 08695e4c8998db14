package cli

import (
	"context"
	"runtime"
	"time"

	"cairn/internal/game"
	"cairn/internal/program"
	"cairn/internal/sweep"
	"cairn/model"
)

// solveHere answers a question with the code that the workers run.
func (r sweepRun) solveHere(ctx context.Context) error {
	defer exitOnInterrupt(ctx)()
	warnOfSweep(r.file, r.Warnings)
	start := time.Now()
	sheet := r.Kind.Open(r.Options)
	solver, err := sheet.Prepare(r.Subject)
	if err != nil {
		return err
	}
	chooser, keepsRows := sheet.(sweep.Rechooser)
	var summary sweep.Summary
	var kept []sweep.Chunk
	out := rowView(r.Options).open(r.Format)
	meter := newMeter("sweep", "rows", 0, !r.All)
	goroutines := min(runtime.GOMAXPROCS(0), int(max(int64(program.DefaultMemory())/r.Memory, 1)))
	err = sweep.Run(ctx, r.Question, solver, goroutines, func(p *sweep.Part) error {
		meter.show(progress{done: p.Next, total: r.Rows})
		summary = summary.Plus(p.Summary, sheet)
		if keepsRows {
			kept = append(kept, p.Chunks...)
		}
		if !r.All {
			return nil
		}
		for _, chunk := range p.Chunks {
			for row := range sheet.Rows(chunk, 0) {
				out.Write(row)
			}
		}
		return out.Flush()
	})
	meter.end()
	if err == nil && keepsRows {
		summary.Best, err = chooser.Rechoose(sweep.InMemory(kept))
	}
	if err == nil && !r.All {
		err = rowView(r.Options).print(r.Format, each(summary.Best))
	}
	if err != nil {
		return err
	}
	warnOfSweep(r.file, sheet.Warnings(summary))
	say("solved %s in %s", game.Counted(r.Rows, "row"), seconds(time.Since(start).Seconds()))
	return r.drawHere(ctx, summary.Best, kept)
}

func (r sweepRun) drawHere(ctx context.Context, best []model.Row, rows []sweep.Chunk) error {
	if r.png == "" {
		return nil
	}
	memory := int64(program.DefaultMemory())
	p, err := sweep.DrawMap(ctx, r.Options.MapOptions, r.Subject, best, sweep.InMemory(rows), memory)
	if err != nil {
		return err
	}
	return r.png.draw(p)
}
