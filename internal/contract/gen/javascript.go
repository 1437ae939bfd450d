package main

import (
	"cmp"
	"fmt"
)

const generatedNote = "// Code generated from the types of the Go package sdk by internal/contract/gen. DO NOT EDIT.\n"

func camel(key string) string { return key[:1] + pascal(key)[1:] }

// javaScript returns the table by which the JavaScript kit's objects cross to and from JSON.
func javaScript(m *model) []byte {
	out := fmt.Appendf(nil, "%s\n/** The version of the contract that the kit speaks. */\nexport const CONTRACT = %d;\n", generatedNote, m.Contract)
	out = append(out, "\n/** The states, in the order of their bits. @type {import('./types.js').State[]} */\nexport const STATES = [\n"...)
	for _, c := range m.States {
		out = fmt.Appendf(out, "  %q,\n", c.Value)
	}
	out = append(out, `];

/**
 * Each field's name, its key in JSON, its kind, and whether it is left out when it is empty.
 * @type {Record<string, [string, string, string, boolean][]>}
 */
export const FIELDS = {
`...)
	for _, s := range m.Structs {
		out = fmt.Appendf(out, "  %s: [\n", s.Name)
		for _, f := range s.Fields {
			out = fmt.Appendf(out, "    [%q, %q, %q, %t],\n", camel(f.Key), f.Key, wireKind(f), f.Omit)
		}
		out = append(out, "  ],\n"...)
	}
	return append(out, "};\n"...)
}

const typeScriptHeader = generatedNote + `
import type { Node, Page } from "./page.js";

/** The name of a node, such as "@e3". The empty text is no node. */
export type Ref = string;

/** A value in which any field may be left out, as in a reply. */
export type Draft<T> = T extends Page | Node | ReadonlySet<unknown>
  ? T
  : T extends (infer Item)[]
    ? Draft<Item>[]
    : T extends object
      ? { [Key in keyof T]?: Draft<T[Key]> }
      : T;
`

// typeScript returns the declarations that editors and tsc read.
func typeScript(m *model) []byte {
	w := &asWriter{model: m, text: []byte(typeScriptHeader)}
	union := func(name, doc string, values []constant) {
		w.printf("\n")
		w.comment("", doc)
		w.printf("export type %s =\n", name)
		for _, c := range values {
			w.printf("  | %q%s\n", c.Value, trailingComment(" // ", c.Doc))
		}
	}
	for _, e := range m.Enums {
		union(e.Name, e.Doc, e.Values)
	}
	union("State", "A fact about a node.", m.States)
	for _, s := range m.Structs {
		if s.Name == "Attr" {
			continue
		}
		w.printf("\n")
		w.comment("", s.Doc)
		w.printf("export interface %s {\n", cmp.Or(extended[s.Name], s.Name))
		for _, f := range s.Fields {
			typ, optional := typeScriptType(f), ""
			if f.Pointer && !alwaysSent[s.Name+"."+f.Name] {
				optional = "?"
			}
			w.comment("  ", fieldDoc(f, camel(f.Key)))
			w.printf("  %s%s: %s;\n", camel(f.Key), optional, typ)
		}
		w.printf("}\n")
	}
	return w.text
}

var typeScriptPlain = map[kind]string{
	stringKind: "string", intKind: "number", int32Kind: "number", floatKind: "number", boolKind: "boolean",
	rawKind: "any", refKind: "Ref", statesKind: "ReadonlySet<State>",
}

func typeScriptType(f field) string {
	switch typ := cmp.Or(typeScriptPlain[f.Kind], f.Type); {
	case f.Type == "Attr":
		return "Record<string, string>"
	case f.List:
		return typ + "[]"
	case f.Kind == enumKind:
		return typ + ` | ""`
	default:
		return typ
	}
}
