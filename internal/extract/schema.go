package extract

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/wasmharness/harness/sdk"
)

// missing is what a CSV file under a schema has where the page had nothing. JSON has null.
const missing = "N/A"

// A SchemaError is a table that has none of the schema's columns.
type SchemaError struct{ Want, Have []string }

func (e *SchemaError) Error() string {
	return fmt.Sprintf("the rows have none of the columns %q; theirs are %q", e.Want, e.Have)
}

// Fit is like [Output.Add], under one schema: the columns so far, or else the
// given ones, or else the table's. It returns the table's columns that have no place there.
func (o *Output) Fit(t Table, columns []string) (dropped []string, err error) {
	fitted := Table{Columns: o.Columns}
	for _, schema := range [][]string{columns, t.Columns} {
		if len(fitted.Columns) == 0 {
			fitted.Columns = schema
		}
	}
	places := placesOf(fitted.Columns, t.Columns)
	if len(places) == 0 || slices.Max(places) < 0 {
		return nil, &SchemaError{fitted.Columns, t.Columns}
	}
	for _, row := range t.Rows {
		cells := make([]string, len(places))
		for i, at := range places {
			if at >= 0 {
				cells[i] = row[at]
			}
		}
		fitted.Rows = append(fitted.Rows, cells)
	}
	for i, name := range t.Columns {
		if !slices.Contains(places, i) {
			dropped = append(dropped, name)
		}
	}
	o.Marks = true
	return dropped, o.Add(fitted)
}

// placesOf returns where each wanted column is, or -1. No column is used twice.
func placesOf(want, have []string) []int {
	places, free := make([]int, len(want)), slices.Clone(have)
	if len(want) == len(have) && len(have) > 0 && have[0] == "column 1" { // a table with no header goes by position
		for i := range places {
			places[i] = i
		}
		return places
	}
	for i, name := range want {
		if places[i] = slices.IndexFunc(free, func(other string) bool { return other != "" && columnKey(other) == columnKey(name) }); places[i] >= 0 {
			free[places[i]] = ""
		}
	}
	for i, name := range want {
		if places[i] < 0 {
			if places[i] = place(name, free); places[i] >= 0 {
				free[places[i]] = ""
			}
		}
	}
	return places
}

var synonyms = [][]string{{"name", "title", "product", "item"}, {"url", "link", "href"}, {"price", "cost"}}

// place returns the column that has the name or a synonym, or -1. A unit in brackets does not count.
func place(name string, columns []string) int {
	names := []string{columnKey(name)}
	for _, set := range synonyms {
		if slices.Contains(set, names[0]) {
			names = append(names, set...)
		}
	}
	for _, name := range names {
		if i := slices.IndexFunc(columns, func(column string) bool {
			column, _, _ = strings.Cut(column, " (")
			return column != "" && columnKey(column) == name
		}); i >= 0 {
			return i
		}
	}
	return -1
}

func columnKey(name string) string {
	return strings.Join(strings.FieldsFunc(sdk.Fold(name), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("_-:", r) }), " ")
}

// Missing counts the empty cells of a column.
func (o *Output) Missing(column int) int { return o.Count - o.filled[column] }

// JSON returns the rows so far, as a .json file would have them.
func (o *Output) JSON() (string, error) {
	var text strings.Builder
	err := o.writeJSON(&text)
	return strings.TrimSpace(text.String()), err
}
