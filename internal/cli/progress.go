package cli

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"cairn/client"
	"cairn/internal/game"
	"cairn/internal/program"
	"cairn/internal/testset"
)

// bar is a progress bar on a terminal, and nothing elsewhere.
type bar struct {
	progress *mpb.Progress
	*mpb.Bar
}

func newBar(shown bool, caption func() string) bar {
	var out io.Writer
	if shown && program.IsTerminal(os.Stderr) {
		out = os.Stderr
	}
	progress := mpb.New(mpb.WithOutput(out), mpb.WithWidth(24))
	decorator := decor.Any(func(decor.Statistics) string { return caption() })
	return bar{progress, progress.AddBar(0, mpb.AppendDecorators(decorator))}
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
	m := &uploadMeter{}
	metered := make([]client.File, len(files))
	for i, file := range files {
		before := m.total
		m.total += file.Size
		metered[i] = client.File{Name: file.Name, Open: func() (io.ReadCloser, error) {
			m.sent.Store(before) // the upload may be starting over
			content, err := file.Open()
			return meteredReader{content, m}, err
		}}
	}
	m.bar = newBar(true, func() string {
		sent := humanize.IBytes(uint64(m.sent.Load()))
		total := humanize.IBytes(uint64(m.total))
		return fmt.Sprintf("uploading %s: %s of %s", game.Counted(len(files), "file"), sent, total)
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

// progress is how far a batch or a sweep has come.
type progress struct {
	done, total int64
	waitingFor  string
	finished    bool
}

// meter shows progress: as a bar on a terminal, and elsewhere as a line now and then.
type meter struct {
	bar
	subject, unit string
	first         int64
	start         time.Time
	caption       atomic.Value

	lastSaid   time.Time
	lastReason string
}

// newMeter returns a meter for work of which done units are finished already.
// Leave the bar out if anything is printed meanwhile, since that would break it up.
func newMeter(subject, unit string, done int64, withBar bool) *meter {
	m := &meter{subject: subject, unit: unit, first: done, start: time.Now()}
	m.caption.Store("")
	m.bar = newBar(withBar, func() string { return m.caption.Load().(string) })
	return m
}

func (m *meter) show(p progress) {
	text := fmt.Sprintf("%s of %s", humanize.Comma(p.done), humanize.Comma(p.total))
	if gained := p.done - m.first; gained > 0 {
		rate := float64(gained) / time.Since(m.start).Seconds()
		left := time.Duration(float64(p.total-p.done) / rate * float64(time.Second))
		text += fmt.Sprintf(", %s %s/s, %s left", humanize.CommafWithDigits(rate, 1), m.unit, left.Round(time.Second))
	}
	if p.waitingFor != "" {
		text += "; waiting: " + p.waitingFor
	}
	m.caption.Store(text)
	m.set(p.done, p.total)
	if program.IsTerminal(os.Stderr) || time.Since(m.start) <= 400*time.Millisecond {
		return
	}
	if time.Since(m.lastSaid) > 5*time.Second || p.waitingFor != m.lastReason {
		say("%s: %s", m.subject, text)
		m.lastSaid = time.Now()
		m.lastReason = p.waitingFor
	}
}
