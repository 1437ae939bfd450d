package dom

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/wasmharness/harness/internal/figures"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/sdk"
)

// The limits of a capture, the same as in the chromium backend.
const (
	maxNodes = 100_000
	maxDepth = 500
	maxText  = 4_000_000
)

var (
	// The children of leafTags are not what is shown.
	leafTags  = stringsx.Set("input textarea img iframe frame video audio progress meter embed option")
	mediaTags = stringsx.Set("video audio object embed")
)

// A walk goes over the rendered tree, and decides what becomes a node.
type walk struct {
	*Document
	ctx      context.Context
	nodes    []sdk.Node
	elements []*html.Node // of the nodes
	runs
	controls int
	cut      string
	// cutNodes lack some of their content.
	cutNodes map[int]bool
	windowed windowed
}

// A scope is an element on the way down, with what it hands on to its content.
type scope struct {
	*style
	el        *html.Node
	outer     *scope
	depth     int
	node      int // the index of the nearest ancestor that is a node
	states    sdk.States
	inControl bool
	counter   *int // the number of its latest list item
}

// Capture returns the document's nodes, laid out in a viewport of the given
// width, and why they stop short if they do.
func (d *Document) Capture(ctx context.Context, width int) (nodes []sdk.Node, cut string, err error) {
	w := &walk{Document: d, ctx: ctx, runs: runs{spaced: true}, cutNodes: map[int]bool{}}
	w.add(d.Root, sdk.Node{Parent: -1, Role: "document", Tag: "html", Name: d.Title()})
	if root := firstChild(d.Root, "html"); root != nil && d.style(root).rendered {
		if lang := Attr(root, "lang"); lang != "" {
			w.nodes[0].Attrs = []sdk.Attr{{Key: "lang", Value: stringsx.Head(lang, 35)}}
		}
		w.content(&scope{style: d.style(root), el: root})
	}
	w.endLine()
	if ctx.Err() != nil {
		return nil, "", context.Cause(ctx)
	}
	for i := range w.cutNodes {
		w.nodes[i].Attrs = append(w.nodes[i].Attrs, sdk.Attr{Key: "cut", Value: "true"})
	}
	if at := w.windowed; at.next > 0 {
		w.nodes[at.node].Attrs = append(w.nodes[at.node].Attrs, sdk.Attr{Key: "nextrow", Value: strconv.Itoa(at.next)})
	}
	figures.Spell(w.nodes)
	layOut(w.nodes, int32(width))
	return w.nodes, w.cut, nil
}

func (w *walk) add(el *html.Node, n sdk.Node) int {
	if n.Ref == 0 {
		n.Ref = w.ref(identity{node: el})
	}
	w.nodes, w.elements = append(w.nodes, n), append(w.elements, el)
	return len(w.nodes) - 1
}

func (w *walk) isFull() bool {
	switch {
	case len(w.nodes) >= maxNodes:
		w.cut = fmt.Sprintf("the page has more than %d nodes", maxNodes)
	case w.characters > maxText:
		w.cut = fmt.Sprintf("the page has more than %d characters", maxText)
	default:
		return w.ctx.Err() != nil
	}
	return true
}

func (w *walk) content(s *scope) {
	if s.depth > maxDepth {
		w.cut = cmp.Or(w.cut, fmt.Sprintf("elements are nested more than %d deep", maxDepth))
		w.cutNodes[s.node] = true
		return
	}
	for child := range s.el.ChildNodes() {
		switch {
		case w.isFull():
			w.cutNodes[s.node] = true
			return
		case child.Type == html.TextNode && !isFoldedAway(child):
			w.addText(child, s)
			if w.characters > maxText && w.isFull() {
				w.cutNodes[s.node] = true
			}
		case child.Type == html.ElementNode && !w.outsideWindow(child):
			w.element(child, s)
		}
	}
}

func (w *walk) element(el *html.Node, outer *scope) {
	s := &scope{style: w.style(el), el: el, outer: outer, depth: outer.depth + 1, node: outer.node, inControl: outer.inControl}
	if s.display == "none" {
		return
	}
	if el.Data == "br" {
		w.lineBreak()
		return
	}
	s.states = outer.states | stateIf(s.boxHidden, sdk.Unseen) | stateIf(Has(el, "inert"), sdk.Inert)
	control, role, states := cmp.Or(w.hiddenControl(el), el), "generic", sdk.States(0)
	if s.visible {
		role, states = w.role(control), statesByAttribute(el)
	}
	plain := role == "generic" && states == 0 && !w.forced[el] && !w.invitesClicks(s) &&
		!Has(el, "title", "aria-label", "aria-labelledby", "aria-live", "tabindex")
	if plain && (s.display == "inline" || s.display == "contents") && !mediaTags[el.Data] {
		if !leafTags[el.Data] {
			w.content(s)
		}
		return
	}

	i := w.open(s, role, states)
	if controlRoles[role] || el.Data == "input" && s.visible {
		w.nodes[i].States |= w.controlStates(control)
		s.inControl = !containerRoles[role]
	}
	if el == w.Window.Table {
		w.windowed = windowed{node: i, characters: w.characters}
	}
	controlsBefore := w.controls
	w.fill(s)
	if !s.visible {
		return
	}
	n := &w.nodes[i]
	if w.takesClicks(s, n, w.controls > controlsBefore) {
		n.States |= sdk.Interactive | sdk.Clickable
	}
	if n.Is(sdk.Interactive) {
		w.controls++
	}
	if !plain {
		w.describe(n, el, control)
	}
	if s.display == "list-item" && role == "listitem" && outer.el.Data == "ol" {
		n.Attrs = append(n.Attrs, sdk.Attr{Key: "marker", Value: outer.nextMarker(el)})
	}
}

func (w *walk) open(s *scope, role string, states sdk.States) int {
	inline := strings.HasPrefix(s.display, "inline") || s.display == "contents"
	if inline {
		w.endRun(false)
	} else {
		w.endLine()
	}
	all := states | s.states | stateIf(inline, sdk.Inline) | stateIf(s.el == w.Focused, sdk.Focused)
	s.node = w.add(s.el, sdk.Node{Parent: s.node, Role: role, Tag: s.el.Data, States: all})
	s.states |= states & sdk.Disabled
	return s.node
}

func (w *walk) fill(s *scope) {
	leaf := leafTags[s.el.Data]
	s.states |= stateIf(s.el.Data == "canvas", sdk.Unseen)
	switch {
	case s.el.Data == "select":
		w.options(s)
	case s.el.Data == "img":
		w.areas(s)
	case !leaf:
		w.content(s)
	}
	if s.display == "inline" {
		w.endRun(false)
	} else {
		w.endLine()
	}
	if w.nodes[s.node].Is(sdk.Inline) && (s.display != "inline" || leaf) {
		w.spaced = false
	}
}

func (w *walk) describe(n *sdk.Node, el, control *html.Node) {
	if n.Name = w.name(control, n.Role); n.Name == "" && n.Is(sdk.Clickable|sdk.Draggable) {
		n.Name = stringsx.Head(w.contentText(el, reading{named: el}), 200)
	}
	n.Value, n.Attrs = w.shownValue(control, n.Role), w.attributes(control, n)
	w.characters += len(n.Value)
}

func (s *scope) startsPointer() bool { return s.pointer && !s.outer.pointer }

func (w *walk) invitesClicks(s *scope) bool {
	return s.visible && !s.outer.inControl && (s.startsPointer() || Has(s.el, "onclick") || w.opts.Listens != nil && w.opts.Listens(s.el))
}

// takesClicks reports whether an element with no control's role acts as one.
func (w *walk) takesClicks(s *scope, n *sdk.Node, holdsControls bool) bool {
	if n.Is(sdk.Interactive) || n.Role == "iframe" || s.outer.inControl {
		return false
	}
	focusable := n.Role == "generic" && Attr(s.el, "tabindex") == "0"
	if !focusable && !w.invitesClicks(s) || w.Control(s.el) != nil {
		return false
	}
	// A listener around other controls, or around a whole page, only delegates.
	return s.startsPointer() || !holdsControls && len(w.nodes)-s.node < 16 && n.Tag != "body"
}

// hiddenControl returns the unrendered checkbox or the like that a label stands in for.
func (w *walk) hiddenControl(label *html.Node) *html.Node {
	if control := w.Control(label); control != nil && untypedInputs[InputType(control)] && !w.Shown(control) {
		return control
	}
	return nil
}

func (w *walk) options(s *scope) {
	chosen, parents := chosenOptions(s.el), map[*html.Node]int{s.el: s.node}
	for _, option := range OptionsOf(s.el) {
		if !s.visible || Has(option, "hidden") || w.isFull() {
			continue
		}
		group := Closest(option, func(el *html.Node) bool { return el == s.el || el.Data == "optgroup" })
		if _, known := parents[group]; !known {
			parents[group] = w.add(group, sdk.Node{Parent: s.node, Role: "group", Tag: "optgroup", Name: Attr(group, "label"), States: s.states})
		}
		// Nodes are in document order, so a group that another has interrupted takes no more.
		parent := parents[group]
		if last := len(w.nodes) - 1; parent != last && parent != w.nodes[last].Parent {
			parent = s.node
		}
		n := sdk.Node{Parent: parent, Role: "option", Tag: "option", Name: OptionLabel(option), States: s.states | sdk.Interactive}
		n.States |= stateIf(slices.Contains(chosen, option), sdk.Selected) | stateIf(isNativelyDisabled(option) || isNativelyDisabled(s.el), sdk.Disabled)
		if value := w.Value(option); value != n.Name && value != "" {
			n.Attrs = []sdk.Attr{{Key: "value", Value: value}}
		}
		w.characters += len(n.Name)
		w.add(option, n)
	}
}

// areas adds the links of an image's map.
func (w *walk) areas(s *scope) {
	name, mapped := strings.CutPrefix(Attr(s.el, "usemap"), "#")
	if !mapped || !s.visible {
		return
	}
	links := First(w.Root, func(el *html.Node) bool { return el.Data == "map" && Attr(el, "name") == name })
	if links == nil {
		return
	}
	for area := range Elements(links) {
		if area.Data == "area" && IsLink(area) && !w.isFull() && !slices.Contains(w.elements, area) { // images can share a map
			i := w.add(area, sdk.Node{Parent: s.node, Role: "link", Tag: "area", States: s.states | sdk.Interactive})
			w.describe(&w.nodes[i], area, area)
		}
	}
}

// The size of a row window, the same as in the chromium backend.
const (
	windowNodes = 20_000
	windowText  = 1_000_000
)

// A RowWindow is the rows of a table from a number on, up to a size.
type RowWindow struct {
	Table *html.Node
	From  int
}

// windowed is how far a walk has read the window's table.
type windowed struct {
	node, characters int // where the table began
	passed, next     int // rows
}

func isRow(el *html.Node) bool { return el.Data == "tr" || Attr(el, "role") == "row" }

// outsideWindow reports whether an element is a row that the window leaves out.
func (w *walk) outsideWindow(el *html.Node) bool {
	table, at := w.Window.Table, &w.windowed
	if table == nil || !isRow(el) || Closest(el.Parent, func(outer *html.Node) bool { return outer == table || isRow(outer) }) != table {
		return false
	}
	number := at.passed
	at.passed++
	if at.next == 0 && number > w.Window.From && (len(w.nodes)-at.node > windowNodes || w.characters-at.characters > windowText) {
		at.next = number
	}
	return number < w.Window.From || at.next > 0
}
