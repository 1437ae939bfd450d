package inject

import (
	"errors"
	"math"
	"unicode/utf8"

	"github.com/wasmharness/harness/sdk"
)

// A matcher is an Aho-Corasick automaton over folded bytes: it finds any of its
// phrases in one pass, with one look-up for each byte.
type matcher struct {
	fold bool
	// column gives each byte its place in a state's row. Bytes that are in no
	// phrase share column 1, and fillers have column 0, where no state moves.
	column [256]uint8
	width  int
	next   []uint16 // a row for each state
	found  []uint16 // for each state, the folded length of the phrase that ends there
}

func newMatcher(phrases []string, fold bool) (*matcher, error) {
	m := &matcher{fold: fold, width: 2}
	for c := range m.column {
		m.column[c] = 1
	}
	folded, size := make([][]byte, len(phrases)), 1
	for i, phrase := range phrases {
		for at, n := 0, 0; at < len(phrase); at += n {
			folded[i], n = appendFolded(folded[i], phrase[at:], fold)
		}
		if len(folded[i]) == 0 {
			return nil, errors.New("settings: extra has the blank phrase " + sdk.Quote(phrase) + "; remove it")
		}
		for _, c := range folded[i] {
			if m.column[c] == 1 {
				m.column[c] = uint8(m.width)
				m.width++
			}
		}
		size += len(folded[i])
	}
	if size > math.MaxUint16 {
		return nil, errors.New("settings: extra has more than 60 kB of phrases; use fewer or shorter ones")
	}
	for c := range rune(utf8.RuneSelf) {
		if 'A' <= c && c <= 'Z' {
			m.column[c] = m.column[c+'a'-'A']
		} else if fold && isFiller(c) {
			m.column[c] = 0
		}
	}

	m.next, m.found = make([]uint16, size*m.width), make([]uint16, 1, size)
	for _, phrase := range folded {
		m.insert(phrase)
	}
	m.link()
	return m, nil
}

func (m *matcher) insert(phrase []byte) {
	state := 0
	for _, c := range phrase {
		to := &m.next[state*m.width+int(m.column[c])]
		if *to == 0 {
			*to, m.found = uint16(len(m.found)), append(m.found, 0)
		}
		state = int(*to)
	}
	m.found[state] = uint16(len(phrase))
}

// link makes each dead end lead where the longest suffix of its text would.
func (m *matcher) link() {
	suffix := make([]uint16, len(m.found))
	queue := make([]uint16, 1, len(m.found))
	for i := 0; i < len(queue); i++ {
		state := queue[i]
		row, fallback := m.next[int(state)*m.width:][:m.width], m.next[int(suffix[state])*m.width:]
		m.found[state] = max(m.found[state], m.found[suffix[state]])
		for c, to := range row {
			if to == 0 {
				row[c] = fallback[c]
				continue
			}
			if queue = append(queue, to); state != 0 {
				suffix[to] = fallback[c]
			}
		}
		row[0] = state
	}
}

// run reads s from a state. It stops after the first phrase, and returns where
// that ends and its folded length, which is zero if there is none.
func (m *matcher) run(state int, s string) (next, end, length int) {
	table, width, found := m.next, m.width, m.found
	var buf [48]byte
	for end < len(s) {
		if c := s[end]; c < utf8.RuneSelf {
			state = int(table[state*width+int(m.column[c])])
			if end++; found[state] != 0 {
				return 0, end, int(found[state])
			}
			continue
		}
		folded, size := appendFolded(buf[:0], s[end:], m.fold)
		end += size
		for i, c := range folded {
			if state = int(table[state*width+int(m.column[c])]); found[state] != 0 {
				return 0, end, int(found[state]) + len(folded) - 1 - i
			}
		}
	}
	return state, end, 0
}

// back returns where the last length folded bytes of s begin, and how many of
// them s is too short to hold.
func (m *matcher) back(s string, length int) (start, missing int) {
	var buf [48]byte
	for start = len(s); start > 0 && length > 0; {
		_, size := utf8.DecodeLastRuneInString(s[:start])
		folded, _ := appendFolded(buf[:0], s[start-size:start], m.fold)
		start, length = start-size, length-len(folded)
	}
	return start, max(length, 0)
}
