package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Private stands where a scanner has found private text.
const Private = "[withheld: private]"

const (
	// minEcho is the length under which a text would be found everywhere.
	minEcho = 4
	// maxAnchor is how much of a text is sure to be left when a message cuts it short.
	maxAnchor = 8
)

// AddPrivate adds a text that a scanner has found private, to keep it out of
// what no scanner reads: addresses, and the host's own messages.
func (r *Redactor) AddPrivate(text string) {
	if len(text) < minEcho {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.private == nil {
		r.private = map[string]string{}
	}
	r.private[strings.Clone(text)] = anchorOf(text)
}

// HasPrivate reports whether any text has been found private.
func (r *Redactor) HasPrivate() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.private) > 0
}

func anchorOf(text string) (anchor string) {
	isEscapable := func(r rune) bool { return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text[:min(len(text), maxAnchor)], isEscapable) {
		if len(word) > len(anchor) {
			anchor = word
		}
	}
	return strings.Clone(strings.ToLower(anchor))
}

// withoutPrivate withholds those texts, also where they are escaped or cut short.
func (r *Redactor) withoutPrivate(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.private) == 0 || text == "" {
		return text
	}
	var likely Replacer
	lower := strings.ToLower(text)
	for private, anchor := range r.private {
		if strings.Contains(lower, anchor) {
			likely.addEchoes(private, Private)
		}
	}
	return likely.Text(text)
}
