package record

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wasmharness/harness/sdk"
)

// A Replacer replaces texts, also where they are quoted or part of a URL. The
// zero value replaces nothing.
type Replacer struct {
	rules []rule // the longest first
}

type rule struct {
	old, with string
	// plain and inJSON are what to look for before decoding anything.
	plain, inJSON []byte
}

// shortText is the length under which a text is replaced only as a whole word:
// "an" must not eat into every other word of the record.
const shortText = 8

// Add adds a replacement, and reports whether it is new.
func (r *Replacer) Add(text, with string) (added bool) {
	if strings.TrimSpace(text) == "" {
		return false
	}
	forms := []string{text, unquoted(sdk.Quote(text)), unquoted(string(jsonString(text))), url.QueryEscape(text), url.PathEscape(text)}
	for _, form := range forms {
		if !slices.ContainsFunc(r.rules, func(other rule) bool { return other.old == form }) {
			r.rules = append(r.rules, rule{form, with, []byte(form), []byte(longestPlainRun(form))})
			added = true
		}
	}
	slices.SortStableFunc(r.rules, func(a, b rule) int { return len(b.old) - len(a.old) })
	return added
}

func unquoted(s string) string { return s[1 : len(s)-1] }

func jsonString(s string) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s)
	return bytes.TrimSpace(out.Bytes())
}

// longestPlainRun returns the longest part of s that no JSON encoder escapes.
func longestPlainRun(s string) (longest string) {
	escapable := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\/<>&'`, r) }
	for run := range strings.FieldsFuncSeq(s, escapable) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// Replace returns s with the replacements made. What it puts in is left alone
// by later rules, and by a second call.
func (r *Replacer) Replace(s string) string {
	var present []rule
	for _, rule := range r.rules {
		if strings.Contains(s, rule.old) {
			present = append(present, rule)
		}
	}
	if present == nil {
		return s
	}
	var out strings.Builder
	for at := 0; at < len(s); {
		taken, put := match(s, at, present)
		out.WriteString(put)
		at += taken
	}
	return out.String()
}

func match(s string, at int, rules []rule) (taken int, put string) {
	for _, rule := range rules {
		end := at + len(rule.old)
		switch {
		case strings.HasPrefix(s[at:], rule.with):
			return len(rule.with), rule.with
		case !strings.HasPrefix(s[at:], rule.old):
		case len(rule.old) >= shortText || !withinWord(s, at) && !withinWord(s, end):
			return len(rule.old), rule.with
		}
	}
	return 1, s[at : at+1]
}

// withinWord reports whether there is a letter or digit on both sides of s[at],
// in a script that parts its words.
func withinWord(s string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:at])
	after, _ := utf8.DecodeRuneInString(s[at:])
	joins := func(r rune) bool { return unicode.IsDigit(r) || unicode.IsUpper(r) || unicode.IsLower(r) }
	return joins(before) && joins(after)
}

func (r *Replacer) occursIn(data []byte) bool {
	return slices.ContainsFunc(r.rules, func(rule rule) bool { return bytes.Contains(data, rule.plain) })
}

// structural holds the keys whose values are the host's own words. A password
// of "click" or "2026" must not change what a record means.
var structural = map[string]bool{
	"time": true, "timestamp": true, "started_at": true, "ended_at": true, "approved_at": true, "expires_at": true,
	"run_id": true, "trace_id": true, "edge_id": true, "dir": true, "type": true, "tool": true, "kind": true,
	"role": true, "strategy": true, "status": true, "outcome": true, "effect": true, "code": true, "verdict": true,
}

// inJSON makes the replacements in the string values of JSON text, and leaves
// all else as it is.
func (r *Replacer) inJSON(data []byte) []byte {
	if !slices.ContainsFunc(r.rules, func(rule rule) bool { return bytes.Contains(data, rule.inJSON) }) {
		return data
	}
	out, key := make([]byte, 0, len(data)), ""
	for {
		start := bytes.IndexByte(data, '"')
		if start < 0 {
			return append(out, data...)
		}
		end := start + 1
		for ; end < len(data) && data[end] != '"'; end++ {
			if data[end] == '\\' {
				end++
			}
		}
		end = min(end+1, len(data))
		literal, rest := data[start:end], data[end:]
		out = append(out, data[:start]...)
		data = rest

		var text string
		if json.Unmarshal(literal, &text) == nil {
			if bytes.HasPrefix(rest, []byte(":")) {
				key = text
			} else if replaced := r.Replace(text); replaced != text && !structural[key] {
				literal = jsonString(replaced)
			}
		}
		out = append(out, literal...)
	}
}
