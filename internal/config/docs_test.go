package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func manual(t *testing.T) string {
	var text string
	for _, page := range []string{"configuration", "studies"} {
		data, err := os.ReadFile("../../docs/" + page + ".md")
		if err != nil {
			t.Fatal(err)
		}
		text += lineEnd.ReplaceAllString(string(data), "\n")
	}
	return text
}

func TestManualExamplesLoad(t *testing.T) {
	text := manual(t)
	more, _ := filepath.Glob("../../examples/plugins/*/README.md")
	for _, file := range append(more, "../../docs/research.md", "../../docs/webarena.md") {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		text += lineEnd.ReplaceAllString(string(data), "\n")
	}
	examples := regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(text, -1)
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	for _, example := range examples {
		mustResolve(t, example[1])
	}
}

func TestManualListsEveryKey(t *testing.T) {
	var keys, documented []string
	for _, p := range schema(nil, reflect.TypeFor[Config]()) {
		// These have the keys of another table.
		repeats := p[0] == "models" || p[0] == "arms" && len(p) > 3 || len(p) > 3 && p[0] == "tasks" && p[2] == "approve"
		if len(p) > 1 && !repeats {
			keys = append(keys, p.String())
		}
	}
	for section := range strings.SplitSeq(manual(t), "\n## `") {
		header, body, _ := strings.Cut(section, "`")
		_, rows, _ := strings.Cut(body, "| key | default | meaning |\n")
		rows, _, _ = strings.Cut(rows, "\n\n")
		for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)`").FindAllStringSubmatch(rows, -1) {
			documented = append(documented, row[1]+" in "+header)
		}
	}
	slices.Sort(keys)
	slices.Sort(documented)
	if diff := cmp.Diff(keys, documented); diff != "" {
		t.Errorf("(-code +manual)\n%s", diff)
	}
}
