package script

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// In these tables the key's own name comes first, then what else people call it.
var (
	modifiers = []string{"Control|ctrl", "Shift", "Alt|option", "Meta|cmd|command"}
	namedKeys = []string{
		"Enter|return", "Tab", "Escape|esc", "Space|spacebar", "Backspace", "Delete|del", "Insert",
		"Home", "End", "PageUp", "PageDown",
		"ArrowUp|up|uparrow", "ArrowDown|down|downarrow", "ArrowLeft|left|leftarrow", "ArrowRight|right|rightarrow",
	}
)

// parseKey gives a key or a chord its usual spelling: "ctrl + A" is "Control+a".
func parseKey(text string) (chord string, ok bool) {
	key := strings.ReplaceAll(text, " ", "")
	for at := strings.IndexAny(key, "+-"); at > 0; at = strings.IndexAny(key, "+-") {
		modifier := keyName(modifiers, key[:at])
		if modifier == "" {
			return "", false
		}
		chord, key = chord+modifier+"+", key[at+1:]
	}
	if name := keyName(namedKeys, key); name != "" {
		return chord + name, true
	}
	if digits, found := strings.CutPrefix(strings.ToUpper(key), "F"); found {
		if n, err := strconv.Atoi(digits); err == nil && 1 <= n && n <= 12 {
			return chord + "F" + strconv.Itoa(n), true
		}
	}
	if chord != "" && chord != "Shift+" {
		key = strings.ToLower(key)
	}
	return chord + key, utf8.RuneCountInString(key) == 1
}

func keyName(table []string, said string) string {
	for _, names := range table {
		if (phrase{{text: said}}).is(names) {
			name, _, _ := strings.Cut(names, "|")
			return name
		}
	}
	return ""
}
