package sdk

import (
	"encoding/binary"
	"errors"
	"math"
)

// The packed encoding is made of unsigned LEB128 numbers, zigzag for the signed
// ones, and of strings and records that begin with their length in bytes:
//
//	frame   = string(request JSON) string(page) string(before)   an absent page is empty
//	page    = record(head) count string(symbol)... count record(node)...
//	head    = url title tab document status box errors cut partial count frame-url...
//	node    = ref up role tag states frame box name value count (key value)...
//	box     = x y w h, signed
//
// Up is how many places before the node its parent is. Role, tag and key are
// indexes of symbols. A decoder skips what follows the fields that it knows in
// a record, a page or a frame.

var errPacked = errors.New("sdk: packed data is cut short or corrupt")

// AppendFrame appends a request in the packed encoding: its JSON without the
// pages, then [Request.Page] and [Request.Before] from [Page.Pack], or nil.
func AppendFrame(dst, request, page, before []byte) []byte {
	for _, part := range [][]byte{request, page, before} {
		dst = append(binary.AppendUvarint(dst, uint64(len(part))), part...)
	}
	return dst
}

// ReadFrame is the inverse of [AppendFrame], with the pages unpacked.
func ReadFrame(frame string) (request string, page, before *Page, err error) {
	r := reader{data: frame}
	request = r.string()
	var pages [2]*Page
	for i := range pages {
		if packed := r.string(); packed != "" {
			if pages[i], err = Unpack(packed); err != nil {
				return "", nil, nil, err
			}
		}
	}
	if r.failed {
		return "", nil, nil, errPacked
	}
	return request, pages[0], pages[1], nil
}

// Pack returns the page in the packed encoding.
func (p *Page) Pack() []byte {
	var symbols []string
	index := map[string]int{}
	symbol := func(s string) int {
		i, ok := index[s]
		if !ok {
			i, index[s] = len(symbols), len(symbols)
			symbols = append(symbols, s)
		}
		return i
	}

	nodes := make(writer, 0, 48*len(p.Nodes))
	var record writer
	for i := range p.Nodes {
		n := &p.Nodes[i]
		record = record[:0].int(int(n.Ref)).int(i - n.Parent).int(symbol(n.Role)).int(symbol(n.Tag))
		record = binary.AppendUvarint(record, uint64(n.States))
		record = record.int(n.Frame).box(n.Box).string(n.Name).string(n.Value).int(len(n.Attrs))
		for _, a := range n.Attrs {
			record = record.int(symbol(a.Key)).string(a.Value)
		}
		nodes = nodes.record(record)
	}

	partial := 0
	if p.Partial {
		partial = 1
	}
	head := record[:0].string(p.URL).string(p.Title).int(p.Tab).int(p.Document).int(p.Status).
		box(p.Viewport).int(p.Errors).string(p.Cut).int(partial).strings(p.Frames)
	return append(writer(nil).record(head).strings(symbols).int(len(p.Nodes)), nodes...)
}

// Unpack decodes a page from [Page.Pack]. The page's strings share the memory
// of packed, which is most of why this encoding is fast.
func Unpack(packed string) (*Page, error) {
	r := reader{data: packed}
	end := r.record()
	p := &Page{
		URL: r.string(), Title: r.string(), Tab: r.int(), Document: r.int(), Status: r.int(),
		Viewport: r.box(), Errors: r.int(), Cut: r.string(), Partial: r.int() != 0, Frames: r.strings(),
	}
	r.skipTo(end)
	r.symbols = r.strings()

	p.Nodes = make([]Node, r.count(minNodeSize))
	var attrs []Attr // one array for many nodes
	var f [10]uint64 // a node's numbers
	for i := range p.Nodes {
		n := &p.Nodes[i]
		end := r.record()
		r.uints(f[:])
		if f[1] > uint64(i+1) || max(f[2], f[3]) >= uint64(len(r.symbols)) || f[5] > math.MaxInt32 {
			return nil, errPacked
		}
		n.Ref, n.Parent, n.Role, n.Tag = Ref(f[0]), i-int(f[1]), r.symbols[f[2]], r.symbols[f[3]]
		n.States, n.Frame = States(f[4]), int(f[5])
		n.Box = Box{unzigzag(f[6]), unzigzag(f[7]), unzigzag(f[8]), unzigzag(f[9])}
		n.Name, n.Value = r.string(), r.string()
		if count := r.count(2); count > 0 {
			if count > len(attrs) {
				attrs = make([]Attr, max(count, 64))
			}
			n.Attrs, attrs = attrs[:count:count], attrs[count:]
			for j := range n.Attrs {
				n.Attrs[j] = Attr{r.symbol(), r.string()}
			}
		}
		r.skipTo(end)
		if r.failed || n.Parent >= i || n.Parent < min(i-1, 0) {
			return nil, errPacked
		}
	}
	if r.failed {
		return nil, errPacked
	}
	return p, nil
}

// minNodeSize is a node's size with each of its numbers in one byte.
const minNodeSize = 14
