package sdk

import "strings"

// A Page is one capture of a tab, with its frames and shadow trees in place.
// It holds what is rendered: nothing under display:none or visibility:hidden,
// except the options of a select.
type Page struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Tab numbers the session's tabs, and Document its documents, from 1.
	Tab      int `json:"tab"`
	Document int `json:"document"`
	// Status is the document's HTTP status, or zero if it has none.
	Status int `json:"status,omitempty"`
	// Viewport is the part of the page that is on screen.
	Viewport Box `json:"viewport"`
	// Errors counts the tab's console errors and uncaught exceptions so far.
	Errors int `json:"errors,omitempty"`
	// Cut says why the capture stops short of the whole page, if it does.
	Cut string `json:"cut,omitempty"`
	// Partial reports that Nodes holds only the part that the role needs.
	Partial bool `json:"partial,omitempty"`
	// Frames holds the URL of each frame. The first is the page's own.
	Frames []string `json:"frames,omitempty"`
	// Nodes is the tree in document order, each node before its children. The
	// first is the root, with the role "document" and the title as its name.
	Nodes []Node `json:"nodes"`
}

// A Node is an element, or a run of text.
//
// A run has the role "text" and its text as its name, with white space
// collapsed as it is rendered; it keeps a space at either end where one parts it
// from an inline neighbour. Plain inline markup, such as <b> or <span>, is
// merged into the run. An element that is named by its content, as a link is,
// has that content as children too.
type Node struct {
	Ref Ref `json:"ref"`
	// Parent is an index into [Page.Nodes], or -1 for the root.
	Parent int `json:"parent"`
	// Role is the ARIA role, "generic" if there is none, "text", "label" or "iframe".
	Role string `json:"role"`
	// Name is the accessible name. A Clickable with none is named by its text.
	Name string `json:"name,omitempty"`
	// Value is a field's text, a slider's number or a select's chosen labels.
	Value  string `json:"value,omitempty"`
	Tag    string `json:"tag,omitempty"`
	States States `json:"states,omitempty"`
	// Attrs holds those of these that apply:
	//
	//	href           a link's absolute URL
	//	action method  where a form goes, and how ("get", "post", "dialog"), on
	//	               the form and on each node that Submits it
	//	for            the ref of a label's control
	//	level          a heading's
	//	marker         the number of an item in an ordered list
	//	colspan rowspan aria-rowcount aria-rowindex aria-colcount aria-colindex
	//	lang           the page's language, on the root
	//	cut            "true" where [Page.Cut] has left out some of the content
	//	id class name type placeholder title autocomplete target, on controls
	//	value          an option's, where it differs from its name
	//	icon           the class or file name of the picture in a control with no text
	//	scroll         how far a Scrollable has moved and can, in pixels: "120/800"
	Attrs []Attr `json:"attrs,omitempty"`
	// Box is in the page's coordinates. A run has that of its parent.
	Box Box `json:"box,omitzero"`
	// Frame is an index into [Page.Frames].
	Frame int `json:"frame,omitempty"`
}

// An Attr is one attribute of a node.
type Attr struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// A Box is a rectangle, in CSS pixels.
type Box struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
	W int32 `json:"w"`
	H int32 `json:"h"`
}

// Overlaps reports whether the boxes touch.
func (b Box) Overlaps(o Box) bool {
	return b.X <= o.X+o.W && o.X <= b.X+b.W && b.Y <= o.Y+o.H && o.Y <= b.Y+b.H
}

// Is reports whether the node has any of the states.
func (n *Node) Is(s States) bool { return n.States&s != 0 }

// Attr returns an attribute's value, or "" if the node has none.
func (n *Node) Attr(key string) string {
	for _, a := range n.Attrs {
		if a.Key == key {
			return a.Value
		}
	}
	return ""
}

// Label describes the node by role and name: `button "Sign up"`.
func (n *Node) Label() string {
	name := strings.TrimSpace(n.Name)
	if name == "" {
		return n.Role
	}
	return n.Role + " " + Quote(name)
}

// Index returns the position in Nodes of the node with the ref, or -1.
func (p *Page) Index(ref Ref) int {
	for i := range p.Nodes {
		if p.Nodes[i].Ref == ref {
			return i
		}
	}
	return -1
}

// End returns the index after the last descendant of node i.
func (p *Page) End(i int) int {
	end := i + 1
	for end < len(p.Nodes) && p.Nodes[end].Parent >= i {
		end++
	}
	return end
}

// Text returns what a person can read in node i and below, a line for each
// block. It leaves out what is Unseen and what is typed into fields.
func (p *Page) Text(i int) string { return p.text(i, "") }

// text is Text with a mark after what each node shows.
func (p *Page) text(i int, mark string) string {
	var b strings.Builder
	var blocks []int // the open nodes that are not Inline
	breakLine := false
	for j, end := i, p.End(i); j < end; j++ {
		n := &p.Nodes[j]
		for len(blocks) > 0 && blocks[len(blocks)-1] > n.Parent {
			blocks, breakLine = blocks[:len(blocks)-1], true
		}
		if !n.Is(Inline) && n.Role != "text" {
			blocks, breakLine = append(blocks, j), true
		}
		if n.Is(Editable) && j > i {
			j = p.End(j) - 1
			continue
		}
		if text := n.shown(); text != "" {
			if breakLine && b.Len() > 0 {
				b.WriteByte('\n')
			}
			b.WriteString(text)
			b.WriteString(mark)
			breakLine = false
		}
	}
	return strings.TrimSpace(b.String())
}

// shown returns the text that the node itself puts on screen.
func (n *Node) shown() string {
	switch {
	case n.Is(Unseen):
		return ""
	case n.Role == "text":
		return n.Name
	case n.Tag == "input" && n.Role == "button":
		return " " + n.Name + " "
	case n.Tag == "select":
		return " " + n.Value + " "
	}
	return ""
}
