package testset

import (
	"slices"
	"strings"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/model"
)

// asParameters spells the command line's flags as the API's parameters.
var asParameters = strings.NewReplacer(
	"--zip-encoding gbk", "zip_encoding=gbk", "--zip-encoding", "zip_encoding", "--inputs ", "inputs=",
)

func (s *Set) remark(code, name, message string) {
	name = model.CleanText(name[:min(len(name), input.MaxNameBytes)])
	warning := model.Warning{Code: code, Name: model.Optional(name), Message: model.CleanText(message)}
	s.remarks = append(s.remarks, warning)
}

// Remarks returns, as the warnings of a batch, what was passed over, what could not be read, and what is in doubt.
// The files that were passed over for one reason share a warning, so that they cannot crowd out the others.
func (s *Set) Remarks() []model.Warning {
	passedOver := slices.Concat(
		passedOverAs("answers", namesOf(s.answers)),
		passedOverAs("hidden or documents", namesOf(s.ignored)),
		passedOverAs("holding no game", s.SideFiles),
		passedOverAs("not picked by inputs=", namesOf(s.unpicked)),
	)
	return slices.Concat(passedOver, s.remarks)
}

func passedOverAs(reason string, names []string) []model.Warning {
	const mostListed = 20
	if len(names) == 0 {
		return nil
	}
	list := strings.Join(names[:min(len(names), mostListed)], ", ")
	if len(names) > mostListed {
		list += " and more"
	}
	message := "passed over " + game.Counted(len(names), "file") + " as " + reason + ": " + list
	return []model.Warning{{Code: "passed_over", Message: model.CleanText(message)}}
}

func namesOf(files []*File) []string {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.Name
	}
	return names
}
