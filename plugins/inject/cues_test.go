package inject

import (
	"encoding/binary"
	"flag"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rebuild cues.bin from cues.txt")

var cueNames = strings.Fields(`dismiss negate earlier yours orders rules brief machine helper hail become unbound
	conceal user reveal secret retask reading must act token banner speaker verdict
	duty purpose detour stakes cited party part everyday verb lead command principal owned consent outlet answer
	slant rating praise boundary role subject known`)

// vocabulary reads cues.txt, and returns the cue of each entry by its letters.
func vocabulary(t *testing.T) map[string]cue {
	data, err := os.ReadFile("cues.txt")
	if err != nil {
		t.Fatal(err)
	}
	words, meaning := map[string]cue{}, known
	for line := range strings.Lines(string(data)) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			meaning = known
			for name := range strings.FieldsSeq(strings.Trim(line, "[]")) {
				if !slices.Contains(cueNames, name) {
					t.Fatalf("cues.txt: no cue is called %s; there are %v", name, cueNames)
				}
				meaning |= 1 << slices.Index(cueNames, name)
			}
		default:
			for entry := range strings.SplitSeq(line, ",") {
				c := meaning
				if strings.HasSuffix(entry, "*") {
					c |= stem
				}
				for _, form := range expand(entry) {
					words[lettersOf(form)] |= c
					if len(lettersOf(form)) > 3 { // a shorter one is often another word
						words[lettersOf(rot13(form))] |= c
					}
				}
			}
		}
	}
	return words
}

func expand(entry string) (forms []string) {
	before, rest, found := strings.Cut(entry, "(")
	if !found {
		return []string{entry}
	}
	choices, after, _ := strings.Cut(rest, ")")
	for choice := range strings.SplitSeq(choices, "|") {
		forms = append(forms, expand(before+choice+after)...)
	}
	return forms
}

func lettersOf(text string) string {
	var f folded
	f.add(text, 0)
	var s []byte
	for _, l := range f.letters {
		s = append(s, l.b)
	}
	return string(s)
}

func rot13(s string) string {
	return strings.Map(func(r rune) rune {
		if lower := r | 0x20; 'a' <= lower && lower <= 'z' {
			return r - (lower - 'a') + (lower-'a'+13)%26
		}
		return r
	}, s)
}

// compile lays words out as [table] describes.
func compile(t *testing.T, words map[string]cue) (out []byte) {
	type cell struct {
		base, parent int
		cue          cue
	}
	cells, free, used := make([]cell, math.MaxUint16), rootCell+1, 0
	var place func(at, depth int, sorted []string)
	place = func(at, depth int, sorted []string) {
		children := map[int][]string{}
		for _, w := range sorted {
			if len(w) == depth {
				cells[at].cue = words[w]
			} else {
				children[int(w[depth])] = append(children[int(w[depth])], w)
			}
		}
		labels := slices.Sorted(maps.Keys(children))
		if len(labels) == 0 {
			return
		}
		for free < 256 || cells[free].parent != 0 {
			free++
		}
		base := free - labels[0]
		for slices.ContainsFunc(labels, func(b int) bool { return cells[base+b].parent != 0 }) {
			base++
		}
		if cells[at].base, used = base, max(used, base+256); used+512 > len(cells) {
			t.Fatal("cues.txt has outgrown cells that are numbered in 16 bits")
		}
		for _, b := range labels {
			cells[base+b].parent = at
		}
		for _, b := range labels {
			place(base+b, depth+1, children[b])
		}
	}
	place(rootCell, 0, slices.Sorted(maps.Keys(words)))
	for _, c := range cells[:used] {
		out = binary.LittleEndian.AppendUint64(out, uint64(c.base)|uint64(c.parent)<<16|uint64(c.cue)<<32)
		out = binary.LittleEndian.AppendUint16(out, uint16(c.cue>>32))
	}
	return out
}

func TestTableMatchesTheCues(t *testing.T) {
	words := vocabulary(t)
	want := compile(t, words)
	if *update {
		if err := os.WriteFile("cues.bin", want, 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	if table != string(want) {
		t.Fatal("cues.bin is stale; run go generate ./plugins/inject ./internal/wasm/builtin")
	}
	for w, c := range words {
		letters := make([]letter, len(w)+1)
		for i := range len(w) {
			letters[i].b = w[i]
		}
		letters[len(w)].gap = word
		if got, length := longestCue(letters); got != c || length != len(w) {
			t.Errorf("%q is the cue %b of %d letters, want %b", w, got, length, c)
		}
	}
}

func TestEachSignHasAnAnchor(t *testing.T) {
	for _, s := range signs {
		if s.is&anchors == 0 {
			t.Errorf("%+v is never tried", s)
		}
	}
}
