package export

import (
	"slices"

	"cairn/model"
)

// Check is what a comparison with its answer file found for one input file.
type Check struct {
	InputFile string `json:"input_file"`
	Verdict   string `json:"verdict"`
	// Reason is the first difference, or why nothing was compared. It is empty if the answers are right.
	Reason string `json:"reason,omitempty"`
}

// CheckedItem is an item with the check of the file that held it.
type CheckedItem struct {
	model.Item
	Check
}

// CheckedItems returns the table of Items, followed by the columns of a check.
func CheckedItems() Table[CheckedItem] {
	items := Items()
	columns := slices.Concat(items.columns, []string{"input_file", "verdict", "reason"})
	return Table[CheckedItem]{columns, func(row CheckedItem) []string {
		return append(items.cells(row.Item), cell(row.InputFile), cell(row.Verdict), cell(row.Reason))
	}}
}
