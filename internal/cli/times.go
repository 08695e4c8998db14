package cli

import (
	"strings"
	"time"
)

// shownTime writes a time for a table. That is in UTC, as are the dates of --since and --until and the days of stats.
func shownTime(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" }

// filterTime lets a filter take a time as a table shows it. Any other text is for the API to judge.
func filterTime(text string) string {
	t, err := time.Parse(time.DateTime, strings.TrimSuffix(text, " UTC"))
	if err != nil {
		return text
	}
	return t.Format(time.RFC3339Nano)
}
