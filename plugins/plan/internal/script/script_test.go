package script

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// outline writes steps in a short form that shows every field that is set.
func outline(steps []Step) string {
	var lines []string
	for _, s := range steps {
		line := string(s.Verb)
		add := func(set bool, format string, args ...any) {
			if set {
				line += " " + fmt.Sprintf(format, args...)
			}
		}
		add(s.Arg != "", "%s", s.Arg)
		add(s.Number != 0, "#%d", s.Number)
		add(s.Text != "", "<%s>", s.Text)
		for _, t := range []*Target{s.Target, s.To} {
			if t != nil {
				add(true, "[%s]", t.Phrase)
			}
		}
		add(s.Claim.Negated, "not")
		if c := s.Claim.Condition; c != nil {
			add(true, "%s %s", c.Type, c.Text+c.URL)
		}
		add(s.Claim.Property != "", "%s", s.Claim.Property)
		add(s.Claim.Value != "", "%s", s.Claim.Value)
		add(s.Optional, "?")
		lines = append(lines, line)
	}
	return strings.Join(lines, " | ")
}

func TestParse(t *testing.T) {
	for goal, want := range map[string]string{
		`Type "Ida" into Guest name, select "Terrace" in Room; tick Quiet corner and then click Hold a table.`: "fill <Ida> [Guest name] | select Terrace [Room] | check [Quiet corner] | click [Hold a table]",

		`search the web for "a, b" and open the 2nd result and find "x" on the page`:          "web_search a, b | open_result #2 | find_on_page x",
		`search this site for tea, open result three, open /result`:                           "search_site tea | open_result #3 | navigate /result",
		`scan the products and read the cart and check security`:                              "scan_shop | cart_summary | check_security",
		`compare Red pot and Blue pot, compare "A and B" with C, compare "A" and "B" and "C"`: "compare_products Red pot|Blue pot | compare_products A and B|C | compare_products A|B|C",
		`read Cart, read the cart total, check Security, click Review and compare plans`:      "read [Cart] | read [the cart total] | check [Security] | click [Review and compare plans]",
		`extract the table from all pages, extract the Prices table from the first 3 pages`:   "scrape | scrape #3 [Prices table]",
		`scrape 2 pages, scrape the books with the columns "a, b" from this page`:             "scrape #2 | scrape a, b #1",
		`run the second snippet, run "1 + 1", run the example under Usage`:                    "run_snippet #2 | run_snippet 1 + 1 | run_snippet [Usage]",

		"1. Go back\r\n2) reload the page\r\n\r\n- go forward.\r\n":  "back | reload | forward",
		`open https://a.test/x,y;z?q=1,2, then visit /b.`:            "navigate https://a.test/x,y;z?q=1,2 | navigate /b",
		`type "a, then b; c" into Note and press Enter. Read Total.`: "fill <a, then b; c> [Note] | press Enter | read [Total]",
		`enter ‘Ida’s’ in “Owner, legal”,click Ida's page`:           "fill <Ida’s> [Owner, legal] | click [Ida's page]",
		`type "say \"hi\"" into A, type "C:\tmp\" into "B"`:          `fill <say "hi"> [A] | fill <C:\tmp\> [B]`,
		`type 1,000 into Sum, type sign in now into Note`:            "fill <1,000> [Sum] | fill <sign in now> [Note]",
		`fill in Pay with card with "4", clear Name, type "x"`:       "fill <4> [Pay with card] | fill [Name] | fill <x>",
		`type "Ber" into City key by key`:                            "type <Ber> [City]",
		`click Terms and conditions, click '90s hits`:                "click [Terms and conditions] | click ['90s hits]",
		`double click on Row, click Accept if shown`:                 "double-click [Row] | click [Accept] ?",
		`press ctrl + A in Name, hit the down arrow key, press esc`:  "press Control+a [Name] | press ArrowDown | press Escape",
		`press the Delete button, press Delete`:                      "click [the Delete button] | press Delete",
		`scroll down, scroll to the top, scroll down to Top offers`:  "scroll down | scroll top | scroll [Top offers]",
		`scroll to the bottom of Terms, scroll Terms up`:             "scroll bottom [Terms] | scroll up [Terms]",
		`drag Road to Rome onto Done`:                                "drag [Road to Rome] [Done]",
		`read the page title, read URL, read "Title"`:                "read title | read url | read [Title]",

		`expect "A", expect no "B", wait for "C" to disappear`:        "expect text_contains A | expect text_absent B | wait for text_absent C",
		`check that the page does not contain "A"`:                    "expect text_absent A",
		`expect url contains /done, expect the title to contain "A"`:  "expect url_contains /done | expect title_contains A",
		`expect the URL not to contain "login"`:                       "expect not url_contains login",
		`expect "Milk" is not checked, expect Pay to be disabled`:     "expect [Milk] not checked | expect [Pay] not enabled",
		`expect Name to have value "Ida", expect Name is not "Bo"`:    "expect [Name] valued Ida | expect [Name] not valued Bo",
		`expect Name to be "Ida", expect Name not to be "Bo"`:         "expect [Name] valued Ida | expect [Name] not valued Bo",
		`expect no Save button, wait until the dialog is not visible`: "expect [Save button] not shown | wait for [the dialog] not shown",
	} {
		steps, err := Parse(goal)
		if diff := cmp.Diff(want, outline(steps)); diff != "" || err != nil {
			t.Errorf("Parse(%q): %v\n%s", goal, err, diff)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for goal, want := range map[string]string{
		" , ":                               "no steps",
		"Find the cheapest flight to Rome":  "step 1: it does not begin with a known verb",
		"Book a table for two":              "step 1",
		"Open the pod bay doors":            `step 1: "open" needs a URL`,
		"Select the cheapest flight":        "needs an option and a list",
		"Check whether it rains":            `use "expect"`,
		"go back to the shop":               "takes nothing",
		"click A, click":                    `step 2: "click" needs a target`,
		`click A then type "hunter2 into B`: "step 2: a quote is never closed",
		`tpye "hunter2" into B`:             "step 1",
		`fill B with a, hunter2`:            "step 2",
		`type hunter2`:                      "needs text and a field",
		`press Hyper+x`:                     "needs a key",
		`expect ""`:                         "needs something to look for",
		`click ""`:                          "cannot be read",
		`reload if shown`:                   "needs a step with a target",
	} {
		_, err := Parse(goal)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Parse(%q) = %v, want an error with %q and no typed text", goal, err, want)
		}
	}
}

// The manual's examples are its steps blocks and the code in its tables.
func TestManualExamplesParse(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/steps.md")
	if err != nil {
		t.Fatal(err)
	}
	var examples []string
	for _, block := range strings.Split(string(manual), "```steps")[1:] {
		example, _, _ := strings.Cut(block, "```")
		examples = append(examples, example)
	}
	for line := range strings.Lines(string(manual)) {
		for i, part := range strings.Split(line, "`") {
			if i%2 == 1 && strings.HasPrefix(line, "|") {
				examples = append(examples, part)
			}
		}
	}
	if len(examples) < 50 {
		t.Fatalf("found only %d examples", len(examples))
	}
	for _, example := range examples {
		if _, err := Parse(example); err != nil {
			t.Errorf("%s: %v", example, err)
		}
	}
}

func TestQuotedTextSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Filter(func(s string) bool { return !strings.ContainsAny(s, `"\`) }).Draw(t, "text")
		steps, err := Parse(`type "` + text + `" into Note, click Save`)
		if err != nil || len(steps) != 2 || steps[0].Text != text {
			t.Fatalf("got %s, %v", outline(steps), err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(`1. type 'a' into the 2nd field near "b" if shown; expect url is not x, scroll X to the top. press Ctrl++`)
	f.Fuzz(func(t *testing.T, goal string) {
		if steps, err := Parse(goal); (err == nil) == (len(steps) == 0) {
			t.Errorf("got %d steps and the error %v", len(steps), err)
		}
	})
}

func TestTextToTypeIsNoDescription(t *testing.T) {
	for goal, readable := range map[string]bool{
		"type the total into Sum": false, "fill Name with your name": false, `type "the total" into Sum`: true, "type Theo into Name": true,
	} {
		if _, err := Parse(goal); (err == nil) != readable {
			t.Errorf("%s: got %v", goal, err)
		}
	}
}
