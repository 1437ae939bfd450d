package main

import (
	"cmp"
	"fmt"
	"strings"
)

const pythonHeader = `# Code generated from the types of the Go package sdk by internal/contract/gen. DO NOT EDIT.
"""The requests and replies of the six roles, and what is in them."""

from __future__ import annotations

import dataclasses
from collections.abc import Set
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from .page import Node, Page

CONTRACT = %d
"""The version of the contract that the kit speaks."""

Ref = str
"""The name of a node, such as "@e3". The empty text is no node."""

_SENT: Any = None  # the default of a page that the host always sends
`

// extended lists the structs to which the interpreters' kits add methods.
var extended = map[string]string{"Node": "NodeFields", "Page": "PageFields"}

// alwaysSent lists the pointers that are never nil in a run, so that authors need not test them.
var alwaysSent = map[string]bool{"InjectRequest.Page": true, "DistillRequest.Page": true, "VerifyRequest.Page": true, "VerifyRequest.Before": true}

// python returns the Python kit's types, and the table by which they cross to and from JSON.
func python(m *model) []byte {
	out := fmt.Appendf(nil, pythonHeader, m.Contract)
	literal := func(name, doc string, values []constant) {
		out = fmt.Appendf(out, "\n%s = Literal[\n", name)
		for _, c := range values {
			out = fmt.Appendf(out, "    %q,%s\n", c.Value, trailingComment("  # ", c.Doc))
		}
		out = fmt.Appendf(out, "]\n%s", docstring("", doc))
	}
	for _, e := range m.Enums {
		literal(e.Name, e.Doc, e.Values)
	}
	literal("State", "A fact about a node. They are in the order of their bits.", m.States)

	var table, names strings.Builder
	for _, s := range m.Structs {
		if s.Name == "Attr" {
			continue
		}
		out = fmt.Appendf(out, "\n\n@dataclasses.dataclass(kw_only=True)\nclass %s:\n%s\n", cmp.Or(extended[s.Name], s.Name), docstring("    ", s.Doc))
		fmt.Fprintf(&table, "    %q: (\n", s.Name)
		for _, f := range s.Fields {
			name := f.Key
			if name == "from" { // a keyword
				name += "_"
			}
			typ, zero := pythonType(f)
			if alwaysSent[s.Name+"."+f.Name] {
				typ, zero = f.Type, "_SENT"
			}
			out = fmt.Appendf(out, "    %s: %s = %s\n%s", name, typ, zero, docstring("    ", fieldDoc(f, name)))
			fmt.Fprintf(&table, "        (%q, %q, %q, %s),\n", name, f.Key, wireKind(f), pascal(fmt.Sprint(f.Omit)))
		}
		table.WriteString("    ),\n")
		if extended[s.Name] == "" {
			fmt.Fprintf(&names, "    %q,\n", s.Name)
		}
	}
	for _, e := range m.Enums {
		fmt.Fprintf(&names, "    %q,\n", e.Name)
	}
	out = fmt.Appendf(out, "\n\n__all__ = [\n    \"Ref\",\n    \"State\",\n%s]\n", &names)
	const fields = "# Each field's name, its key in JSON, its kind, and whether it is left out when it is empty.\nFIELDS: dict[str, tuple[tuple[str, str, str, bool], ...]]"
	return fmt.Appendf(out, "\n%s = {\n%s}\n", fields, &table)
}

// wireKind is a struct's name, or a word for a plain value. "[]" before it is a list, and "?" a value that may be absent.
func wireKind(f field) string {
	name := map[kind]string{intKind: "number", int32Kind: "number", floatKind: "number", boolKind: "boolean", rawKind: "?any", statesKind: "states", structKind: f.Type}[f.Kind]
	switch name = cmp.Or(name, "string"); {
	case name == "Attr":
		return "attrs"
	case f.List:
		return "[]" + name
	case f.Pointer:
		return "?" + name
	}
	return name
}

var pythonPlain = map[kind][2]string{
	stringKind: {"str", `""`}, intKind: {"int", "0"}, int32Kind: {"int", "0"}, floatKind: {"float", "0"}, boolKind: {"bool", "False"},
	rawKind: {"Any", "None"}, refKind: {"Ref", `""`}, statesKind: {"Set[State]", "frozenset()"},
}

func pythonType(f field) (typ, zero string) {
	factory := func(of string) string { return "dataclasses.field(default_factory=" + of + ")" }
	typ, zero = cmp.Or(pythonPlain[f.Kind][0], f.Type), pythonPlain[f.Kind][1]
	switch {
	case f.Type == "Attr":
		return "dict[str, str]", factory("dict")
	case f.List:
		return "list[" + typ + "]", factory("list")
	case f.Pointer:
		return typ + " | None", "None"
	case f.Kind == structKind:
		return typ, factory(typ)
	case f.Kind == enumKind:
		return typ + ` | Literal[""]`, `""`
	}
	return typ, zero
}

// fieldDoc begins with the field's name in the kit, where the comment begins with Go's.
func fieldDoc(f field, name string) string {
	if rest, named := strings.CutPrefix(f.Doc, f.Name+" "); named {
		return "`" + name + "` " + rest
	}
	return f.Doc
}

func docstring(indent, doc string) (text string) {
	if doc == "" {
		return ""
	}
	if strings.HasSuffix(doc, `"`) {
		doc += "."
	}
	for line := range strings.Lines(`"""` + strings.ReplaceAll(doc, "\t", "    ") + `"""`) {
		text += strings.TrimRight(indent+line, " \n") + "\n"
	}
	return text
}

func trailingComment(mark, doc string) string {
	if doc == "" {
		return ""
	}
	return mark + strings.ReplaceAll(doc, "\n", " ")
}
