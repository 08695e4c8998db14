package export

// NewTable returns a table whose rows have these values. A spreadsheet shows each of them as it is.
func NewTable[T any](columns []string, values func(T) []any) Table[T] {
	return Table[T]{columns, func(row T) (cells []string) {
		for _, value := range values(row) {
			cells = append(cells, cell(value))
		}
		return cells
	}}
}
