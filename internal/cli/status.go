package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/client"
	"cairn/internal/export"
	"cairn/internal/game"
	"cairn/model"
)

type statusCommand struct {
	Format string `default:"table" enum:"table,ndjson" help:"table or ndjson."`
	Remote
}

func (c *statusCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		status, err := api.Status(ctx)
		switch {
		case err != nil:
			return err
		case c.Format != "table":
			return export.NewJSONEncoder(os.Stdout).Encode(status)
		}
		printBacklog(status)
		return cmp.Or(printWorkers(status.Workers), printRunning(status.Running), printWebhooks(status.Webhooks))
	})
}

func printBacklog(status model.Status) {
	fmt.Printf("backlog  %s pending", game.Counted(status.PendingItems, "item"))
	if status.PendingItems > 0 {
		fmt.Printf(", the oldest for %s", time.Duration(status.OldestPendingSeconds)*time.Second)
	}
	fmt.Println()
	if status.WaitingFor != nil {
		fmt.Println("waiting ", *status.WaitingFor)
	}
	redis := "up"
	if !status.RedisReachable {
		redis = "unreachable or full"
	}
	fmt.Println("Redis   ", redis)
	fmt.Println("disk    ", humanize.IBytes(uint64(status.DiskBytes)))
	fmt.Println("workers ", len(status.Workers))
}

func printWorkers(workers []model.Worker) error {
	if len(workers) == 0 {
		return nil
	}
	fmt.Println()
	t := newTable("WORKER", "VERSION", "CONCURRENCY", "MEMORY", "RESERVED", "BUSY SLOTS", "ITEMS/S")
	for _, w := range workers {
		t.Write([]string{
			w.ID,
			w.Version,
			fmt.Sprint(w.Concurrency),
			model.FormatBytes(w.MemoryBytes),
			model.FormatBytes(w.ReservedBytes),
			fmt.Sprintf("%d of %d", w.BusySlots, w.Slots),
			humanize.CommafWithDigits(w.ItemsPerSecond, 2),
		})
	}
	return t.Flush()
}

func printRunning(running []model.Running) error {
	if len(running) == 0 {
		return nil
	}
	fmt.Println()
	t := newTable("RUNNING ON", "FOR", "BATCH OR SWEEP", "ITEMS", "JOB")
	for _, r := range running {
		owner := cmp.Or(model.Text(r.Batch), model.Text(r.Sweep), "(single jobs)")
		t.Write([]string{r.Worker, seconds(r.Seconds), owner, humanize.Comma(int64(r.Items)), shortHash(r.Hash)})
	}
	return t.Flush()
}

func printWebhooks(receivers []model.Receiver) error {
	if len(receivers) == 0 {
		return nil
	}
	fmt.Println()
	t := newTable("WEBHOOK", "STATE", "BACKLOG", "DROPPED")
	for _, r := range receivers {
		t.Write([]string{r.Name, stateOf(r), humanize.Comma(r.Backlog), humanize.Comma(r.DroppedEvents)})
	}
	return t.Flush()
}

// seconds writes a time as briefly as its size allows.
func seconds(s float64) string {
	d := time.Duration(s * float64(time.Second))
	if d < time.Second {
		return d.Round(time.Millisecond).String()
	}
	return d.Round(100 * time.Millisecond).String()
}
