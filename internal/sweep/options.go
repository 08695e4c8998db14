package sweep

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"cairn/internal/model"
)

// Options reads a question's options as the API's query has them, and keeps the first fault.
type Options struct {
	url.Values
	Err error
}

// Refuse notes a fault of an option.
func (o *Options) Refuse(name, format string, args ...any) {
	if o.Err == nil {
		o.Err = model.Errorf(model.InvalidParameter, "%s: %s", name, fmt.Sprintf(format, args...))
	}
}

// Number returns an option's whole number, or another if it is absent.
func (o *Options) Number(name string, absent, least, most int64) int64 {
	if !o.Has(name) {
		return absent
	}
	return o.Parse(name, o.Get(name), least, most)
}

// Parse reads a whole number in an option. After a fault it returns the least.
func (o *Options) Parse(name, text string, least, most int64) int64 {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil || n < least || n > most {
		o.Refuse(name, "expected a whole number from %d to %s, not %.40q", least, humanize.Comma(most), text)
		return least
	}
	return n
}

// List reads the numbers of an option that may be repeated, and may have commas.
func (o *Options) List(name string, least, most int64) (list []int64) {
	for _, value := range o.Values[name] {
		for text := range strings.SplitSeq(value, ",") {
			list = append(list, o.Parse(name, text, least, most))
		}
	}
	return list
}

// Truth reads an option that is true if it has no value.
func (o *Options) Truth(name string) bool {
	if o.Get(name) == "" {
		return o.Has(name)
	}
	truth, err := strconv.ParseBool(o.Get(name))
	if err != nil {
		o.Refuse(name, "expected true or false")
	}
	return truth
}
