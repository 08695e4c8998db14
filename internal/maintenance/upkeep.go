package maintenance

import (
	"context"

	"cairn/internal/queue"
)

// keepUp does what follows from the commits of any process, each duty for a moment at a time.
func (m *Maintainer) keepUp(ctx context.Context) {
	for ; ctx.Err() == nil; queue.Sleep(ctx, interval) {
		m.forAMoment(ctx, "announce the end of a batch", m.Store.AnnounceEndings)
		m.Report(ctx, "take the statistics of a table", queue.Step(ctx, m.Store.AnalyzeGrownTables))
		m.forAMoment(ctx, "merge the totals", m.Store.MergeTotals)
		m.forAMoment(ctx, "remove a blob", m.Store.RemoveExpiredBlob)
		m.forAMoment(ctx, "remove a deleted batch", m.Store.RemoveDeleted)
		m.forAMoment(ctx, "remove a deleted sweep's rows", m.Store.RemoveUnaskedRows)
	}
}
