package wasm

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wasmharness/harness/internal/scaffold"
	"github.com/wasmharness/harness/internal/testkit"
	"github.com/wasmharness/harness/sdk"
)

var interpreted = []string{"python", "javascript"}

func buildScript(t testing.TB, lang string) *Module {
	t.Helper()
	file := filepath.Join(t.TempDir(), "plugin.wasm")
	if err := scaffold.Build(t.Context(), filepath.Join("testdata", lang), file, io.Discard); err != nil {
		t.Fatal(err)
	}
	code, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return load(t, code, keptCache())
}

func probe(t *testing.T, p *Plugin, goal, argument string) (string, error) {
	var reply sdk.JudgeReply
	_, err := p.Call(t.Context(), &sdk.JudgeRequest{Goal: goal, Title: argument}, &reply)
	return reply.Reason, err
}

func TestAnInterpreterIsInTheSameSandbox(t *testing.T) {
	t.Setenv("A_KEY", "a secret")
	site := testkit.Serve(t, nil)
	outside, _ := filepath.Abs("scripts_test.go")
	for _, lang := range interpreted {
		t.Run(lang, func(t *testing.T) {
			m := buildScript(t, lang)
			first, beside := pick(t, m, Limits{}), pick(t, m, Limits{})
			random, _ := probe(t, beside, "random", "")
			_, _ = probe(t, beside, "keep", "another run's page")
			for _, c := range [][3]string{
				{"random", "", random}, {"clock", "", "2022-01-01"}, {"environment", "", ""}, {"recall", "", ""},
				{"write", "data/weights.txt", "refused"}, {"write", "new.txt", "refused"}, {"read", "data/weights.txt", "0.25"},
				{"read", outside, "refused"}, {"read", "../scripts_test.go", "refused"}, {"read", "data/../../scripts_test.go", "refused"},
				{"connect", strings.TrimPrefix(site.URL, "http://"), "refused"},
			} {
				if got, err := probe(t, first, c[0], c[1]); got != c[2] || err != nil {
					t.Errorf("%s %s got %q, %v; want %q", c[0], c[1], got, err, c[2])
				}
			}
			if got, _ := probe(t, beside, "recall", ""); got != "another run's page" {
				t.Errorf("a sandbox forgets between calls: %q", got)
			}

			for goal, c := range map[string]struct {
				limits Limits
				want   string
			}{
				"loop":    {Limits{Timeout: time.Second}, "time limit of 1s"},
				"hog":     {Limits{MemoryMB: 48}, "memory limit of 48 MB"},
				"recurse": {Limits{}, "descend"},
			} {
				p := pick(t, m, c.limits)
				_, err := probe(t, p, goal, "")
				wantError(t, err, c.want)
				if got, err := probe(t, p, "read", "data/weights.txt"); got != "0.25" {
					t.Errorf("after %s it got %q, %v", goal, got, err)
				}
			}
		})
	}
}

func TestWhatPythonCanImport(t *testing.T) {
	p := pick(t, buildScript(t, "python"), Limits{})
	const useful = "base64 bisect collections csv dataclasses decimal difflib enum fractions functools hashlib heapq html.parser itertools json " +
		"math pickle random re statistics string struct textwrap tomllib typing unicodedata urllib.parse xml.etree.ElementTree pure"
	if got, err := probe(t, p, "import", useful); got != "pure" {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := probe(t, p, "import", "fast")
	wantError(t, err, "fast.core", "native extension", "plugin.py:")
}

// BenchmarkAScriptDistills measures one that lists the controls of a page of 5,000 nodes, a fifth of which are links.
func BenchmarkAScriptDistills(b *testing.B) {
	page := &sdk.Page{Nodes: []sdk.Node{{Ref: 1, Parent: -1, Role: "document"}}}
	for i := 1; i < 5000; i++ {
		n := sdk.Node{Ref: sdk.Ref(i + 1), Role: "text", Name: fmt.Sprint("The words of item ", i), Box: sdk.Box{Y: 20 * int32(i), W: 300, H: 20}}
		if i%5 == 0 {
			n.Role, n.Tag, n.States, n.Attrs = "link", "a", sdk.Interactive, []sdk.Attr{{Key: "href", Value: fmt.Sprint("https://example.com/", i)}}
		}
		page.Nodes = append(page.Nodes, n)
	}
	for _, lang := range interpreted {
		b.Run(lang, func(b *testing.B) {
			p, err := buildScript(b, lang).Plugin(sdk.Distill, "", nil, Limits{})
			if err != nil {
				b.Fatal(err)
			}
			defer p.Close()
			for b.Loop() {
				var reply sdk.DistillReply
				if _, err := p.Call(b.Context(), &sdk.DistillRequest{Request: sdk.Request{Page: page}}, &reply); err != nil || len(reply.Text) < 20_000 {
					b.Fatal(err, reply.Text)
				}
			}
		})
	}
}
