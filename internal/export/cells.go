package export

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"cairn/internal/game"
	"cairn/model"
)

// cell writes a value so that a spreadsheet shows it as it is.
func cell(value any) string {
	const digitsKept = 15
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return asText(value)
	case []int64:
		return list(value)
	case model.LongNumber:
		return cell(game.Digits(fmt.Sprint(int64(value))))
	case model.LongNumbers:
		if len(value) == 1 {
			return cell(model.LongNumber(value[0]))
		}
		return list(value)
	case game.Digits:
		if len(value) > digitsKept {
			return "'" + string(value)
		}
	}
	return fmt.Sprint(value)
}

// list separates numbers by spaces, since a spreadsheet reads 1,300 as one.
func list[N int | int64](numbers []N) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.FormatInt(int64(n), 10)
	}
	return strings.Join(texts, " ")
}

func positive(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func timestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

func whole[N int | int64](n N) string { return strconv.FormatInt(int64(n), 10) }

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
