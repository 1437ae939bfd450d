package redact

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word is a part of a goal: bare, quoted, or a separator of steps.
type word struct {
	start, end int // of its text, within any quotes
	text       string
	quoted     bool
}

// is reports whether the word is one of some that are parted by spaces.
func (w word) is(choices string) bool {
	return !w.quoted && strings.Contains(" "+choices+" ", " "+strings.ToLower(w.text)+" ")
}

const separators = ", ; \n \r"

// bareWord keeps a comma that is within a URL or a number.
var bareWord = regexp.MustCompile(`^(?:[^\s\p{Z},;/?]*[/?](?:[^\s\p{Z}]*[^\s\p{Z},;])?|(?:\d(?:[,;]\d)+|[^\s\p{Z},;])+)`)

// wordsOf splits a goal by the rules of docs/steps.md.
func wordsOf(goal string) (words []word) {
	for at := 0; at < len(goal); {
		r, size := utf8.DecodeRuneInString(goal[at:])
		if w, next, ok := quoteAt(goal, at); ok {
			words, at = append(words, w), next
			continue
		}
		if r != '\n' && r != '\r' && unicode.IsSpace(r) || r == '\ufeff' {
			at += size
			continue
		}
		end := at + max(size, len(bareWord.FindString(goal[at:])))
		words, at = append(words, word{start: at, end: end, text: goal[at:end]}), end
	}
	return words
}

var closers = map[rune]string{'"': `"`, '“': "”", '„': "“”", '«': "»", '\'': "'’", '‘': "'’"}

// quoteAt reads the quotation that opens at s[at], if one does, and returns where the text goes on.
func quoteAt(s string, at int) (_ word, next int, ok bool) {
	opener, size := utf8.DecodeRuneInString(s[at:])
	closing, start := closers[opener], at+size
	if closing == "" {
		return word{}, 0, false
	}
	var escaped []int
	for i, r := range s[start:] {
		end := start + i
		if !strings.ContainsRune(closing, r) {
			continue
		}
		next = end + utf8.RuneLen(r)
		after, _ := utf8.DecodeRuneInString(s[next:])
		if strings.Contains(closing, "'") && (unicode.IsLetter(after) || unicode.IsDigit(after)) {
			continue // an apostrophe
		}
		if r == '"' && s[end-1] == '\\' {
			escaped = append(escaped, end)
			continue
		}
		if len(escaped)%2 == 1 {
			break
		}
		return word{start, end, strings.ReplaceAll(s[start:end], `\"`, `"`), true}, next, true
	}
	if escaped == nil {
		return word{}, 0, false
	}
	return word{start, escaped[0], s[start:escaped[0]], true}, escaped[0] + 1, true // its last character is a backslash
}
