package jobs

import (
	"context"

	"cairn/internal/game"
)

// CheckJob returns the error with which [Service.SubmitJob] would refuse a source, if any. It stores nothing.
func CheckJob(ctx context.Context, source game.Source) error {
	_, err := onlyEntry(ctx, &intake{source: source})
	return err
}
