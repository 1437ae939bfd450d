package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const maxDepth = 32

// An outline holds what the TOML library does not report: where each key and item is, and
// mistakes that are valid TOML. The scan ends on any text, but is right only for valid TOML.
type outline struct {
	lines   map[string]int  // by path id
	order   map[string]int  // in which the paths first appear
	spans   map[string]span // of the values, by path id
	tails   map[string]tail // of the tables, by path id
	mistake *Error
	tooDeep *Error

	size  int
	rest  string
	line  int
	items map[string]int // how many tables each [[list]] has so far
}

// A span is a range of bytes in the text.
type span struct{ start, end int }

// A tail is where a table's next key would go.
type tail struct {
	at     int // after its last value, or within its header, or after its brace
	depth  int // how many parts of a key's path the header or enclosing table gives
	inline bool
}

func scan(text string) *outline {
	o := &outline{
		size: len(text), rest: text, line: 1,
		lines: map[string]int{}, order: map[string]int{}, spans: map[string]span{}, tails: map[string]tail{}, items: map[string]int{},
	}
	var table path
	for o.skipBlanks(); o.rest != ""; o.skipBlanks() {
		if o.rest[0] == '[' {
			table = o.header()
		} else {
			o.pair(table, false)
		}
	}
	return o
}

var (
	blanksToken = regexp.MustCompile(`^(?:\s|#.*)*`)
	stringToken = regexp.MustCompile(`^(?:"""(?s:\\.|[^\\])*?"{3,5}|'''(?s:.)*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*')`)
	bareKey     = regexp.MustCompile(`^[\w-]+`)
	plainValue  = regexp.MustCompile(`^[^,\]}#\n]+`)
	drivePath   = regexp.MustCompile(`^"+[A-Za-z]:\\[^\\"]`)
)

func (o *outline) advance(n int) string {
	token := o.rest[:n]
	o.rest, o.line = o.rest[n:], o.line+strings.Count(token, "\n")
	return token
}

func (o *outline) offset() int { return o.size - len(o.rest) }

func (o *outline) skipBlanks() { o.advance(len(blanksToken.FindString(o.rest))) }

// token takes a string or a match of bare. With neither, the text is not TOML,
// and scanning ends.
func (o *outline) token(bare *regexp.Regexp) string {
	o.skipBlanks()
	pattern := bare
	if strings.HasPrefix(o.rest, `"`) || strings.HasPrefix(o.rest, "'") {
		pattern = stringToken
	}
	n := len(pattern.FindString(o.rest))
	if n == 0 {
		o.rest = ""
	}
	return o.advance(n)
}

func (o *outline) take(mark string) bool {
	o.skipBlanks()
	rest, found := strings.CutPrefix(o.rest, mark)
	o.rest = rest
	return found
}

// note records the line on which a path is first seen.
func (o *outline) note(p path) {
	if len(p) > maxDepth && o.tooDeep == nil {
		o.rest = ""
		o.tooDeep = &Error{Line: o.line, Message: fmt.Sprintf("tables or lists are nested more than %d deep", maxDepth), Fix: "flatten them"}
	}
	if _, seen := o.lines[p.id()]; !seen {
		o.lines[p.id()], o.order[p.id()] = o.line, len(o.order)
	}
}

// key reads a dotted key. A part that names a [[list]] stands for its latest table.
func (o *outline) key(p path) path {
	for more := true; more; more = o.take(".") {
		if n := o.items[p.id()]; n > 0 {
			p = p.item(n - 1)
		}
		name := o.token(bareKey)
		if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
			name = unquoted
		} else {
			name = strings.Trim(name, `'"`)
		}
		p = p.to(name)
		o.note(p)
	}
	return p
}

func (o *outline) header() path {
	o.take("[")
	isList := o.take("[")
	p := o.key(nil)
	if isList {
		n := o.items[p.id()]
		o.items[p.id()]++
		p = p.item(n)
	}
	o.lines[p.id()], o.tails[p.id()] = o.line, tail{at: o.offset(), depth: len(p)}
	for o.take("]") {
	}
	return p
}

func (o *outline) pair(table path, inline bool) {
	p := o.key(table)
	o.take("=")
	o.value(p)
	for n := len(table); n < len(p); n++ {
		o.tails[p[:n].id()] = tail{o.offset(), len(table), inline}
	}
}

func (o *outline) value(p path) {
	o.skipBlanks()
	start := o.offset()
	switch {
	case o.take("["):
		for i := 0; !o.take("]") && o.rest != ""; i++ {
			o.note(p.item(i))
			o.value(p.item(i))
			o.take(",")
		}
	case o.take("{"):
		o.tails[p.id()] = tail{o.offset(), len(p), true}
		for !o.take("}") && o.rest != "" {
			o.pair(p, true)
			o.take(",")
		}
	default:
		// In "C:\temp\new" both escapes are valid: a tab and a newline.
		line := o.line
		if drivePath.MatchString(o.token(plainValue)) && o.mistake == nil {
			o.mistake = &Error{Line: line, Message: windowsPath, Fix: windowsPathFix}
		}
	}
	o.spans[p.id()] = span{start, o.offset()}
}
