package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/internal/suggest"
)

// An Error is a mistake in the configuration.
type Error struct {
	File    string // empty if the value came from a flag
	Line    int    // zero if unknown
	Message string
	Fix     string

	cause error
}

func (e *Error) Error() string {
	text := e.Message
	if e.Fix != "" {
		text += "; " + e.Fix
	}
	switch {
	case e.File == "":
		return text
	case e.Line == 0:
		return e.File + ": " + text
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, text)
}

// Unwrap returns the system's error if the file could not be read.
func (e *Error) Unwrap() error { return e.cause }

// A path leads to a key. An item of a list is named by its index.
type path []string

func (p path) to(key string) path { return append(slices.Clip(p), key) }
func (p path) item(i int) path    { return p.to(strconv.Itoa(i)) }
func (p path) id() string         { return strings.Join(p, "\x00") }

// table names the path as its header is written.
func (p path) table() string {
	if parent, isItem := p.cutIndex(); isItem {
		return "[" + parent.table() + "]"
	}
	keys := slices.DeleteFunc(slices.Clone(p), func(key string) bool { return strings.Trim(key, "0123456789") == "" && p[0] == "tasks" })
	return "[" + strings.Join(keys, ".") + "]"
}

// String names the key for a person: `steps in [budget]`.
func (p path) String() string {
	if parent, isItem := p.cutIndex(); isItem {
		return "an item of " + parent.String()
	}
	if len(p) == 1 {
		return p[0]
	}
	return p.key() + " in " + p[:len(p)-1].table()
}

func (p path) key() string { return p[len(p)-1] }

func (p path) cutIndex() (path, bool) {
	if len(p) < 2 {
		return p, false
	}
	_, err := strconv.Atoi(p.key())
	return p[:len(p)-1], err == nil
}

// nearOrAll is the fix for a word that is not among the known ones.
func nearOrAll(word string, known []string) string {
	if near := suggest.Closest(word, known); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of: " + strings.Join(known, ", ")
}
