package extract

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestCellsStayTextInASpreadsheet(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+49 30": "'+49 30", "-2+3": "'-2+3", "@sum": "'@sum", " =x": "' =x", "＝x": "'＝x",
		"a;=x": "a;'=x", "\t=x": "'\t=x", "-5": "-5", "-1,234.5%": "-1,234.5%", "a-b = c": "a-b = c", "": "",
	} {
		if got := Inert(cell); got != want {
			t.Errorf("Inert(%q) = %q, want %q", cell, got, want)
		}
	}
}

func TestTablesAreGatheredByColumnName(t *testing.T) {
	for name, want := range map[string]string{
		"rows.csv":      "b,a,c\n1,'=<2>,\n,3,4\n",
		"new/rows.JSON": "[\n  {\"b\": \"1\", \"a\": \"=<2>\", \"c\": \"\"},\n  {\"b\": \"\", \"a\": \"3\", \"c\": \"4\"}\n]\n",
	} {
		out := Output{Path: filepath.Join(t.TempDir(), name)}
		for i, table := range []Table{{Columns: []string{"b", "a"}, Rows: [][]string{{"1", "=<2>"}}}, {Columns: []string{"a", "c"}, Rows: [][]string{{"3", "4"}}}} {
			if err := errors.Join(out.Add(table), out.Save()); out.Count != i+1 || err != nil {
				t.Fatalf("Add = %d, %v", out.Count, err)
			}
		}
		if got, _ := os.ReadFile(out.Path); string(got) != want {
			t.Errorf("%s holds\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestManyRowsAreNotHeldInMemory(t *testing.T) {
	const count = 30_000
	out := Output{Path: filepath.Join(t.TempDir(), "rows.csv")}
	defer out.Reset()
	want := []string{"id,name"}
	for i := range count {
		row := []string{strconv.Itoa(i), "Item " + strconv.Itoa(i)}
		want = append(want, strings.Join(row, ","))
		if err := out.Add(Table{Columns: []string{"id", "name"}, Rows: [][]string{row}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := out.Save(); err != nil || out.spool.held.Len() > maxHeld {
		t.Fatalf("%v, with %d bytes in memory", err, out.spool.held.Len())
	}
	if got, _ := os.ReadFile(out.Path); string(got) != strings.Join(want, "\n")+"\n" {
		t.Errorf("the file has %d lines, or other ones", strings.Count(string(got), "\n"))
	}
}
