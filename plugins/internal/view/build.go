package view

import (
	"strings"

	"github.com/wasmharness/harness/sdk"
)

const (
	longestRow     = 600 // bytes of text in a row that is written as one line
	longestWrapper = 80  // bytes in the name of a clickable box that has controls inside
	labelReach     = 12  // nodes between a label's text and its field
)

// New outlines a page, in time that is linear in its size.
func New(p *sdk.Page, opts Options) *Outline {
	o := &Outline{Page: p, subtrees: measure(p.Nodes)}
	if len(p.Nodes) == 0 {
		return o
	}
	b := builder{Outline: o, opts: opts, nodes: p.Nodes}
	end := o.End(opts.Root)
	o.Lines = make([]Line, 0, (end-opts.Root)*2/3+1)
	b.open = append(make([]scope, 0, 32), scope{end: end, line: -1})
	for i := max(opts.Root, 1); i < end; {
		for b.open[len(b.open)-1].end <= i {
			b.open = b.open[:len(b.open)-1]
		}
		if b.nodes[i].Role == "text" {
			b.text(i)
			i++
		} else {
			i = b.element(i)
		}
	}
	o.prune()
	return o
}

type builder struct {
	*Outline
	opts     Options
	nodes    []sdk.Node
	open     []scope         // the elements with a line that enclose the current node
	labelEnd int             // where the enclosing label ends
	rows     strings.Builder // the text of all joined rows, to allocate seldom
}

type scope struct {
	end, line int
	// said is what the line says of the text inside it, and has yet to come by.
	said string
	// exact is set if said is a title, of which a part is no repeat.
	exact bool
	// muted is set if the line's value is all of the text inside it.
	muted bool
}

func (b *builder) text(i int) {
	n, in := &b.nodes[i], &b.open[len(b.open)-1]
	text := trim(n.Name)
	if text == "" || in.muted || in.said != "" && in.repeats(text) || i < b.labelEnd && b.namesField(i, text) {
		return
	}
	if n.States&sdk.Unseen != 0 && !b.opts.Unseen {
		b.Unseen++
		return
	}
	ref := n.Ref
	if up := n.Parent; up > 0 && up == i-1 && b.End(up) == i+1 && (in.line < 0 || b.Lines[in.line].Node != up) {
		ref = b.nodes[up].Ref
	}
	b.Lines = append(b.Lines, Line{Node: i, Parent: in.line, Ref: ref, Text: text})
}

func (s *scope) repeats(text string) bool {
	if s.exact || len(text) == len(s.said) {
		return text == s.said
	}
	at := strings.Index(s.said, text)
	if at >= 0 {
		s.said = s.said[at+len(text):]
	}
	return at >= 0
}

// namesField reports whether a label's text is in the name of a field close by.
func (b *builder) namesField(i int, text string) bool {
	for j := max(i-labelReach, b.opts.Root); j < min(i+labelReach, b.open[0].end); j++ {
		if n := &b.nodes[j]; IsField(n) && strings.Contains(n.Name, text) {
			return true
		}
	}
	return false
}

// element gives node i a line if it deserves one, and returns the next node to visit.
func (b *builder) element(i int) (next int) {
	n, sub, in := &b.nodes[i], b.subtrees[i], &b.open[len(b.open)-1]
	end, handle := int(sub.end), n.States&handled != 0
	line := Line{Node: i, Parent: in.line, Ref: n.Ref, Text: trim(n.Name), Value: n.Value}
	inside := scope{end: end, line: len(b.Lines), exact: n.States&sdk.Interactive == 0 && n.Role != "heading"}
	next = i + 1

	switch {
	case n.Role == "label":
		b.labelEnd = max(b.labelEnd, end)
		if !handle && sub.text > 0 || line.Text != "" && b.namesField(i, line.Text) {
			return next
		}
	case n.Tag == "select":
		if !b.opts.AllOptions && i != b.opts.Root || b.briefIsWhole(i) {
			next = end
		}
	case n.Role == "row" && b.joinable(i):
		line.Text, next = b.joinCells(i), end
	case n.Role == "row" && sub.text > 0, !handle && isCell(n.Role) && end > i+1:
		line.Text = "" // named by its content, which speaks for itself
	}

	switch {
	case n.States&sdk.Unseen != 0 && n.States&sdk.Interactive == 0 && !b.opts.Unseen && n.Tag != "option":
		if line.Text != "" && sub.text == 0 {
			b.Unseen++
		}
		return i + 1
	case handle || line.Value != "" || n.States&(sdk.Modal|sdk.Selected|sdk.Busy|sdk.Focused) != 0:
	case line.Text != "":
		if n.Role == "img" && in.said != "" && in.repeats(line.Text) {
			return next
		}
	case n.Tag == "canvas" || n.Tag == "video" || n.Role == "progressbar":
	default:
		if line.needs = needs(n.Role); line.needs == 0 {
			return next
		}
	}

	switch {
	case n.States&sdk.Editable != 0:
		inside.muted = line.Value != ""
	case line.Text == "" && end == i+2 && absorbs(n, &b.nodes[i+1]):
		line.Text, line.needs, next = trim(b.nodes[i+1].Name), 0, end
	case n.States&sdk.Clickable != 0 && sub.rich && len(line.Text) > longestWrapper && int(sub.text) > longestWrapper:
		line.Text = Shorten(line.Text, longestWrapper/2) + "…"
	case line.Text == "" && line.needs > 0:
		inside.said, inside.exact, inside.muted = in.said, in.exact, in.muted
	default:
		inside.said = line.Text
	}
	b.Lines = append(b.Lines, line)
	if next < end {
		b.open = append(b.open, inside)
	}
	return next
}

// absorbs reports whether a nameless element reads best with its only child as its name.
func absorbs(n, child *sdk.Node) bool {
	return child.Role == "text" && !child.Is(sdk.Unseen) && trim(child.Name) != "" && (n.Is(handled) || IsAlert(n))
}

// needs returns how many lines a nameless element must hold to get one itself, or 0 for never.
func needs(role string) uint8 {
	switch role {
	case "dialog", "alertdialog", "alert", "status", "log", "tooltip", "form", "search", "iframe",
		"banner", "navigation", "main", "complementary", "contentinfo",
		"table", "grid", "treegrid", "menu", "menubar", "tablist", "tabpanel", "tree", "radiogroup":
		return 1
	case "listitem", "row", "article":
		return 2
	}
	return 0
}

func (b *builder) joinable(row int) bool {
	sub := b.subtrees[row]
	return !sub.rich && sub.text > 0 && sub.text <= longestRow && row != b.opts.Root &&
		(b.opts.Incomplete == nil || !b.opts.Incomplete(row))
}

// joinCells returns a row's text as "Ida | 2 | Terrace".
func (b *builder) joinCells(row int) string {
	start, cells := b.rows.Len(), 0
	if b.rows.Cap()-start < 2*longestRow {
		b.rows.Reset() // earlier rows keep the old array, which saves copying it
		b.rows.Grow(16 * longestRow)
		start = 0
	}
	fresh := true
	for i, end := row+1, b.End(row); i < end; i++ {
		n := &b.nodes[i]
		if isCell(n.Role) {
			if cells++; cells > 1 {
				b.rows.WriteString(" | ")
			}
			fresh = true
		}
		if text := trim(n.Name); text != "" && b.End(i) == i+1 {
			if !fresh {
				b.rows.WriteByte(' ')
			}
			b.rows.WriteString(text)
			fresh = false
		}
	}
	return b.rows.String()[start:]
}

// prune drops the containers that hold too little, and sets each line's depth.
func (o *Outline) prune() {
	const dropped = -1
	held := make([]int32, len(o.Lines))
	for i := len(o.Lines) - 1; i >= 0; i-- {
		l, gives := &o.Lines[i], int32(1)
		if held[i] < int32(l.needs) {
			gives, l.Depth = held[i], dropped
		}
		if l.Parent >= 0 {
			held[l.Parent] += gives
		}
	}
	moved, kept := held, o.Lines[:0] // where a line went, or the one that stands in for it
	for i, l := range o.Lines {
		if l.Parent >= 0 {
			l.Parent = int(moved[l.Parent])
		}
		if l.Depth == dropped {
			moved[i] = int32(l.Parent)
			continue
		}
		if l.Parent >= 0 {
			l.Depth = kept[l.Parent].Depth + 1
		}
		moved[i], kept = int32(len(kept)), append(kept, l)
	}
	o.Lines = kept
}

// trim is [strings.TrimSpace], without the call for text that needs none.
func trim(s string) string {
	if s == "" || s[0]-'!' < 0x5e && s[len(s)-1]-'!' < 0x5e {
		return s
	}
	return strings.TrimSpace(s)
}
