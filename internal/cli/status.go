package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"time"

	"cairn/internal/client"
	"cairn/internal/jobs"
	"cairn/internal/model"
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
			return json.NewEncoder(os.Stdout).Encode(status)
		}
		return printStatus(status)
	})
}

func printStatus(status model.Status) error {
	fmt.Printf("backlog  %s pending", counted(status.PendingItems, "item"))
	if status.PendingItems > 0 {
		fmt.Printf(", the oldest for %s", time.Duration(status.OldestPendingSeconds)*time.Second)
	}
	fmt.Println()
	if status.WaitingFor != nil {
		fmt.Println("waiting ", *status.WaitingFor)
	}
	fmt.Println("Redis   ", map[bool]string{true: "up", false: "unreachable or full"}[status.RedisReachable])
	if fmt.Println("workers ", len(status.Workers)); len(status.Workers) == 0 {
		return nil
	}
	fmt.Println()
	t := newTable("WORKER", "VERSION", "CONCURRENCY", "MEMORY", "RESERVED")
	for _, w := range status.Workers {
		t.Write([]string{w.ID, w.Version, strconv.Itoa(w.Concurrency), jobs.FormatBytes(w.MemoryBytes), jobs.FormatBytes(w.ReservedBytes)})
	}
	return t.Flush()
}
