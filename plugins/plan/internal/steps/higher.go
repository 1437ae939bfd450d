package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/plugins/plan/internal/locate"
	"github.com/wasmharness/harness/plugins/plan/internal/script"
	"github.com/wasmharness/harness/sdk"
)

// higher calls the higher tool that a step is named after.
func (r *run) higher(s *script.Step) *sdk.PlanReply {
	var args arguments
	switch s.Verb {
	case script.WebSearch, script.SearchSite:
		args.Query = s.Arg
	case script.OpenResult:
		args.Number = s.Number
	case script.FindOnPage:
		args.Text = &s.Arg
	case script.FindAnswer, script.Research:
		args.Question = s.Arg
	case script.OpenProduct:
		args.Name = s.Arg
	case script.Compare:
		args.Names = s.Arg
	case script.HandOff:
		args.Reason = s.Arg
	case script.Scrape:
		return r.scrape(s)
	case script.RunSnippet:
		return r.runSnippet(s)
	}
	return r.call(string(s.Verb), args)
}

// answers reports whether what the current step's tool returned belongs in the answer.
func (r *run) answers() bool {
	switch r.steps[r.Step].Verb {
	case script.WebSearch, script.SearchSite, script.OpenResult, script.OpenProduct:
		return r.Step == len(r.steps)-1 // or else it only leads to the next
	case script.Extract, script.Scrape, script.FindOnPage, script.FindAnswer, script.Research, script.ScanShop,
		script.Compare, script.CartSummary, script.RunSnippet, script.CheckSecurity, script.DetectBlockers:
		return true
	}
	return false
}

// needsPage reports whether a step makes no sense on a blank page.
func needsPage(s *script.Step) bool {
	return !slices.Contains([]script.Verb{script.Navigate, script.WebSearch, script.Research, script.FindAnswer, script.HandOff}, s.Verb) &&
		(s.Verb != script.RunSnippet || s.Arg == "")
}

func (r *run) scrape(s *script.Step) *sdk.PlanReply {
	args := arguments{Columns: s.Arg, Pages: s.Number}
	if s.Target != nil {
		m := r.page().Table(s.Target)
		if len(m.Nodes) != 1 {
			return r.unresolved(s.Target, locate.ToRead, m)
		}
		args.Ref = r.node(m).Ref
	}
	return r.call(string(script.Scrape), args)
}

// isListing reports whether a target is a word for what a page repeats, on a page with no table to hold that.
func (r *run) isListing(t *script.Target) bool {
	return slices.Contains([]string{"products", "items", "cards", "listing", "listings", "results"}, strings.ToLower(t.Phrase)) &&
		!slices.ContainsFunc(r.req.Page.Nodes, func(n sdk.Node) bool { return n.Role == "table" || n.Role == "grid" })
}

func (r *run) runSnippet(s *script.Step) *sdk.PlanReply {
	if s.Arg != "" {
		return r.call(string(s.Verb), arguments{Code: s.Arg})
	}
	nodes, number := r.req.Page.Nodes, s.Number
	if s.Target != nil {
		m := r.page().Find(s.Target, locate.ToRead)
		if len(m.Nodes) != 1 {
			return r.unresolved(s.Target, locate.ToRead, m)
		}
		nodes, number = nodes[m.Nodes[0]:], max(number, 1)
	}
	var blocks []sdk.Ref
	for i := range nodes {
		if nodes[i].Tag == "pre" {
			blocks = append(blocks, nodes[i].Ref)
		}
	}
	if len(blocks) < max(number, 1) || number == 0 && len(blocks) > 1 {
		return r.giveUp(fmt.Sprintf("there are %d code blocks; say which, as in: run the second snippet, or run the snippet under Usage", len(blocks)))
	}
	return r.call(string(s.Verb), arguments{Ref: blocks[max(number, 1)-1]})
}
