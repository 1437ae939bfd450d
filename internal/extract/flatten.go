package extract

import (
	"regexp"
	"sort"
	"strings"

	"github.com/wasmharness/harness/internal/money"
	"github.com/wasmharness/harness/sdk"
)

// This file puts a page's text in one string, in which a price that is split
// over elements is whole again.

const (
	// seam parts two numbers, but not a number and its currency.
	seam = "\x1e"
	// centsMark goes before digits that their style makes cents.
	centsMark = "\x1f"
)

type flat struct {
	text   string
	pieces []piece
}

// A piece is a run of text, and where it starts in the flat text.
type piece struct {
	node, start   int
	text          string
	struck, cents bool
	// line numbers the block that it is in, and item the cell or the like,
	// which no price reaches out of.
	line, item int
}

func (f flat) pieceAt(offset int) piece {
	return f.pieces[sort.Search(len(f.pieces), func(i int) bool { return f.pieces[i].start > offset })-1]
}

var withoutMarks = strings.NewReplacer(seam, " ", centsMark, " ")

func flatten(p *sdk.Page, styles Styles) flat {
	var text strings.Builder
	pieces := piecesOf(p, styles)
	for i := range pieces {
		now := &pieces[i]
		if i > 0 {
			text.WriteString(joint(pieces[i-1], *now))
		}
		if now.start = text.Len(); i+1 < len(pieces) && pieces[i+1].cents {
			now.text = strings.TrimRight(now.text, " ")
		}
		text.WriteString(now.text)
	}
	return flat{text.String(), pieces}
}

func piecesOf(p *sdk.Page, styles Styles) (pieces []piece) {
	struck, cents := setOf(styles.Struck), setOf(styles.Cents)
	inherited := make([]piece, len(p.Nodes))
	for i := 1; i < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		own := inherited[n.Parent]
		own.node, own.struck, own.cents = i, own.struck || struck[n.Ref] || n.Role == "deletion", own.cents || cents[n.Ref]
		if n.Role != "text" && !n.Is(sdk.Inline) {
			if own.line = i; n.Role != "generic" {
				own.item = i
			}
		}
		inherited[i] = own
		switch {
		case n.Is(sdk.Editable):
			i = p.End(i) - 1
		case n.Is(sdk.Unseen):
		case n.Role == "text" && (!own.cents || strings.TrimSpace(n.Name) != ""):
			if own.text = withoutMarks.Replace(n.Name); own.cents {
				own.text = strings.TrimLeft(own.text, " ")
			}
			pieces = append(pieces, own)
		case n.Tag == "input" && n.Role == "button":
			own.text = " " + withoutMarks.Replace(n.Name) + " "
			pieces = append(pieces, own)
		}
	}
	return pieces
}

func setOf(refs []sdk.Ref) map[sdk.Ref]bool {
	set := make(map[sdk.Ref]bool, len(refs))
	for _, ref := range refs {
		set[ref] = true
	}
	return set
}

var (
	loneCurrency = regexp.MustCompile(`^\s*` + money.Currency + `\s*$`)
	loneDigits   = regexp.MustCompile(`^\s*[.,]?\d[\d.,'’\s\x{a0}\x{202f}]*$`)
	loneFraction = regexp.MustCompile(`^[.,](\d\d)?\s*(` + money.Currency + `)?$`)
	twoDigits    = regexp.MustCompile(`^\d\d\s*(` + money.Currency + `)?$`)
	openNumber   = regexp.MustCompile(`(^|\d)[.,]$`)
)

// joint returns what goes between two pieces. A flex box makes a block of each
// part of a price, so blocks that hold nothing else are joined.
func joint(a, b piece) string {
	switch {
	case a.item != b.item:
		return "\n"
	case b.cents && !a.cents:
		return centsMark
	case a.line == b.line && (a.struck != b.struck || a.cents && !b.cents):
		return seam
	case a.line == b.line, loneFraction.MatchString(b.text), openNumber.MatchString(a.text) && twoDigits.MatchString(b.text):
		return ""
	case loneCurrency.MatchString(a.text) && loneDigits.MatchString(b.text), loneDigits.MatchString(a.text) && loneCurrency.MatchString(b.text):
		return seam
	}
	return "\n"
}
