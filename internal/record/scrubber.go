package record

import (
	"html"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// A Scrubber replaces secrets with {{secret:NAME}} as a record does, for text
// that goes elsewhere. The zero value replaces nothing.
type Scrubber struct{ replacer }

// Add adds a secret.
func (s *Scrubber) Add(name, secret string) { s.Replace(secret, "{{secret:"+name+"}}") }

// Replace adds any text, with what to put in its place. Pages and URLs often
// change the case of what they echo, and some take it for HTML.
func (s *Scrubber) Replace(text, with string) {
	for _, form := range []string{text, strings.ToLower(text), strings.ToUpper(text), html.UnescapeString(text)} {
		s.add(form, with)
	}
}

// Text returns the text without the secrets.
func (s *Scrubber) Text(text string) string { return s.replace(text) }

// Page scrubs a page in place, and returns the indexes of the nodes that had a
// secret, with 0 for the page's URLs and title. It leaves the old Attrs as they are.
func (s *Scrubber) Page(p *sdk.Page) []int {
	changed := append(s.inPage(p), s.acrossNodes(p)...)
	slices.Sort(changed)
	return slices.Compact(changed)
}

// ownAttrs hold keywords and numbers: type="password" stays, whatever the password.
var ownAttrs = set("type method autocomplete for level colspan rowspan scroll")

func (r *replacer) inPage(p *sdk.Page) (changed []int) {
	replace := func(i int, s *string) {
		was := *s
		if *s = r.replace(was); *s != was {
			changed = append(changed, i)
		}
	}
	replace(0, &p.URL)
	replace(0, &p.Title)
	p.Frames = slices.Clone(p.Frames)
	for i := range p.Frames {
		replace(0, &p.Frames[i])
	}
	for i := range p.Nodes {
		n := &p.Nodes[i]
		replace(i, &n.Name)
		replace(i, &n.Value)
		n.Attrs = slices.Clone(n.Attrs)
		for j := range n.Attrs {
			if !ownAttrs[n.Attrs[j].Key] {
				replace(i, &n.Attrs[j].Value)
			}
		}
	}
	return slices.Compact(changed)
}
