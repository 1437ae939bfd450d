package main

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/wasmharness/harness/sdk"
)

// A line is page text, with the ref and role that go before it if it is an element's.
type line struct{ label, text string }

// linesOf gives a line to each heading, block of prose and control below root.
// A block's links follow it, so that they do not break up its sentences.
func linesOf(page *sdk.Page, root int, withLinks bool) (lines []line) {
	var prose strings.Builder
	var links []line
	flush := func() {
		if text := strings.TrimSpace(prose.String()); text != "" {
			lines = append(lines, line{text: text})
		}
		lines, links = append(lines, links...), nil
		prose.Reset()
	}
	block := -1 // the start of the block that the prose is from
	for i, end := root, page.End(root); i < end; i++ {
		n := &page.Nodes[i]
		own := line{n.Ref.String() + " " + n.Role + " ", strings.TrimSpace(n.Name)}
		if n.Parent < block || !n.Is(sdk.Inline) && n.Role != "text" {
			flush()
			block = n.Parent
			if !n.Is(sdk.Inline) && n.Role != "text" {
				block = i
			}
		}
		switch {
		case i > root && isFurniture(n):
			i = page.End(i) - 1
		case n.Role == "text":
			prose.WriteString(n.Name)
		case n.Role == "link":
			if withLinks && own.text != "" {
				links = append(links, own)
			}
		case n.Role == "heading" || n.Is(sdk.Interactive):
			flush()
			lines, i = append(lines, own), page.End(i)-1
		}
	}
	flush()
	return lines
}

// within yields the line as text, in several if it has more than room tokens.
func (l line) within(room int) iter.Seq[string] {
	return func(yield func(string) bool) { l.split(room, yield) }
}

func (l line) split(room int, yield func(string) bool) bool {
	// No token stands for as many as eight bytes, so a long text need not be counted.
	if room == 0 || len(l.text) < 8*room {
		if text := l.label + sdk.Quote(l.text) + "\n"; room == 0 || sdk.Tokens(text) <= room {
			return yield(text)
		}
	}
	at := strings.LastIndexByte(l.text[:len(l.text)/2], ' ') + 1
	if at < len(l.text)/4 || at == 0 {
		for at = len(l.text) / 2; at > 0 && !utf8.RuneStart(l.text[at]); {
			at--
		}
	}
	if at == 0 {
		return true // not even one character fits
	}
	return line{l.label, l.text[:at]}.split(room, yield) && line{text: l.text[at:]}.split(room, yield)
}
