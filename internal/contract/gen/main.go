// Command gen writes what follows from the types of package sdk: the JSON
// Schemas, and the types of the other kits.
package main

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

func main() {
	root := os.Args[1]
	files, err := generate(root)
	if err != nil {
		log.Fatal(err)
	}
	for path, text := range files {
		if err := os.WriteFile(filepath.Join(root, path), text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the files by their paths from the repository's root.
func generate(root string) (map[string][]byte, error) {
	m, err := readModel(filepath.Join(root, "sdk"))
	if err != nil {
		return nil, err
	}
	files, err := schemas(m)
	if err != nil {
		return nil, err
	}
	files["sdk/rust/src/types.rs"] = rust(m)
	files["sdk/assemblyscript/types.ts"] = assemblyScript(m)
	files["sdk/python/kit/contract.py"] = python(m)
	files["sdk/javascript/kit/contract.js"], files["sdk/javascript/kit/types.d.ts"] = javaScript(m), typeScript(m)
	return files, nil
}

// A model is the contract's types, in no language's terms.
type model struct {
	Contract int
	Roles    []role
	// Structs holds each struct after those that it uses. Embedded ones are
	// flattened into their users, as in JSON.
	Structs []*structure
	Enums   []*enum
	// States are in the order of their bits, with their names in JSON as values.
	States []constant

	declared map[string]*doc.Type
	structs  map[string]*structure
	enums    map[string]*enum
}

// A role names the structs of its request and reply.
type role struct{ Name, Export, Request, Reply string }

type structure struct {
	Name, Doc string
	Fields    []field // in the order in which they are written
}

type field struct {
	Name, Key, Doc string // Name is Go's, and Key is JSON's
	Kind           kind
	Type           string // the name of the enum or struct
	List, Pointer  bool
	// Omit leaves the field out when it is nil, empty, zero, or a struct of zeros.
	Omit bool
}

type kind int

const (
	stringKind kind = iota
	intKind
	int32Kind
	floatKind
	boolKind
	rawKind    // any JSON
	refKind    // a number, which JSON has as "@e3", or as "" for zero
	statesKind // bits, which JSON has as a list of names
	enumKind
	structKind
)

var plainKinds = map[string]kind{
	"string": stringKind, "int": intKind, "int32": int32Kind, "float64": floatKind, "bool": boolKind,
	"RawMessage": rawKind, "Ref": refKind, "States": statesKind,
}

// An enum is a string with known values. Later contracts may add to them.
type enum struct {
	Name, Doc string
	Values    []constant
}

type constant struct{ Name, Value, Doc string }

// readModel reads the source of package sdk, since only that has the comments.
func readModel(dir string) (*model, error) {
	names, _ := filepath.Glob(filepath.Join(dir, "*.go")) // the pattern is sound
	set := token.NewFileSet()
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(set, name, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	pkg, err := doc.NewFromFiles(set, files, "sdk")
	if err != nil {
		return nil, err
	}
	m := &model{Contract: sdk.Contract, declared: map[string]*doc.Type{}, structs: map[string]*structure{}, enums: map[string]*enum{}}
	for _, t := range pkg.Types {
		m.declared[t.Name] = t
	}
	m.add("Manifest")
	for _, r := range sdk.Roles() {
		title := pascal(string(r))
		m.Roles = append(m.Roles, role{string(r), r.Export(), title + "Request", title + "Reply"})
		m.add(title + "Request")
		m.add(title + "Reply")
	}
	m.States = constantsOf(m.declared["States"])
	for bit := range m.States {
		m.States[bit].Value = sdk.States(1 << bit).Names()[0]
	}
	return m, nil
}

// add takes in a type, after those that it uses.
func (m *model) add(name string) kind {
	if k, plain := plainKinds[name]; plain {
		return k
	}
	t := m.declared[name]
	if t == nil {
		panic(fmt.Sprintf("the contract uses the type %s; add it to plainKinds and to each emitter", name))
	}
	if _, isStruct := underlying(t).(*ast.StructType); !isStruct {
		if m.enums[name] == nil {
			m.enums[name] = &enum{name, plainDoc(t.Doc), constantsOf(t)}
			m.Enums = append(m.Enums, m.enums[name])
		}
		return enumKind
	}
	if m.structs[name] == nil {
		m.structs[name] = &structure{name, plainDoc(t.Doc), m.fieldsOf(t)}
		m.Structs = append(m.Structs, m.structs[name])
	}
	return structKind
}

func underlying(t *doc.Type) ast.Expr { return t.Decl.Specs[0].(*ast.TypeSpec).Type }

func (m *model) fieldsOf(t *doc.Type) (fields []field) {
	for _, source := range underlying(t).(*ast.StructType).Fields.List {
		if len(source.Names) == 0 {
			fields = append(fields, m.fieldsOf(m.declared[source.Type.(*ast.Ident).Name])...)
			continue
		}
		key, options, _ := strings.Cut(reflect.StructTag(strings.Trim(source.Tag.Value, "`")).Get("json"), ",")
		f := field{Name: source.Names[0].Name, Key: key, Doc: plainDoc(source.Doc.Text() + source.Comment.Text()), Omit: options != ""}
		expr := source.Type
		switch outer := expr.(type) {
		case *ast.ArrayType:
			f.List, expr = true, outer.Elt
		case *ast.StarExpr:
			f.Pointer, expr = true, outer.X
		case *ast.SelectorExpr:
			expr = outer.Sel
		}
		name := expr.(*ast.Ident).Name
		if f.Kind = m.add(name); f.Kind >= enumKind {
			f.Type = name
		}
		fields = append(fields, f)
	}
	return fields
}

func constantsOf(t *doc.Type) (all []constant) {
	for _, group := range t.Consts {
		for _, spec := range group.Decl.Specs {
			value := spec.(*ast.ValueSpec)
			c := constant{Name: value.Names[0].Name, Doc: plainDoc(value.Doc.Text() + value.Comment.Text())}
			if len(value.Values) > 0 {
				if literal, ok := value.Values[0].(*ast.BasicLit); ok {
					c.Value, _ = strconv.Unquote(literal.Value) // it has been parsed
				}
			}
			all = append(all, c)
		}
	}
	return all
}

func pascal(snake string) (name string) {
	for word := range strings.SplitSeq(snake, "_") {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

var withoutLinks = strings.NewReplacer("[", "", "]", "")

func plainDoc(text string) string { return withoutLinks.Replace(strings.TrimSpace(text)) }
