package host

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/sdk"
)

// This file carries over a pause what a person has done in the browser.

// noteHandBack tells the trail what became of the page while a person had it.
func (s *Session) noteHandBack(before *sight) {
	t, now := s.trail, s.sight.page
	if t == nil {
		return
	}
	was := cmp.Or(before, &sight{page: &sdk.Page{}}).page
	if anew := t.reach(now, s.footprint()); !anew && was.URL != now.URL {
		t.URL, t.Steps = now.URL, nil // as a single-page application leaves its sign-in
	}
	known := contract.Index(was)
	for i := range now.Nodes {
		n := &now.Nodes[i]
		at, existed := known[n.Ref]
		// A field that is new may have come filled in. The focus suggests that it did not.
		if existed && setting(&was.Nodes[at]) != setting(n) || !existed && n.Is(sdk.Focused) && n.Is(sdk.Editable) && n.Value != "" {
			t.byHand = append(t.byHand, n.Ref)
		}
	}
}

// shownOfPerson returns what a person has typed that the site now shows or
// stores, such as the name that they signed in with. Masked, it would break
// their cookies, and the page would never be as it was reviewed. Whoever has
// the pause's cookies can read it from the site.
func (s *Session) shownOfPerson(p *pause) []string {
	texts := []string{p.Trail.URL}
	for _, c := range p.Storage.Cookies {
		texts = append(texts, c.Name, c.Value, c.Domain, c.Path)
	}
	for _, o := range slices.Concat(p.Storage.Origins, []browser.Origin{p.SessionStorage}) {
		texts = append(texts, o.Origin)
		for _, item := range o.LocalStorage {
			texts = append(texts, item.Name, item.Value)
		}
		for _, database := range o.IndexedDB {
			texts = append(texts, string(database))
		}
	}
	if s.sight != nil {
		page := s.sight.safe
		texts = append(texts, page.URL, page.Title, page.Text(0))
		for _, n := range page.Nodes {
			texts = append(texts, n.Name, n.Attr("href"), n.Attr("action"))
			if !n.Is(sdk.Sensitive) && !slices.Contains(s.trail.byHand, n.Ref) {
				texts = append(texts, n.Value)
			}
		}
	}
	if len(s.trail.byHand) == 0 { // or they would hold what has only been typed
		texts = append(texts, p.requestTexts()...)
	}
	return s.record.SecretsIn(personsText, strings.Join(texts, "\n"))
}

// requestTexts returns what the action would send, which may be nowhere on the page but in a hidden field.
func (p *pause) requestTexts() (texts []string) {
	var requests []*guard.Request
	if p.Review != nil {
		requests = append(requests, p.Review.Form)
	}
	if p.Write != nil {
		requests = append(requests, p.Write.Request)
	}
	for _, r := range requests {
		if r == nil {
			continue
		}
		texts = append(texts, r.URL)
		for _, f := range r.Fields {
			texts = append(texts, f.Value)
		}
	}
	return texts
}

// concealPerson keeps texts that a person has typed out of the record.
func (s *Session) concealPerson(texts ...string) {
	for _, text := range texts {
		s.record.Secret(personsText, text)
		s.record.Typed(text) // which keeps it out of the memory too
	}
}
