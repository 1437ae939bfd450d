package dom

import (
	"golang.org/x/net/html"

	"github.com/wasmharness/harness/internal/markup"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/sdk"
)

// opaqueTags are those whose content is a value, a drawing or a fallback.
var opaqueTags = stringsx.Set("textarea svg canvas iframe object video audio")

// DOM returns what is rendered, as a [markup.Builder] makes it.
func (d *Document) DOM() *sdk.Page {
	b := markup.NewBuilder()
	var visit func(n *html.Node, parent int)
	visit = func(n *html.Node, parent int) {
		for child := range n.ChildNodes() {
			if child.Type == html.TextNode {
				b.Text(parent, child.Data)
			}
			if child.Type != html.ElementNode || !d.Shown(child) {
				continue
			}
			var attrs []string
			for _, a := range child.Attr {
				attrs = append(attrs, a.Key, a.Val)
			}
			at := b.Element(parent, child.Data, d.refs[identity{node: child}], attrs)
			if !opaqueTags[child.Data] {
				visit(child, at)
			}
		}
	}
	visit(d.Root, 0)
	return &b.DOM
}
