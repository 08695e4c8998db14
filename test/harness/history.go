package harness

import (
	"testing"
)

// MoveResults sets the time of every result to an SQL expression, which may use the columns of its run.
// It then counts the totals again, since no trigger would.
func MoveResults(t testing.TB, databaseURL, solvedAt string) {
	t.Helper()
	Exec(t, databaseURL, `
		LOCK results, totals;
		UPDATE results SET solved_at = `+solvedAt+`;
		DELETE FROM totals;
		INSERT INTO totals (day, game, winners, players, misere, count)
		SELECT date_trunc('day', solved_at, 'UTC'), game, winners, players, misere, count FROM results`)
}

// Age moves everything that is stored back in time, by an interval such as "40 days".
func (c *Cluster) Age(interval string) {
	earlier := " - interval '" + interval + "'"
	MoveResults(c.t, c.DatabaseURL, "solved_at"+earlier)
	for table, column := range map[string]string{
		"jobs": "created_at", "batches": "changed_at", "slices": "changed_at", "cache_hits": "hit_at",
	} {
		Exec(c.t, c.DatabaseURL, "UPDATE "+table+" SET "+column+" = "+column+earlier)
	}
}
