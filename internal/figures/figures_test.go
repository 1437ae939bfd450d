package figures

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wasmharness/harness/sdk"
)

var styled = regexp.MustCompile(`\{([rlsxa]+):([^}]*)\}`)

// spelled takes a text in which {r:2} is raised, and so on, and in which a bar parts nodes.
func spelled(text string) string {
	nodes := []sdk.Node{{Parent: -1, Role: "document"}}
	for name := range strings.SplitSeq(text, "|") {
		nodes = append(nodes, sdk.Node{Role: "text", States: sdk.Inline, Name: styled.ReplaceAllStringFunc(name, func(part string) string {
			m, style := styled.FindStringSubmatch(part), Style(0)
			for _, letter := range m[1] {
				style |= map[rune]Style{'r': Raised, 'l': Lowered, 's': Small, 'x': Struck, 'a': Linked}[letter]
			}
			return Mark(m[2], style)
		})})
	}
	Spell(nodes)
	return (&sdk.Page{Nodes: nodes}).Text(0)
}

func TestFiguresDoNotFuse(t *testing.T) {
	for text, want := range map[string]string{
		"$19{r:99}": "$19.99", "$19|{s:99}": "$19.99", "$19 {r:99}": "$19.99", "{r:$}19{r:99}": "$19.99", "1.299{r:00} €": "1.299,00 €",
		"19{r:,99 €}": "19,99 €", "45€{r:90}": "45€90", "$19.{r:99}": "$19.99", "-$5{r:25}": "-$5.25",
		"1,200{r:3}": "1,200³", "1,200{r:12}": "1,200¹²", "$19.99{r:12}": "$19.99¹²", "$19|{ra:12}": "$19¹²", "in 2020.{r:4} So": "in 2020.⁴ So",
		"10{r:-3}": "10⁻³", "10{r:−}{r:3}": "10⁻³", "{r:1}200": "¹200", "2{r:n+1}": "2^(n+1)", "1,200{r:a}": "1,200^a", "101{l:2}": "101₂",
		"{x:12}9": "~~12~~ 9", "{x:$900}|$500": "~~$900~~ $500", "9{x:12}": "9 ~~12~~", "{x:$}{x:19}{rx:99}$15": "~~$19.99~~ $15",
		"{x:$25}{s:19}": "~~$25~~ 19", "{x:-5}-3": "~~-5~~ -3",

		"1{r:st} May": "1st May", "H{l:2}O": "H2O", "5{r:[3]}": "5[3]", "5{r:*}": "5*", "5 {s:12}": "5 12", "{x:Task 1}": "Task 1",
	} {
		if got := spelled(text); got != want {
			t.Errorf("%s reads %q, want %q", text, got, want)
		}
	}
}

func TestNoMarkIsLeft(t *testing.T) {
	parts := append(strings.Fields("1 99 $ . a | {r:1} {r:99} {l:2} {s:50} {x:$} {x:12} {rx:99} {r:b} {x:.}"), " ")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "parts"), "")
		if got := spelled(text); strings.Contains(got, markPrefix) || strings.Count(got, StruckMark)%2 != 0 {
			t.Fatalf("%s reads %q", text, got)
		}
	})
}
