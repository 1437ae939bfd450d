// Package wasmtest assembles small modules, for tests of what no compiler would emit.
package wasmtest

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Code is a run of instructions.
type Code = []byte

// Value types.
const (
	I32 = 0x7f
	I64 = 0x7e
)

// A Module has one memory, one table and one mutable i32 global.
type Module struct {
	Imports []Import
	// Funcs are numbered after the imports. Each has one i32 local after its parameters.
	Funcs []Func
	// Start adds a last function, which runs when the module is instantiated.
	Start        Code
	Pages, Table int
	// Data is at address zero.
	Data []byte
}

// An Import is an imported function.
type Import struct {
	Module, Name    string
	Params, Results []byte
}

// A Func is a function, which is exported if it has a name.
type Func struct {
	Name            string
	Params, Results []byte
	Body            Code
}

// Bytes returns the module in the binary format.
func (m Module) Bytes() []byte {
	var types, imports, funcs, bodies [][]byte
	signature := func(params, results []byte) []byte {
		types = append(types, Join([]byte{0x60}, sized(params), sized(results)))
		return index(len(types) - 1)
	}
	for _, f := range m.Imports {
		imports = append(imports, Join(sized([]byte(f.Module)), sized([]byte(f.Name)), []byte{0}, signature(f.Params, f.Results)))
	}
	var start []byte
	if m.Start != nil {
		start = section(8, index(len(m.Imports)+len(m.Funcs)))
		m.Funcs = append(slices.Clip(m.Funcs), Func{Body: m.Start})
	}
	exports := [][]byte{[]byte("\x06memory\x02\x00")}
	for i, f := range m.Funcs {
		funcs = append(funcs, signature(f.Params, f.Results))
		bodies = append(bodies, sized(Join([]byte{1, 1, I32}, f.Body, end)))
		if f.Name != "" {
			exports = append(exports, Join(sized([]byte(f.Name)), []byte{0}, index(len(m.Imports)+i)))
		}
	}
	return Join([]byte("\x00asm\x01\x00\x00\x00"),
		section(1, list(types...)), section(2, list(imports...)), section(3, list(funcs...)),
		section(4, list(Join([]byte{0x70, 0}, index(m.Table)))),
		section(5, list(Join([]byte{0}, index(max(1, m.Pages))))),
		section(6, list(Join([]byte{I32, 1}, Const(0), end))),
		section(7, list(exports...)), start, section(10, list(bodies...)),
		section(11, list(Join([]byte{0}, Const(0), end, sized(m.Data)))))
}

var end = Code{0x0b}

// Instructions with no operands of their own.
var (
	Trap = Code{0x00}
	Drop = Code{0x1a}
	Grow = Code{0x40, 0}       // memory.grow
	Fill = Code{0xfc, 0x0b, 0} // memory.fill
)

// Join joins instructions.
func Join(parts ...Code) Code { return bytes.Join(parts, nil) }

// Const pushes i32 constants.
func Const(values ...int32) (code Code) {
	for _, n := range values {
		for code = append(code, 0x41); n < -64 || n > 63; n >>= 7 {
			code = append(code, byte(n)|0x80)
		}
		code = append(code, byte(n)&0x7f)
	}
	return code
}

// Call calls a function.
func Call(f int) Code { return Join(Code{0x10}, index(f)) }

// Forever repeats the body.
func Forever(body ...Code) Code { return Join(Code{0x03, 0x40}, Join(body...), Code{0x0c, 0}, end) }

// If runs the body if the top of the stack is not zero.
func If(body ...Code) Code { return Join(Code{0x04, 0x40}, Join(body...), end) }

func index(n int) []byte                  { return binary.AppendUvarint(nil, uint64(n)) }
func sized(body []byte) []byte            { return Join(index(len(body)), body) }
func list(entries ...[]byte) []byte       { return Join(index(len(entries)), Join(entries...)) }
func section(id byte, body []byte) []byte { return Join([]byte{id}, sized(body)) }
