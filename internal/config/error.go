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

// An origin is the file that a configuration came from, with the line and value of each key.
type origin struct {
	file   string
	lines  map[string]int    // by path id
	order  map[string]int    // of the paths in the file, which tells apart those of one line
	values map[string]string // of the plain values, by path id
}

// Locate returns where a key is set, as in Locate("plugins", "distill", "use").
// An item of a list is named by its index, from "0". For a key that the file
// lacks it gives the nearest table above it, or else line 0. The file is empty
// if none was loaded.
func (c *Config) Locate(key ...string) (file string, line int) {
	if c.origin == nil {
		return "", 0
	}
	return c.origin.file, c.origin.line(key)
}

func (o *origin) line(p path) int {
	for ; o != nil && len(p) > 0; p = p[:len(p)-1] {
		if line, found := o.lines[p.id()]; found {
			return line
		}
	}
	return 0
}

func (o *origin) errorAt(p path, message, fix string) *Error {
	if o == nil {
		return &Error{Message: message, Fix: fix}
	}
	return &Error{File: o.file, Line: o.line(p), Message: message, Fix: fix}
}

// badValue names the file and line only if the value came from there, and not from a flag.
func (o *origin) badValue(p path, value any, message, fix string) *Error {
	if o == nil || o.values[p.id()] != fmt.Sprint(value) {
		return &Error{Message: message, Fix: fix}
	}
	return o.errorAt(p, message, fix)
}

// has reports whether the file sets a plain value.
func (o *origin) has(p path) bool {
	if o == nil {
		return false
	}
	_, written := o.values[p.id()]
	return written
}

// update notes the new form of a value that the file sets, so that badValue still recognises it.
func (o *origin) update(p path, value any) {
	if o.has(p) {
		o.values[p.id()] = fmt.Sprint(value)
	}
}
