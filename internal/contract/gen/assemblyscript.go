package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

const asHeader = generatedNote + `
import { Condition } from "./condition";
import { Json } from "./json";
import { JsonWriter } from "./json-writer";
import { Box, Node, Page } from "./page";
import { Ref, readRef, readRefs, writeRef, writeRefs } from "./ref";
import { States, readStates, writeStates } from "./states";

/** The version of the contract that the kit speaks. */
export const CONTRACT = %d;
`

// asExtended lists the structs to which the kit adds methods, by extending NameFields.
var asExtended = []string{"Box", "Condition", "Node", "Page"}

func assemblyScript(m *model) []byte {
	w := &asWriter{model: m}
	w.printf(asHeader, m.Contract)
	for _, e := range m.Enums {
		w.enumeration(e)
	}
	w.states()
	for _, s := range m.Structs {
		w.class(s)
	}
	w.unicodeTables()
	return w.text
}

type asWriter struct {
	*model
	text []byte
}

func (w *asWriter) printf(format string, args ...any) { w.text = fmt.Appendf(w.text, format, args...) }

func (w *asWriter) comment(indent, doc string) {
	switch lines := strings.Split(doc, "\n"); {
	case doc == "":
	case len(lines) == 1:
		w.printf("%s/** %s */\n", indent, doc)
	default:
		w.printf("%s/**\n", indent)
		for _, line := range lines {
			w.printf("%s\n", strings.TrimRight(indent+" * "+strings.ReplaceAll(line, "\t", "    "), " "))
		}
		w.printf("%s */\n", indent)
	}
}

// enumeration writes strings, since a later host may send values that are not known yet.
func (w *asWriter) enumeration(e *enum) {
	w.printf("\n")
	w.comment("", e.Doc)
	w.printf("export type %s = string;\nexport namespace %[1]s {\n", e.Name)
	for _, c := range e.Values {
		w.comment("  ", c.Doc)
		w.printf("  export const %s = %q;\n", c.Name, c.Value)
	}
	w.printf("}\n")
}

func (w *asWriter) states() {
	w.printf("\n/** The bits of a node's `states`. */\nexport namespace State {\n")
	for bit, c := range w.States {
		w.comment("  ", c.Doc)
		w.printf("  export const %s: u64 = 1 << %d;\n", c.Name, bit)
	}
	w.printf("}\n\n/** The states' names in JSON, in the order of their bits. */\nexport const STATE_NAMES: StaticArray<string> = [\n")
	for _, c := range w.States {
		w.printf("  %q,\n", c.Value)
	}
	w.printf("];\n")
}

func (w *asWriter) class(s *structure) {
	name := s.Name
	if slices.Contains(asExtended, name) {
		name += "Fields"
	}
	var fields []asField
	var tests []string
	for _, f := range s.Fields {
		a := asFieldOf(f)
		fields, tests = append(fields, a), append(tests, a.isSet)
	}

	w.printf("\n")
	w.comment("", s.Doc)
	w.printf("export class %s {\n", name)
	for _, f := range fields {
		w.comment("  ", f.doc)
		w.printf("  %s: %s = %s;\n", f.name, f.typ, f.zero)
	}
	w.printf("\n  read(json: Json): void {\n")
	for _, f := range fields {
		w.printf("    this.%s = %s;\n", f.name, f.read)
	}
	w.printf("  }\n\n  write(out: JsonWriter): void {\n    out.open(\"{\");\n")
	for _, f := range fields {
		if f.omit {
			w.printf("    if (%s) %s;\n", f.isSet, f.write)
		} else {
			w.printf("    %s;\n", f.write)
		}
	}
	w.printf("    out.close(\"}\");\n  }\n")
	if w.omittedWhenZero(s) {
		w.printf("\n  get isSet(): bool {\n    return %s;\n  }\n", strings.Join(tests, " || "))
	}
	w.printf("}\n")
}

func (w *asWriter) omittedWhenZero(s *structure) bool {
	return slices.ContainsFunc(w.Structs, func(user *structure) bool {
		return slices.ContainsFunc(user.Fields, func(f field) bool { return f.Type == s.Name && f.Omit && !f.List && !f.Pointer })
	})
}

// An asField is a field's declaration, and the expressions that use it.
type asField struct {
	name, doc, typ, zero string
	read, write, isSet   string
	omit                 bool
}

var asTypes = map[kind]string{
	stringKind: "string", intKind: "i32", int32Kind: "i32", floatKind: "f64", boolKind: "bool",
	rawKind: "Json", refKind: "Ref", statesKind: "States",
}

func asFieldOf(f field) asField {
	a := asField{name: asName(f.Key), doc: fieldDoc(f, asName(f.Key)), typ: asTypes[f.Kind] + f.Type, omit: f.Omit}
	this, member, key := "this."+a.name, fmt.Sprintf("json.get(%q)", f.Key), fmt.Sprintf("out.key(%q)", f.Key)

	switch {
	case f.List:
		a.typ, a.zero, a.isSet = a.typ+"[]", "[]", this+".length > 0"
	case f.Pointer && f.Kind == floatKind: // a number cannot be null
		a.doc, a.zero, a.isSet = a.doc+" NaN is none.", "NaN", "!isNaN("+this+")"
	case f.Pointer:
		a.typ, a.zero, a.isSet = a.typ+" | null", "null", this+" != null"
	case f.Kind == structKind:
		a.zero, a.isSet = "new "+a.typ+"()", this+".isSet"
	case f.Kind == rawKind:
		a.zero, a.isSet = "Json.absent()", "!"+this+".isAbsent"
	case f.Kind == boolKind:
		a.zero, a.isSet = "false", this
	case f.Kind == stringKind || f.Kind == enumKind:
		a.zero, a.isSet = `""`, this+` != ""`
	default:
		a.zero, a.isSet = "0", this+" != 0"
	}

	a.read, a.write = member+".to<"+a.typ+">()", key+".value("+this+")"
	switch {
	case f.Pointer && f.Kind == floatKind:
		a.read = member + ".toFloatOr(NaN)"
	case f.Pointer:
		a.read = member + ".toOptional<" + f.Type + ">()"
	case f.Kind == rawKind && !f.List:
		a.read = member
	case f.Kind == refKind || f.Kind == statesKind: // numbers here, and text in JSON
		codec := strings.Replace(a.typ, "[]", "s", 1)
		a.read, a.write = "read"+codec+"("+member+")", "write"+codec+"("+key+", "+this+")"
	}
	return a
}

// asName turns a JSON key into camel case.
func asName(key string) string {
	if key == "private" { // a keyword
		return "isPrivate"
	}
	return camel(key)
}

// unicodeTables writes Go's own, so that the kit compares text as the host does.
func (w *asWriter) unicodeTables() {
	w.printf("\n// Unicode %s, in runs of four numbers: first, last, stride, value.\n", unicode.Version)
	classes := map[string]*unicode.RangeTable{
		"DIGIT": unicode.Digit, "FORMAT": unicode.Cf, "LETTER": unicode.Letter,
		"LOWER": unicode.Lower, "SPACE": unicode.White_Space, "UPPER": unicode.Upper,
	}
	for _, name := range slices.Sorted(maps.Keys(classes)) {
		w.table(name, func(r rune) rune {
			if unicode.Is(classes[name], r) {
				return 1
			}
			return 0
		})
	}
	w.table("TO_LOWER", func(r rune) rune { return unicode.ToLower(r) - r })
}

func (w *asWriter) table(name string, valueOf func(rune) rune) {
	w.printf("\n// @ts-ignore: decorator\n@lazy export const %s: StaticArray<i32> = [\n", name)
	for line := range slices.Chunk(runeRuns(valueOf), 5) {
		w.printf(" ")
		for _, run := range line {
			w.printf(" %#x, %#x, %d, %d,", run.first, run.last, run.stride, run.value)
		}
		w.printf("\n")
	}
	w.printf("];\n")
}

// A runeRun is evenly spaced characters that have one value.
type runeRun struct{ first, last, stride, value rune }

// runeRuns covers the characters whose value is not zero.
func runeRuns(valueOf func(rune) rune) (runs []runeRun) {
	for r := range unicode.MaxRune + 1 {
		value := valueOf(r)
		if value == 0 {
			continue
		}
		if len(runs) > 0 {
			run := &runs[len(runs)-1]
			if gap := r - run.last; value == run.value && (gap == run.stride || run.first == run.last && gap == 2) {
				run.last, run.stride = r, gap
				continue
			}
		}
		runs = append(runs, runeRun{r, r, 1, value})
	}
	return runs
}
