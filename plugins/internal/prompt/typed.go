package prompt

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wasmharness/harness/sdk"
)

const (
	mask = "[typed text]"
	// Text shorter than this is masked only as a word, or "a" would take
	// every message apart.
	distinctive = 4
)

// Typed is the text that a run types, which must stay out of anything that is
// logged. Pages echo it and goals repeat it, so it can turn up anywhere.
type Typed []string

// TypedIn collects what the steps typed, or tried to.
func TypedIn(history []sdk.Step) Typed {
	var typed Typed
	for _, s := range history {
		if s.Kind != sdk.Fill && s.Kind != sdk.Type && s.Kind != "" {
			continue
		}
		var args struct{ Text string }
		if json.Unmarshal(s.Call.Arguments, &args) == nil {
			typed = append(typed, args.Text)
		}
	}
	return typed
}

// Mask puts s on one line, with the typed text replaced whatever its case,
// as it stands or as [sdk.Quote] escapes it.
func (t Typed) Mask(s string) string {
	var forms []string
	for _, text := range t {
		if plain := OneLine(text); plain != "" {
			quoted := sdk.Quote(text)
			forms = append(forms, plain, OneLine(quoted[1:len(quoted)-1]))
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return len(b) - len(a) })

	s = OneLine(s)
	var b strings.Builder
	for at := 0; at < len(s); {
		// A judge's reason is masked again when the planner passes it on.
		if strings.HasPrefix(s[at:], mask) {
			b.WriteString(mask)
			at += len(mask)
		} else if i := slices.IndexFunc(forms, func(form string) bool { return occursAt(s, at, form) }); i >= 0 {
			b.WriteString(mask)
			at += len(forms[i])
		} else {
			b.WriteByte(s[at])
			at++
		}
	}
	return b.String()
}

// Quote masks s, shortens it and quotes it.
func (t Typed) Quote(s string) string { return sdk.Quote(Clip(t.Mask(s), 80)) }

func occursAt(s string, at int, text string) bool {
	end := at + len(text)
	if end > len(s) || !strings.EqualFold(s[at:end], text) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(s[:at])
	after, _ := utf8.DecodeRuneInString(s[end:])
	return len(text) >= distinctive || !inWord(before) && !inWord(after)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
