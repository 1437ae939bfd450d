// Package markup writes a page's HTML for plugins. The DOM travels in the shape of a capture,
// so that the same code takes secrets out of both, and the same scanners read both.
package markup

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/enforce"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/sdk"
)

// A Builder makes a DOM: a page whose nodes are elements, their attributes and texts, in document order.
type Builder struct{ DOM sdk.Page }

// attribute is the role of a node that has an attribute's name as its Tag, and the value as its Name.
const attribute = "attribute"

// NewBuilder returns one with a root, whose index is zero.
func NewBuilder() *Builder {
	return &Builder{sdk.Page{Partial: true, Nodes: []sdk.Node{{Parent: -1, Role: "document"}}}}
}

var (
	plainName = regexp.MustCompile(`^[A-Za-z_:@][\w:.@-]*$`)
	// These hold code, or would pose as our own.
	droppedAttrs = stringsx.Set("style srcdoc srcset nonce integrity ref unseen checked selected")
	inlineTags   = stringsx.Set("a abbr b bdi bdo cite code data dfn em font i kbd label mark q s samp small span strong sub sup time u var")
	voidTags     = stringsx.Set("area br col embed hr img input source track wbr")
)

// maxAttr is in characters. A longer value is data, such as a picture or an application's state.
const maxAttr = 2000

// Element adds one, and returns its index. Its ref is zero if it has none, and attrs holds names and values by turns.
func (b *Builder) Element(parent int, tag string, ref sdk.Ref, attrs []string) int {
	at, element := len(b.DOM.Nodes), sdk.Node{Ref: ref, Parent: parent, Role: "generic", Tag: "div"}
	if plainName.MatchString(tag) {
		element.Tag = tag
	}
	if inlineTags[tag] {
		element.States = sdk.Inline
	}
	b.DOM.Nodes = append(b.DOM.Nodes, element)
	for pair := range slices.Chunk(attrs, 2) {
		name, value := pair[0], pair[len(pair)-1]
		// A field's value comes from the tree, which masks it.
		dropped := droppedAttrs[name] || strings.HasPrefix(name, "on") || name == "value" && tag == "input" || isSecret(name, value)
		if !dropped && plainName.MatchString(name) && len(value) <= maxAttr {
			b.DOM.Nodes = append(b.DOM.Nodes, sdk.Node{Parent: at, Role: attribute, Tag: name, Name: value})
		}
	}
	return at
}

func isSecret(name, value string) bool {
	return enforce.IsCredentialKey(name) || enforce.IsSecret(name, value) || strings.Contains(name, "session")
}

var spaces = regexp.MustCompile(`[ \t\n\r\f]+`)

// Text adds a text, with its white space collapsed unless it is preformatted.
func (b *Builder) Text(parent int, text string) {
	pre := parent
	for pre > 0 && b.DOM.Nodes[pre].Tag != "pre" {
		pre = b.DOM.Nodes[pre].Parent
	}
	if pre == 0 {
		text = spaces.ReplaceAllString(text, " ")
	}
	b.DOM.Nodes = append(b.DOM.Nodes, sdk.Node{Parent: parent, Role: "text", Name: text, States: sdk.Inline})
}

// unseenTexts returns those that the tree has only as unseen. A text has no ref in the DOM to find its twin by.
func unseenTexts(tree *sdk.Page) map[string]bool {
	unseen := map[string]bool{}
	for _, n := range tree.Nodes {
		if text := strings.TrimSpace(n.Name); n.Role == "text" && text != "" {
			only, known := unseen[text]
			unseen[text] = n.Is(sdk.Unseen) && (only || !known)
		}
	}
	return unseen
}

// Render returns a DOM as HTML, once scan has withheld what it finds there. Tree is the
// same page's capture as plugins get it, which gives the refs, the states and the fields' values.
func Render(dom, tree *sdk.Page, scan func(*sdk.Page) (*sdk.Page, error)) (string, error) {
	numbered, index := *dom, contract.Index(tree)
	numbered.Nodes = slices.Clone(dom.Nodes)
	twins, unseen := make([]*sdk.Node, len(dom.Nodes)), unseenTexts(tree)
	for i := range numbered.Nodes {
		n := &numbered.Nodes[i]
		if at, found := index[n.Ref]; found {
			twins[i] = &tree.Nodes[at]
			n.States |= twins[i].States & sdk.Unseen
		} else if n.Role == "text" && unseen[strings.TrimSpace(n.Name)] {
			n.States |= sdk.Unseen
		} else if i > 0 {
			n.States |= numbered.Nodes[n.Parent].States & sdk.Unseen
		}
		n.Ref = sdk.Ref(i + 1) // a scanner needs one for every node
	}
	safe, err := scan(&numbered)
	if err != nil {
		return "", err
	}
	return write(safe.Nodes, twins), nil
}

// OfTree returns as much of the HTML as a capture holds, for when there is no DOM.
func OfTree(tree *sdk.Page) string {
	b, placed := NewBuilder(), make([]int, len(tree.Nodes))
	for i, n := range tree.Nodes {
		switch {
		case i == 0:
		case n.Role == "text":
			b.Text(placed[n.Parent], n.Name)
		default:
			attrs := []string{"role", n.Role, "aria-label", n.Name}
			if n.Name == "" {
				attrs = attrs[:2]
			}
			for _, a := range n.Attrs {
				attrs = append(attrs, a.Key, a.Value)
			}
			placed[i] = b.Element(placed[n.Parent], n.Tag, n.Ref, attrs)
		}
	}
	text, _ := Render(&b.DOM, tree, func(dom *sdk.Page) (*sdk.Page, error) { return dom, nil }) // the tree has been scanned
	return text
}

func write(nodes []sdk.Node, twins []*sdk.Node) string {
	var out strings.Builder
	var open []int
	closeBelow := func(parent int) {
		for ; len(open) > 0 && open[len(open)-1] > parent; open = open[:len(open)-1] {
			if tag := nodes[open[len(open)-1]].Tag; !voidTags[tag] {
				out.WriteString("</" + tag + ">")
			}
		}
	}
	for i := 1; i < len(nodes); i++ {
		n, twin := &nodes[i], twins[i]
		closeBelow(n.Parent)
		if n.Role == "text" {
			text := html.EscapeString(n.Name)
			if n.Is(sdk.Unseen) && !nodes[n.Parent].Is(sdk.Unseen) {
				text = "<span unseen>" + text + "</span>"
			}
			out.WriteString(text)
			continue
		}
		open = append(open, i)
		out.WriteString("<" + n.Tag + ownAttrs(twin))
		for ; i+1 < len(nodes) && nodes[i+1].Role == attribute; i++ {
			if name := nodes[i+1].Tag; twin == nil || !twin.Is(sdk.Sensitive) || !strings.HasPrefix(name, "data-") { // one may repeat the value
				out.WriteString(attr(name, nodes[i+1].Name))
			}
		}
		out.WriteString(">")
		if n.Tag == "textarea" && twin != nil {
			out.WriteString(html.EscapeString(twin.Value))
		}
	}
	closeBelow(0)
	return out.String()
}

// ownAttrs returns the attributes that come from an element's node in the tree, if it has one.
func ownAttrs(twin *sdk.Node) (text string) {
	if twin == nil {
		return ""
	}
	text = attr("ref", twin.Ref.String())
	switch {
	case twin.Tag == "input" && twin.Role == "button":
		text += attr("value", twin.Name)
	case twin.Tag == "input" && twin.Value != "":
		text += attr("value", twin.Value)
	}
	for _, state := range (twin.States & (sdk.Checked | sdk.Selected | sdk.Unseen)).Names() {
		text += " " + state
	}
	return text
}

func attr(name, value string) string { return " " + name + `="` + html.EscapeString(value) + `"` }
