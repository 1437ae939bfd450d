package distill

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	v "github.com/wasmharness/harness/plugins/internal/view/viewtest"
	"github.com/wasmharness/harness/sdk"
)

func request(p *sdk.Page, budget int) *sdk.DistillRequest {
	return &sdk.DistillRequest{Request: sdk.Request{Page: p}, Budget: budget}
}

func TestLines(t *testing.T) {
	tests := []struct {
		name string
		page *sdk.Page
		want string
	}{
		{"repeats and wrappers are dropped",
			v.Page(v.El("generic", "", v.Named("heading", "Book").Attr("level", "2"), v.Named("button", "Go").Is(sdk.Disabled), v.P("Hello"))),
			`@e2 heading "Book" level=2|@e4 button "Go" disabled|@e6 text "Hello"`},
		{"a label gives way to its field",
			v.Page(v.El("form", "", v.El("label", "", v.Text("Name ")), v.El("textbox", "Name").Value("Ida"), v.El("label", "", v.Text("Optional")))),
			`@e1 form| @e4 textbox "Name" value="Ida"| @e5 text "Optional"`},
		{"a part of a region's name is no repeat",
			v.Page(v.El("region", "Total 12", v.P("1"))), `@e1 region "Total 12"| @e2 text "1"`},
		{"numbered items", v.Page(v.El("list", "",
			v.El("listitem", "", v.P("Boil")).Attr("marker", "1."), v.El("listitem", "", v.Named("link", "Serve")).Attr("marker", "2."))),
			`@e3 text "1. Boil"|@e5 listitem "2."| @e6 link "Serve"`},
		{"spans keep cells in their columns", v.Page(v.El("table", "",
			v.El("row", "", v.Named("cell", "A").Attr("rowspan", "2"), v.Named("cell", "B"), v.Named("cell", "C")),
			v.El("row", "", v.Named("cell", "D"), v.Named("cell", "E")),
			v.El("row", "", v.Named("cell", "F").Attr("colspan", "2"), v.Named("cell", "G")))),
			`@e1 table| @e2 row "A | B | C"| @e9 row " | D | E"| @e14 row "F |  | G"`},
		{"a part of a word is no repeat", v.Page(v.El("button", "Step 13", v.Text("3"))), `@e1 button "Step 13"| @e2 text "3"`},
		{"an image that names its link", v.Page(v.El("link", "Home", v.El("image", "Home"))), `@e1 link "Home"`},
		{"a select", v.Page(v.Select("Room", "Bar", "Bar", "Terrace")), `@e1 combobox "Room" value="Bar" options=["Bar", "Terrace"]`},
		{"rows", v.Page(v.El("table", "",
			v.El("row", "Ida 2", v.Named("cell", "Ida"), v.El("cell", ""), v.Named("cell", "2")),
			v.El("row", "Bo", v.Named("cell", "Bo"), v.El("cell", "", v.El("button", "").Attr("icon", "trash"))))),
			`@e1 table| @e2 row "Ida |  | 2"| @e8 row|  @e9 text "Bo"|  @e12 button icon="trash" near="Bo"`},
		{"an item nests only if it holds several lines",
			v.Page(v.El("list", "", v.El("listitem", "", v.Named("link", "Home")),
				v.El("listitem", "", v.El("checkbox", "").Is(sdk.Checked|sdk.Unseen).Attr("class", "toggle"), v.P("Milk")))),
			`@e3 link "Home"|@e5 listitem| @e6 checkbox checked unseen class="toggle" near="Milk"| @e7 text "Milk"`},
		{"handles and alerts take their text",
			v.Page(v.El("generic", "", v.Text("Card")).Is(sdk.Draggable), v.El("alert", "", v.Text("Saved")), v.El("status", ""),
				v.El("generic", "").Is(sdk.Scrollable).Attr("scroll", "0/800")),
			`@e1 generic "Card" draggable|@e3 alert "Saved"|@e6 generic scrollable scroll=0/800`},
		{"an editor's text is its value",
			v.Page(v.El("textbox", "Note", v.P("Hi")).Value("Hi")), `@e1 textbox "Note" value="Hi"`},
		{"page text cannot pose as a line",
			v.Page(v.El("heading", "a\"\n@e9 button").Attr("level", "1\n@e8 link")), `@e1 heading "a\"\n@e9 button"`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			for _, distill := range []func(*sdk.DistillRequest) sdk.View{compact, full} {
				got := strings.ReplaceAll(distill(request(tt.page, 4000)).Text, "\n", "|")
				if diff := cmp.Diff(tt.want, got); diff != "" {
					t.Error(diff)
				}
			}
		})
	}
}

func TestProse(t *testing.T) {
	tests := []struct {
		name          string
		page          *sdk.Page
		compact, full string
	}{
		{"a sentence with a link", v.Page(v.El("paragraph", "", v.Text("See "), v.Named("link", "this"), v.Text(" now"))),
			`@e1 text "See this now"; @e3 link "this"`, `@e2 text "See";@e3 link "this";@e5 text "now"`},
		{"a menu", v.Page(v.El("listitem", "", v.Named("link", "Home"), v.Text(" »")), v.P("»")),
			`@e2 link "Home";@e5 text "»"`, `@e1 listitem; @e2 link "Home"; @e4 text "»";@e5 text "»"`},
		{"a wrapper", v.Page(v.El("generic", "Copy", v.El("button", "Copy"))), `@e2 button "Copy"`, `@e1 generic "Copy"; @e2 button "Copy"`},
		{"unseen text stays out of a sentence", v.Page(v.El("paragraph", "", v.Text("See "), v.Named("link", "this"), v.Text(" now").Is(sdk.Unseen))),
			`@e2 text "See this"; @e3 link "this";[Left out: texts that are not visible (1). Use snapshot with full=true]`,
			`@e2 text "See";@e3 link "this";@e5 text "now" unseen`},
	}
	for _, tt := range tests {
		got := []string{compact(request(tt.page, 0)).Text, full(request(tt.page, 0)).Text}
		if diff := cmp.Diff(tt.compact+"\n"+tt.full, strings.ReplaceAll(got[0], "\n", ";")+"\n"+strings.ReplaceAll(got[1], "\n", ";")); diff != "" {
			t.Errorf("%s: %s", tt.name, diff)
		}
	}
}

func TestRelevantWithNoGoalIsCompact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		req := request(drawPage(t), rapid.IntRange(1, 1500).Draw(t, "budget"))
		if diff := cmp.Diff(compact(req), relevant(req)); diff != "" {
			t.Fatal(diff)
		}
	})
}

// article makes a page of about 10 nodes a section, with more trees at its end.
func article(sections int, more ...v.Tree) *sdk.Page {
	var trees []v.Tree
	for i := range sections {
		n := strconv.Itoa(i)
		trees = append(trees, v.El("generic", "", v.Named("heading", "Section "+n).Attr("level", "2"),
			v.El("paragraph", "", v.Text("Opening "+n+" of a paragraph that runs on for a while, "), v.Named("link", "link "+n), v.Text(" and ends.")),
			v.P("Closing "+n+".")))
	}
	return v.Page(append(trees, more...)...)
}

func TestWhatIsShown(t *testing.T) {
	scrolled, linked, cut := article(300), article(300), article(1)
	scrolled.Viewport.Y = 150 * 200
	linked.URL += "#section-250"
	cut.Cut = "more than 50000 nodes"
	modal := article(300, v.El("dialog", "Sure?", v.Named("button", "Yes")).Is(sdk.Modal))
	for i := 1; i <= 3000; i++ {
		modal.Nodes[i].States |= sdk.Inert
	}
	var entries []v.Tree
	for i := range 200 {
		entries = append(entries, v.Named("link", "Entry "+strconv.Itoa(i)))
	}
	menu := article(300, v.El("navigation", "", entries...))
	for i := 3001; i < len(menu.Nodes); i++ {
		menu.Nodes[i].Box.Y -= 3001 * 20 // beside the text
	}
	far := article(300, v.Named("term", "Moorings"), v.El("definition", "", v.P("Where boats are tied")),
		v.P(strings.Repeat("filler ", 2000)+"the lighthouse is red"), v.P("渡轮每小时出发"), v.Named("link", "More").Attr("href", "https://example.com/refunds"),
		v.El("table", "", v.El("row", "", v.Named("columnheader", "Guest"), v.Named("columnheader", "Action")),
			v.El("row", "", v.Named("cell", "Bo")), v.El("row", "", v.Named("cell", "Cy")), v.El("row", "", v.Named("cell", "Ida"), v.El("cell", "", v.Named("button", "Drop")))))
	hidden := v.Page(v.P("Plain"), v.P("Secret").Is(sdk.Unseen), v.Named("button", "Go"))
	countries := v.Page(v.Select("Country", "", strings.Split("A B C D E F G H I J K L M Norway", " ")...))
	var rows []v.Tree
	for i := range 400 {
		rows = append(rows, v.El("row", "", v.Named("cell", "Order "+strconv.Itoa(i))))
	}
	orders := v.Page(v.El("table", "", rows...), v.P("1-400 of 1,250"), v.Named("link", "Next"), v.P("Imprint"))
	plan := strings.Repeat("Yearly plan, with all that the others have, ", 3)
	shapes := v.Page(v.El("generic", "", v.P("Pump"), v.El("button", ""), v.P("Valve")))
	shapes.Nodes[4].Box = shapes.Nodes[6].Box

	distillers := map[string]func(*sdk.DistillRequest) sdk.View{"salient": salient, "relevant": relevant, "compact": compact, "full": full, "interactive": interactive}
	ranking, matching, whole, controls := []string{"salient", "relevant", "compact"}, []string{"salient", "relevant"}, []string{"full"}, []string{"interactive"}
	tests := []struct {
		name       string
		distillers []string
		page       *sdk.Page
		ask        sdk.DistillRequest
		has, lacks []string
	}{
		{"the viewport", ranking, scrolled, sdk.DistillRequest{}, []string{"...\n", "Opening 150 ", "Section 155", "search="}, []string{"Opening 0 ", "Opening 299 "}},
		{"the fragment", ranking, linked, sdk.DistillRequest{}, []string{"Opening 0 ", "Opening 250 "}, []string{"Opening 240 "}},
		{"far focus, alerts and fields", ranking,
			article(300, v.Named("link", "Here").Is(sdk.Focused), v.El("alert", "", v.P("Failed")), v.El("textbox", "Email"), v.P("Footer")),
			sdk.DistillRequest{}, []string{"Here", "Failed", "Email"}, []string{"Footer"}},
		{"a long menu", ranking, menu, sdk.DistillRequest{}, []string{"Entry 5", "Opening 5 "}, []string{"Entry 25"}},
		{"a goal's rare word", matching, article(300), sdk.DistillRequest{Goal: "What is the opening of section 217?"}, []string{"Section 217", "Opening 217 ", "Closing 217."}, nil},
		{"a term's definition", matching, far, sdk.DistillRequest{Goal: "define mooring"}, []string{"Moorings", "Where boats are tied"}, []string{"Bo"}},
		{"a hit's row, and the headers", matching, far, sdk.DistillRequest{Goal: "cancel for Ida"}, []string{"Guest | Action", "Ida", `button "Drop"`}, nil},
		{"a control that the goal names, after much prose with its words", matching, article(300, v.Named("link", "Opening")), sdk.DistillRequest{Goal: "click Opening"}, []string{`link "Opening"`}, nil},
		{"the screen, beside a goal that matches all", matching, scrolled, sdk.DistillRequest{Goal: "closing"}, []string{"Opening 150 "}, nil},
		{"a link's address", matching, far, sdk.DistillRequest{Goal: "get a refund"}, []string{`link "More"`}, nil},
		{"a hit deep in a long text", matching, far, sdk.DistillRequest{Goal: "find the lighthouse"}, []string{"lighthouse is red"}, nil},
		{"a goal without spaces", matching, far, sdk.DistillRequest{Goal: "渡轮几点出发"}, []string{"每小时"}, nil},
		{"a far button that sends a form, which the goal does not name", []string{"salient"},
			article(300, v.El("form", "", v.Named("button", "Keep").Is(sdk.Submits))), sdk.DistillRequest{Goal: "change the opening"}, []string{`button "Keep"`}, nil},
		{"a goal behind a modal", matching, modal, sdk.DistillRequest{Goal: "section 217"}, []string{"Yes"}, []string{"Section"}},
		{"a modal", ranking, modal, sdk.DistillRequest{}, []string{`dialog "Sure?" modal`, "Yes", "behind a dialog (1200)"}, []string{"Section"}},
		{"long text", ranking, v.Page(v.P(strings.Repeat("word ", 5000)), v.Named("button", "Go")), sdk.DistillRequest{}, []string{strings.Repeat("word ", 350), `word"…`, "Go", "ends of texts"}, nil},
		{"a cut capture", ranking, cut, sdk.DistillRequest{}, []string{"more than 50000 nodes"}, nil},
		{"unseen text in compact", ranking, hidden, sdk.DistillRequest{}, []string{"Plain", "not visible (1)"}, []string{"Secret"}},
		{"unseen text in full", whole, hidden, sdk.DistillRequest{}, []string{`"Secret" unseen`}, []string{"Left out"}},
		{"controls only", controls, hidden, sdk.DistillRequest{}, []string{"Go"}, []string{"Plain", "Secret"}},
		{"too many controls", controls, article(300), sdk.DistillRequest{}, []string{`"link 0"`, "part=2"}, []string{"link 299"}},
		{"options in brief", ranking, countries, sdk.DistillRequest{}, []string{`"L", 2 more]`}, []string{"Norway"}},
		{"options that begin alike", ranking, v.Page(v.Select("Plan", "", plan+"for one", plan+"for two")), sdk.DistillRequest{}, []string{"for one", "for two"}, nil},
		{"a cut table's pager", ranking, orders, sdk.DistillRequest{}, []string{"of 1,250", `link "Next"`}, []string{"Order 399", "Imprint"}},
		{"the label on a shape", ranking, shapes, sdk.DistillRequest{}, []string{`button near="Valve"`}, nil},
		{"a search for a number", ranking, v.Page(v.El("button", "Go").Ref(77)), sdk.DistillRequest{Search: "77"}, []string{"nothing matches"}, nil},
		{"options in scope", ranking, countries, sdk.DistillRequest{Scope: 1}, []string{`option "Norway"`}, nil},
		{"a scope", ranking, article(300), sdk.DistillRequest{Scope: 21}, []string{"Section 2", "Closing 2."}, []string{"Section 1", "Section 3"}},
		{"a scope that is gone", whole, article(1), sdk.DistillRequest{Scope: 99}, []string{"@e99 is not on the page"}, []string{"Section"}},
		{"a search", ranking, article(300), sdk.DistillRequest{Search: "CLOSING 217"}, []string{"Section 217", "Closing 217."}, []string{"Closing 216"}},
		{"a search over lines", whole, article(300), sdk.DistillRequest{Search: "while, link 217"}, []string{"Opening 217", "link 217"}, []string{"link 100"}},
		{"a search in vain", controls, article(3), sdk.DistillRequest{Search: "zebra"}, []string{"nothing matches"}, []string{"@e"}},
		{"a part too far", ranking, article(1), sdk.DistillRequest{Part: 7}, []string{"no part 7"}, []string{"@e"}},
	}
	for _, tt := range tests {
		for _, name := range tt.distillers {
			t.Run(tt.name+"/"+name, func(t *testing.T) {
				tt.ask.Page, tt.ask.Budget = tt.page, 1000
				text := distillers[name](&tt.ask).Text
				for _, want := range tt.has {
					if !strings.Contains(text, want) {
						t.Errorf("no %q in\n%s", want, text)
					}
				}
				for _, unwanted := range tt.lacks {
					if strings.Contains(text, unwanted) {
						t.Errorf("%q in\n%s", unwanted, text)
					}
				}
			})
		}
	}
}

func drawPage(t *rapid.T) *sdk.Page {
	roles := rapid.SampledFrom(strings.Fields("generic text text text link button textbox heading row cell listitem dialog alert label image"))
	words := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.StringN(0, 12, -1).Draw(t, "word"), rapid.SampledFrom([]int{0, 1, 1, 1, 60}).Draw(t, "times"))
	})
	states := rapid.SampledFrom([]sdk.States{0, 0, 0, sdk.Inert, sdk.Unseen, sdk.Modal, sdk.Focused, sdk.Scrollable, sdk.Interactive | sdk.Clickable})
	var trees func(depth int) []v.Tree
	trees = func(depth int) (out []v.Tree) {
		for range rapid.IntRange(0, 2*depth).Draw(t, "children") {
			if role := roles.Draw(t, "role"); role == "text" {
				out = append(out, v.Text(words.Draw(t, "text")))
			} else {
				out = append(out, v.El(role, words.Draw(t, "name"), trees(depth-1)...).Value(words.Draw(t, "value")).Is(states.Draw(t, "states")))
			}
		}
		return out
	}
	p := v.Page(trees(3)...)
	p.Cut = words.Draw(t, "cut")
	return p
}

func TestNoViewExceedsItsBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		req := request(drawPage(t), rapid.IntRange(1, 1500).Draw(t, "budget"))
		req.Part = rapid.SampledFrom([]int{0, 0, 0, 1, 2}).Draw(t, "part")
		req.Search = rapid.SampledFrom([]string{"", "", "", "a"}).Draw(t, "search")
		req.Scope = rapid.SampledFrom([]sdk.Ref{0, 0, 0, 1, 5}).Draw(t, "scope")
		req.Goal = rapid.StringN(0, 12, -1).Draw(t, "goal") + " " + req.Page.Nodes[len(req.Page.Nodes)-1].Name
		for _, distill := range []func(*sdk.DistillRequest) sdk.View{compact, relevant, salient, interactive, full} {
			if text := distill(req).Text; sdk.Tokens(text) > req.Budget {
				t.Fatalf("%d tokens:\n%s", sdk.Tokens(text), text)
			}
		}
	})
}

var quoted = regexp.MustCompile(`(?m)^ *@e\d+ \w+(?: ("(?:[^"\\]|\\.)*"))?[a-z ]*?(?: value=("(?:[^"\\]|\\.)*")|$| \w+=)`)

// said joins the texts and values of a view's lines.
func said(view string) string {
	var all strings.Builder
	for _, match := range quoted.FindAllStringSubmatch(view, -1) {
		for _, s := range match[1:] {
			s, _ = strconv.Unquote(s)
			all.WriteString(s)
		}
	}
	return all.String()
}

func TestPartsLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		page, budget := drawPage(t), rapid.IntRange(400, 1500).Draw(t, "budget")
		for _, distill := range []func(*sdk.DistillRequest) sdk.View{compact, interactive, full} {
			var parts string
			for req := request(page, budget); ; {
				req.Part++
				part := distill(req)
				if strings.Contains(fmt.Sprint(part.Omissions), "there is no part") {
					break
				}
				parts += part.Text + "\n"
			}
			if diff := cmp.Diff(said(distill(request(page, 0)).Text), said(parts)); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

func TestThePrefilterLosesNoTerm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringOf(rapid.RuneFrom([]rune("bBcs7éÉ茶 \u00ad")))
		terms, text := termsOf(words.Draw(t, "goal")), words.Draw(t, "text")
		found := newPrefilter(terms).termsIn(text)
		for bit, term := range terms {
			if got, want := found>>bit&1 == 1, indexTerm(sdk.Fold(text), term) >= 0; got != want {
				t.Errorf("%q in %q: got %v, want %v", term, text, got, want)
			}
		}
	})
}

func BenchmarkSalient(b *testing.B) {
	for _, nodes := range []int{200, 5000, 50000} {
		req := request(article(nodes/10), 4000)
		req.Goal = `click link 7 in "Section 7", type "lamp" into Search, press Enter`
		b.Run(strconv.Itoa(nodes), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				salient(req)
			}
		})
	}
}
