package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"cairn/internal/client"
	"cairn/internal/game"
	"cairn/internal/model"
	"cairn/internal/program"
	"cairn/internal/testset"
)

// bar is a progress bar on a terminal, and nothing elsewhere.
type bar struct {
	progress *mpb.Progress
	*mpb.Bar
}

func newBar(caption func() string) bar {
	var out io.Writer
	if program.IsTerminal(os.Stderr) {
		out = os.Stderr
	}
	progress := mpb.New(mpb.WithOutput(out), mpb.WithWidth(24))
	return bar{progress, progress.AddBar(0, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return caption() })))}
}

func (b bar) set(done, total int64) {
	b.SetTotal(total, false)
	b.SetCurrent(done)
}

// end removes the bar from the screen.
func (b bar) end() {
	b.Abort(true)
	b.progress.Wait()
}

// uploadMeter shows how far an upload has come.
type uploadMeter struct {
	bar
	sent  atomic.Int64
	total int64
}

// newUploadMeter returns a meter, and the files with their reads counted by it.
func newUploadMeter(files []*testset.File) (*uploadMeter, []client.File) {
	m, metered := &uploadMeter{}, make([]client.File, len(files))
	for i, file := range files {
		before := m.total
		m.total += file.Size
		metered[i] = client.File{Name: file.Name, Open: func() (io.ReadCloser, error) {
			m.sent.Store(before) // the upload may be starting over
			content, err := file.Open()
			return meteredReader{content, m}, err
		}}
	}
	m.bar = newBar(func() string {
		return fmt.Sprintf("uploading %s: %s of %s", game.Counted(len(files), "file"), humanize.IBytes(uint64(m.sent.Load())), humanize.IBytes(uint64(m.total)))
	})
	return m, metered
}

type meteredReader struct {
	io.ReadCloser
	meter *uploadMeter
}

func (r meteredReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.meter.set(r.meter.sent.Add(int64(n)), r.meter.total)
	return n, err
}

// follow shows a batch's progress until it finishes. Ctrl-C leaves the batch running.
func follow(ctx context.Context, api *client.Client, batch model.Batch) (model.Batch, error) {
	id := batch.ID
	batch, err := showProgress(ctx, api, batch)
	if err != nil && ctx.Err() != nil {
		say("detached; the batch goes on. Resume with: cairn watch %s", id)
	} else if err != nil {
		say("lost sight of the batch. Resume with: cairn watch %s", id)
	}
	return batch, err
}

func showProgress(ctx context.Context, api *client.Client, batch model.Batch) (_ model.Batch, err error) {
	if batch.Finished() {
		return batch, nil
	}
	var caption atomic.Value
	caption.Store("")
	b := newBar(func() string { return caption.Load().(string) })
	defer b.end()
	start, first := time.Now(), batch.Counts
	var lastSaid time.Time
	var lastReason string
	for ; err == nil && !batch.Finished(); batch, err = api.Batch(ctx, batch.ID, 500*time.Millisecond) {
		text, reason := describeProgress(first, batch.Counts, time.Since(start)), model.Text(batch.WaitingFor)
		if reason != "" {
			text += "; waiting: " + reason
		}
		caption.Store(text)
		b.set(batch.Counts.Total-batch.Counts.Pending, batch.Counts.Total)
		if !program.IsTerminal(os.Stderr) && time.Since(start) > 400*time.Millisecond && (time.Since(lastSaid) > 5*time.Second || reason != lastReason) {
			say("batch %s: %s", batch.ID, text)
			lastSaid, lastReason = time.Now(), reason
		}
	}
	return batch, err
}

func describeProgress(first, now model.Counts, elapsed time.Duration) string {
	done := now.Total - now.Pending
	text := fmt.Sprintf("%s of %s", humanize.Comma(done), humanize.Comma(now.Total))
	if gained := done - (first.Total - first.Pending); gained > 0 {
		rate := float64(gained) / elapsed.Seconds()
		left := time.Duration(float64(now.Pending) / rate * float64(time.Second))
		text += fmt.Sprintf(", %s items/s, %s left", humanize.CommafWithDigits(rate, 1), left.Round(time.Second))
	}
	return text
}

func describeBatch(b model.Batch) string {
	text := fmt.Sprintf("batch %s %s: %s", b.ID, b.State, describeCounts(b.Counts))
	if b.SolveSeconds >= 1 {
		text += "; workers spent " + seconds(b.SolveSeconds) + " on it"
	}
	return text
}
