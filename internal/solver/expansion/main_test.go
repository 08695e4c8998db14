package expansion

import (
	"flag"
	"testing"
)

// TestMain seeds the property tests, so that a run repeats. -rapid.seed=0 draws afresh.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "300")
	m.Run()
}
