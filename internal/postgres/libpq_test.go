package postgres

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAURLsParametersAreReadInBothForms(t *testing.T) {
	want := map[string]string{"sslmode": "verify-full", "sslpassword": "it's 100%25+a&b"}
	for _, url := range []string{
		`postgres://cairn:a&sslkey=b@db/cairn?sslmode=verify-full&sslpassword=it%27s%20100%2525+a%26b`,
		`sslmode = verify-full sslpassword='it\'s 100%25+a&b'`,
		`sslpassword=it\'s\ 100%25+a&b sslmode='verify-full'`,
	} {
		if difference := cmp.Diff(want, urlParameters(url)); difference != "" {
			t.Errorf("%s: %s", url, difference)
		}
	}
}

func TestSSLTrueRequiresTLS(t *testing.T) {
	if mode := urlParameters("postgres://db/cairn?ssl=true")["sslmode"]; mode != "require" {
		t.Errorf("the sslmode is %q", mode)
	}
}
