package input

import (
	"runtime"
	"strings"
	"testing"
)

func TestALongJSONValueIsRefusedWithoutBeingCopied(t *testing.T) {
	long := strings.Repeat("1", MaxJSONBytes-100)
	for shape, want := range map[string]string{
		`{"stones":"@"}`:            "limit of 1 MiB",
		`{"heaps":[1,@]}`:           "limit of 1 MiB",
		`{"stones":5,"moves":"@"}`:  "limit of 1 MiB",
		`{"@":5}`:                   "limit of 1 MiB",
		`{"speeds":[1],"grid":"@"}`: "a row is over the limit",
		`{"name":"@@"}`:             "limit of 32 MiB",
	} {
		content := strings.NewReader(strings.ReplaceAll(shape, "@", long) + `{"stones":2}`)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := readAll(t, content, Options{})
		runtime.ReadMemStats(&after)
		if len(got) != 2 || !strings.Contains(got[0].err.Message, want) || got[1].text != "2\n" {
			t.Errorf("%s: got %+v", shape, got)
		}
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 2*MaxJSONBytes {
			t.Errorf("%s: reading it took %d MiB", shape, taken>>20)
		}
	}
}
