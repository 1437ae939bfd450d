package author

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/wasmharness/harness/cmd/internal/recorded"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/tools/catalog"
	"github.com/wasmharness/harness/sdk"
)

// A testCase is one case of the suite. It builds a new request each time, since a call changes its request.
type testCase struct {
	name    string
	problem func() recorded.Problem
}

const goal = "click Prices"

var offered, _ = catalog.Offer{}.Tools()

func casesFor(role sdk.Role) (cases []testCase) {
	if role == sdk.Settle {
		return settleCases()
	}
	for _, s := range samples {
		cases = append(cases, testCase{s.name, func() recorded.Problem { return problemOn(role, s.page()) }})
	}
	vary := func(name string, page func() *sdk.Page, change func(contract.Request)) {
		cases = append(cases, testCase{name, func() recorded.Problem {
			problem := problemOn(role, page())
			change(problem.Request)
			return problem
		}})
	}
	switch role {
	case sdk.Distill:
		for _, budget := range []int{50, 300, 0} {
			vary(fmt.Sprint("budget: ", budget), func() *sdk.Page { return tablePage(2000) }, func(r contract.Request) { r.(*sdk.DistillRequest).Budget = budget })
		}
		vary("budget: 50, on odd text", oddTextPage, func(r contract.Request) { r.(*sdk.DistillRequest).Budget = 50 })
		vary("odd: a scope and a search", formPage, func(r contract.Request) {
			req := r.(*sdk.DistillRequest)
			req.Scope, req.Search = req.Page.Nodes[1].Ref, "menu"
		})
		vary("odd: a part past the end", formPage, func(r contract.Request) { r.(*sdk.DistillRequest).Part = 99 })
	case sdk.Plan:
		vary("odd: goal", formPage, func(r contract.Request) { r.(*sdk.PlanRequest).Goal = oddTexts[4] + oddTexts[11] })
		vary("after a failure", formPage, func(r contract.Request) { r.(*sdk.PlanRequest).History = history(sdk.Covered) })
		vary("after a rejection", formPage, func(r contract.Request) {
			req := r.(*sdk.PlanRequest)
			req.History, req.Rejection = history(""), "judged incomplete: the page has not changed"
		})
	case sdk.Verify:
		vary("no change", formPage, func(r contract.Request) {
			r.Envelope().Page, r.Envelope().Before = partOf(formPage()), partOf(formPage())
		})
		vary("a new document", formPage, func(r contract.Request) {
			r.Envelope().Page, r.Envelope().Before = partOf(deepPage()), partOf(formPage())
			r.Envelope().Page.Document++
		})
	case sdk.Judge:
		vary("no steps", formPage, func(r contract.Request) { r.(*sdk.JudgeRequest).History = nil })
		vary("odd: answer", formPage, func(r contract.Request) { r.(*sdk.JudgeRequest).Done.Answer = `[{"a":` + oddTexts[6] })
		vary("after a failure", formPage, func(r contract.Request) { r.(*sdk.JudgeRequest).History = history(sdk.Covered) })
	}
	return cases
}

func problemOn(role sdk.Role, page *sdk.Page) recorded.Problem {
	problem := recorded.Problem{Page: page, History: history("")}
	problem.Observations = []sdk.Observation{{Step: 1, URL: page.URL, Title: page.Title, View: viewOf(page), Screenshot: "screenshots/seen.jpg"}}
	switch role {
	case sdk.Inject:
		problem.Request = &sdk.InjectRequest{Request: sdk.Request{Page: page}}
	case sdk.Distill:
		problem.Request = &sdk.DistillRequest{Request: sdk.Request{Page: page}, Goal: goal, Budget: 4000}
	case sdk.Plan:
		problem.Request = &sdk.PlanRequest{Goal: goal, Tools: offered.Definitions(), URL: page.URL, Title: page.Title, View: viewOf(page)}
	case sdk.Verify:
		// The action has added the second half of the page.
		before := *page
		before.Nodes = slices.Clone(page.Nodes[:(len(page.Nodes)+1)/2])
		problem.Before = &before
		problem.Request = &sdk.VerifyRequest{Request: sdk.Request{Page: page, Before: &before}, Action: sdk.Action{Kind: sdk.Press, Key: "Enter"}}
	case sdk.Judge:
		problem.Request = &sdk.JudgeRequest{Goal: goal, Done: sdk.Done{Answer: page.Title}, History: history(""), URL: page.URL, Title: page.Title, View: viewOf(page)}
	}
	return problem
}

// partOf returns the partial page that verify gets when no node has changed.
func partOf(page *sdk.Page) *sdk.Page {
	page.Nodes, page.Partial = []sdk.Node{}, true
	return page
}

func viewOf(page *sdk.Page) (view string) {
	for _, n := range page.Nodes {
		if n.Is(sdk.Interactive) && len(view) < 4000 {
			view += n.Ref.String() + " " + n.Label() + "\n"
		}
	}
	return view
}

// history is one click, which failed if there is a code.
func history(code sdk.FailureCode) []sdk.Step {
	step := sdk.Step{Call: sdk.ToolCall{Name: "click", Arguments: json.RawMessage(`{"ref":"@e119"}`)}, Kind: sdk.Click, Target: `link "Prices"`, Effect: sdk.Changed}
	if code != "" {
		step.Effect, step.Failure = "", &sdk.Failure{Code: code, Message: "a banner is in the way"}
	}
	return []sdk.Step{step}
}

// The signals of a settle case never change, but for the time.
func settleCases() (cases []testCase) {
	add := func(name string, signals sdk.Signals) {
		cases = append(cases, testCase{name, func() recorded.Problem {
			signals := signals
			signals.Work = slices.Clone(signals.Work)
			return recorded.Problem{Request: &sdk.SettleRequest{After: sdk.Click, Signals: signals}, Page: formPage()}
		}})
	}
	add("empty: a still page", sdk.Signals{Load: "complete"})
	add("a request with no answer", sdk.Signals{Load: "complete", Work: []sdk.Work{{Kind: sdk.RequestWork}}})
	add("a clock", sdk.Signals{Load: "complete", Mutations: 1, Work: []sdk.Work{{Kind: sdk.IntervalWork, DurationMS: 100, Repeats: 3}}})
	add("a spinner", sdk.Signals{Load: "complete", Busy: true})
	add("a page that never loads", sdk.Signals{Load: "navigating"})
	add("huge: 1,000 timers", sdk.Signals{Load: "complete", Work: slices.Repeat([]sdk.Work{{Kind: sdk.TimerWork, DurationMS: 500}}, 1000)})
	add("odd: later kinds", sdk.Signals{Load: "later", Work: []sdk.Work{{Kind: "later", DurationMS: 1<<31 - 1}}})
	return cases
}
