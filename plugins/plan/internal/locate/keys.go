package locate

import (
	"encoding/binary"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// Under wasm with a time limit, every jump is costly. So names are folded
// eight bytes at a time with no branch, and a search rules out most nodes by
// one test of their alphabet.

// An alphabet is a hashed set of the bytes in some folded text.
type alphabet uint64

func letter(c uint64) alphabet { return 1 << ((c ^ c>>1&32) & 63) }

func alphabetOf(folded string) (a alphabet) {
	for i := range len(folded) {
		a |= letter(uint64(folded[i]))
	}
	return a
}

func (a alphabet) covers(o alphabet) bool { return a&o == o }

// foldNames returns each node's [key], and the alphabet of all that it may be called.
func foldNames(nodes []sdk.Node) (keys []string, alphabets []alphabet) {
	size := 0
	for i := range nodes {
		size += len(nodes[i].Name) + 8
	}
	keys, alphabets = make([]string, len(nodes)), make([]alphabet, len(nodes))
	var all strings.Builder // the keys are slices of it, so they cost one allocation
	all.Grow(size)
	var scratch []byte
	for i := 1; i < len(nodes); i++ { // the root's name is the title, which is not on the page
		n := &nodes[i]
		if n.Name != "" {
			scratch = append(append(scratch[:0], n.Name...), "aaaaaaa"...)
			if a, ok := foldPlain(scratch); ok {
				start := all.Len()
				all.Write(scratch[:len(n.Name)])
				keys[i], alphabets[i] = trimKey(all.String()[start:]), a
			} else {
				keys[i] = key(n.Name)
				alphabets[i] = alphabetOf(keys[i])
			}
		}
		if n.Is(sdk.Editable) || n.Role == "searchbox" || n.Attr("title") != "" || n.Attr("placeholder") != "" {
			alphabets[i] = ^alphabet(0) // it has other names; see [Page.match]
		}
	}
	return keys, alphabets
}

// foldPlain lowers printable ASCII with single spaces in place, and fails on
// anything else. It leaves what does not fill a word, so b needs padding.
func foldPlain(b []byte) (a alphabet, ok bool) {
	const ones, high = 0x0101010101010101, 0x8080808080808080
	var odd, lastSpace uint64
	for ; len(b) >= 8; b = b[8:] {
		w := binary.LittleEndian.Uint64(b)
		// Adding 0x80-c to an ASCII byte sets its high bit if it is c or more.
		printable := w + (0x80-' ')*ones
		spaces := printable &^ (w + (0x80-'!')*ones) & high
		capitals := (w + (0x80-'A')*ones) &^ (w + (0x80-'Z'-1)*ones) & high
		odd |= (w|^printable)&high | spaces&(spaces<<8|lastSpace)
		lastSpace = spaces >> 56

		w |= capitals >> 2
		binary.LittleEndian.PutUint64(b, w)
		a |= letter(w) | letter(w>>8) | letter(w>>16) | letter(w>>24) |
			letter(w>>32) | letter(w>>40) | letter(w>>48) | letter(w>>56)
	}
	return a, odd == 0
}
