package cli

import (
	"cmp"
	"reflect"

	"github.com/alecthomas/kong"

	"cairn/internal/sweep"
)

// sweepNumbers decodes the flags of type "sweepnumber". kong's own decoder would read 010 as eight, and could not
// tell --size 0 from no size.
type sweepNumbers struct {
	// refusal is that of the first bad value. The command reports it, just as it reports a sweep's other refusals.
	refusal error
}

// Decode implements [kong.Mapper]. An empty value counts as none.
func (s *sweepNumbers) Decode(ctx *kong.DecodeContext, target reflect.Value) error {
	var text string
	if err := ctx.Scan.PopValueInto("string", &text); err != nil {
		return err
	}
	text = cmp.Or(text, ctx.Value.Default)
	if text == "" {
		return nil
	}
	n, err := sweep.ParseNumber(ctx.Value.Tag.Get("query"), text)
	s.refusal = cmp.Or(s.refusal, err)
	target.SetInt(n)
	return nil
}
