// Package dom is an HTML document with no script and no layout engine. It is
// captured by the rules of the scripts in internal/browser/script/world.
package dom

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/sdk"
)

// A Document is a parsed page, with the state of its controls.
type Document struct {
	Root *html.Node
	URL  *url.URL
	// Focused is the element that keys go to, or nil.
	Focused *html.Node
	// Window, if it has a table, limits the rows that a capture has of that.
	Window RowWindow

	opts    Options
	refs    map[identity]sdk.Ref
	byRef   map[sdk.Ref]*html.Node
	forced  map[*html.Node]bool // elements that are nodes of a capture even with no role
	fields  map[*html.Node]*field
	indexed *index // nil after a change
}

// Options configures a [Document].
type Options struct {
	// NewRef returns a ref that has never been used.
	NewRef func() sdk.Ref
	// Scripted leaves out what is in <noscript>.
	Scripted bool
	// Listens, if set, reports whether an element has a click listener.
	Listens func(*html.Node) bool
}

// An identity is what a ref is tied to: a node, or the first text in an element.
type identity struct {
	node *html.Node
	text bool
}

// Parse reads a page that is in UTF-8.
func Parse(ctx context.Context, source string, at *url.URL, opts Options) (*Document, error) {
	if tooManyNodes(source) {
		return nil, fmt.Errorf("its markup makes more than %d nodes", maxParsedNodes)
	}
	root, err := html.ParseWithOptions(&contextReader{ctx, strings.NewReader(source)}, html.ParseOptionEnableScripting(opts.Scripted))
	if err != nil {
		return nil, err
	}
	return &Document{
		Root: root, URL: at, opts: opts,
		refs: map[identity]sdk.Ref{}, byRef: map[sdk.Ref]*html.Node{}, forced: map[*html.Node]bool{}, fields: map[*html.Node]*field{},
	}, nil
}

// A contextReader lets a context stop the parser, which some markup makes slow.
type contextReader struct {
	ctx context.Context
	io.Reader
}

func (r *contextReader) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	}
	return r.Reader.Read(p[:min(len(p), 4096)])
}

const maxParsedNodes = 1_000_000

var formattingTags = stringsx.Set("b big code em font i nobr s small strike strong tt u")

// tooManyNodes estimates the tree before it takes any memory. The parser copies
// each unclosed formatting tag, up to three alike, into every later block.
func tooManyNodes(source string) bool {
	open, alike := map[string][]string{}, map[string]int{}
	nodes, copied := 0, 0
	for z := html.NewTokenizer(strings.NewReader(source)); nodes <= maxParsedNodes; nodes++ {
		kind := z.Next()
		if kind == html.ErrorToken {
			return false
		}
		name, _ := z.TagName()
		switch tag := string(name); {
		case blockTags[tag] || tag == "li":
			nodes += copied
		case !formattingTags[tag]:
		case kind != html.EndTagToken:
			raw := string(z.Raw())
			open[tag] = append(open[tag], raw)
			if alike[raw]++; alike[raw] <= 3 {
				copied++
			}
		case len(open[tag]) > 0:
			last := len(open[tag]) - 1
			if alike[open[tag][last]]--; alike[open[tag][last]] < 3 {
				copied--
			}
			open[tag] = open[tag][:last]
		}
	}
	return true
}

// Changed must be called after a change to the tree.
func (d *Document) Changed() { d.indexed = nil }

func (d *Document) ref(id identity) sdk.Ref {
	ref, known := d.refs[id]
	if !known {
		ref = d.opts.NewRef()
		d.refs[id], d.byRef[ref] = ref, id.node
	}
	return ref
}

// ForceNode returns an element's ref, and makes it a node of the next capture if it is rendered.
func (d *Document) ForceNode(el *html.Node) sdk.Ref {
	d.forced[el] = true
	return d.ref(identity{node: el})
}

// NearestRef returns the ref of an element, or of the nearest one around it that a capture has given one.
func (d *Document) NearestRef(el *html.Node) (ref sdk.Ref) {
	for ; el != nil && ref == 0; el = el.Parent {
		ref = d.refs[identity{node: el}]
	}
	return ref
}

// Element returns the element of a ref, or the one around a text. It is nil if that has left the document.
func (d *Document) Element(ref sdk.Ref) *html.Node {
	n := d.byRef[ref]
	if n != nil && n.Type == html.TextNode {
		n = n.Parent
	}
	if !Encloses(d.Root, n) {
		return nil
	}
	return n
}

// Title returns the document's title.
func (d *Document) Title() string { return d.index().title }

// Anchor returns the element that a URL's fragment names, or nil.
func (d *Document) Anchor(fragment string) *html.Node {
	if el := d.index().ids[fragment]; el != nil || fragment == "" {
		return el
	}
	return First(d.Root, func(el *html.Node) bool { return el.Data == "a" && Attr(el, "name") == fragment })
}

// An index holds what would otherwise take a search of the tree for each element.
type index struct {
	title          string
	base           *url.URL
	ids            map[string]*html.Node
	labels         map[*html.Node][]*html.Node // by control
	defaultButtons map[*html.Node]*html.Node   // by form
	sheet          sheet
	styles         map[*html.Node]*style
}

func (d *Document) index() *index {
	if d.indexed != nil {
		return d.indexed
	}
	x := &index{
		ids: map[string]*html.Node{}, labels: map[*html.Node][]*html.Node{},
		defaultButtons: map[*html.Node]*html.Node{}, styles: map[*html.Node]*style{},
	}
	d.indexed = x
	var labels, buttons []*html.Node
	titled := false
	for el := range Elements(d.Root) {
		if id := Attr(el, "id"); id != "" && x.ids[id] == nil {
			x.ids[id] = el
		}
		switch {
		case el.Data == "title" && el.Namespace == "" && !titled:
			x.title, titled = stringsx.Head(tidy(Text(el)), maxName), true
		case el.Data == "base" && x.base == nil && Has(el, "href"):
			x.base, _ = ResolveURL(d.URL, Attr(el, "href")) // a bad one is ignored
		case el.Data == "style" && isForScreens(Attr(el, "media")):
			x.sheet.add(Text(el))
		case el.Data == "label":
			labels = append(labels, el)
		case IsSubmitButton(el):
			buttons = append(buttons, el)
		}
	}
	for _, label := range labels {
		if control := d.Control(label); control != nil {
			x.labels[control] = append(x.labels[control], label)
		}
	}
	for _, button := range buttons {
		if form := d.Form(button); form != nil && x.defaultButtons[form] == nil {
			x.defaultButtons[form] = button
		}
	}
	return x
}
