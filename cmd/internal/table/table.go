// Package table writes rows whose columns are not all known beforehand, such as those that plugins report.
package table

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/internal/stringsx"
)

// A Row is cells in order.
type Row []cell

type cell struct {
	column string
	value  any
}

// Add appends cells, given as columns and values by turns. A nil pointer is an empty cell.
func (r *Row) Add(cells ...any) {
	for pair := range slices.Chunk(cells, 2) {
		*r = append(*r, cell{fmt.Sprint(pair[0]), pair[1]})
	}
}

// Sorted returns a cell for each key, in their order.
func Sorted[V any](values map[string]V) (row Row) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		row.Add(key, values[key])
	}
	return row
}

// MarshalJSON writes an object, with its keys in the row's order.
func (r Row) MarshalJSON() ([]byte, error) {
	var fields []string
	for _, c := range r {
		field, err := json.Marshal(map[string]any{c.column: c.value})
		if err != nil {
			return nil, err
		}
		fields = append(fields, string(field[1:len(field)-1]))
	}
	return []byte("{" + strings.Join(fields, ",") + "}"), nil
}

// WriteCSV goes through the rows twice, since the header has the columns of them all. Those of first are always there.
func WriteCSV(out io.Writer, first Row, rows iter.Seq2[Row, error]) error {
	var header []string
	places := map[string]int{}
	note := func(row Row) {
		for _, c := range row {
			if _, known := places[c.column]; !known {
				places[c.column], header = len(header), append(header, extract.Inert(c.column))
			}
		}
	}
	note(first)
	for row, err := range rows {
		if err != nil {
			return err
		}
		note(row)
	}
	w := csv.NewWriter(out)
	_ = w.Write(header) // Error reports any failure below
	for row, err := range rows {
		if err != nil {
			return err
		}
		line := make([]string, len(header))
		for _, c := range row {
			line[places[c.column]] = text(c.value)
		}
		_ = w.Write(line)
	}
	w.Flush()
	return w.Error()
}

// maxCell is within the 32,767 characters that a spreadsheet's cell holds.
const maxCell = 30_000

func text(value any) string {
	if v := reflect.ValueOf(value); value == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return ""
	} else if v.Kind() == reflect.Pointer {
		value = v.Elem().Interface()
	}
	switch v := value.(type) {
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case []string:
		value = strings.Join(v, ",")
	}
	return extract.Inert(stringsx.Shorten(fmt.Sprint(value), maxCell))
}
