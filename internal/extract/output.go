package extract

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// An Output is a file of rows, as JSON if its name ends in .json and else as
// CSV. It gathers every table that it is given, as from the pages of a listing.
type Output struct {
	// Path is empty if the rows are only gathered.
	Path string
	// Marks has an empty cell written as missing.
	Marks bool
	// Rows holds those so far.
	Rows Table
}

// Add adds a table's rows, matching its columns by name, and writes the whole
// file anew. It returns how many rows that has.
func (o *Output) Add(t Table) (total int, err error) {
	all := Table{slices.Clone(o.Rows.Columns), slices.Clip(o.Rows.Rows)}
	places := make([]int, len(t.Columns))
	for i, name := range t.Columns {
		if places[i] = slices.Index(all.Columns, name); places[i] < 0 {
			places[i], all.Columns = len(all.Columns), append(all.Columns, name)
		}
	}
	for _, row := range t.Rows {
		placed := make([]string, len(all.Columns))
		for i, cell := range row {
			placed[places[i]] = cell
		}
		all.Rows = append(all.Rows, placed)
	}
	encode := all.csv
	if strings.EqualFold(filepath.Ext(o.Path), ".json") {
		encode = all.json
	}
	if o.Path != "" {
		if err := WriteFile(o.Path, encode(o.Marks), 0o644); err != nil {
			return 0, err
		}
	}
	o.Rows = all
	return len(all.Rows), nil
}

func (t Table) csv(marks bool) []byte {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	for _, row := range slices.Concat([][]string{t.Columns}, t.Rows) {
		cells := make([]string, len(t.Columns))
		for i, cell := range row {
			cells[i] = Inert(cell)
		}
		for i := range cells {
			if marks && cells[i] == "" {
				cells[i] = missing
			}
		}
		if len(cells) == 1 && cells[0] == "" {
			w.Flush()
			out.WriteString("\"\"\n") // readers skip an empty line
			continue
		}
		_ = w.Write(cells) // a buffer takes everything
	}
	w.Flush()
	return out.Bytes()
}

var (
	// formula also matches after a semicolon or a tab, where some spreadsheets part cells.
	formula  = regexp.MustCompile(`(^|[;\t\r\n])([\s\pZ"]*[=+\-@＝＋－＠])`)
	negative = regexp.MustCompile(`^-\d[\d.,]*%?$`)
)

// Inert keeps a spreadsheet from running a cell as a formula.
func Inert(cell string) string {
	if negative.MatchString(cell) {
		return cell
	}
	return formula.ReplaceAllString(cell, "$1'$2")
}

// json returns a list of objects, with their keys in the order of the columns.
func (t Table) json(marks bool) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	text := func(before, s string) {
		out.WriteString(before)
		_ = enc.Encode(s)
		out.Truncate(out.Len() - 1)
	}
	out.WriteString("[")
	for i, row := range t.Rows {
		if i > 0 {
			out.WriteString(",")
		}
		separator := "\n  {"
		for j, name := range t.Columns {
			text(separator, name)
			if separator = ", "; j < len(row) && row[j] != "" {
				text(": ", row[j])
			} else if marks {
				out.WriteString(": null")
			} else {
				text(": ", "")
			}
		}
		out.WriteString("}")
	}
	out.WriteString("\n]\n")
	return out.Bytes()
}

// WriteFile replaces a file at one stroke, making its folder if need be.
func WriteFile(path string, data []byte, mode os.FileMode) error {
	return Stream(path, mode, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// Stream is like [WriteFile], for what is too large to hold.
func Stream(path string, mode os.FileMode, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	part, err := os.CreateTemp(filepath.Dir(path), ".part-*")
	if err != nil {
		return err
	}
	defer os.Remove(part.Name())
	out := bufio.NewWriter(part)
	if err = errors.Join(write(out), out.Flush(), part.Chmod(mode), part.Close()); err != nil {
		return err
	}
	return os.Rename(part.Name(), path)
}
