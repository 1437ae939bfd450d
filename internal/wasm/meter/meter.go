// Package meter rewrites a WebAssembly module so that it cannot run for long
// without calling a checkpoint, where the host can stop it.
//
// wazero's own time limit leaves the compiled code at every loop header. Go
// compiles each jump to a loop, so that makes Go plugins several times slower,
// and it still misses recursion without loops. Here loops and calls count down
// a global instead, and leave only when it runs out.
package meter

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// A Module is a rewritten module.
type Module struct {
	Code []byte
	// Checkpoint is the index of the function for the host to listen to.
	Checkpoint uint32
	// Imports holds the names of the modules that it imports from.
	Imports map[string]bool
	// Memory is the size in bytes that its memory starts with.
	Memory uint64
	Names  Names
}

// ErrNotWasm reports bytes that do not begin as a module does.
var ErrNotWasm = errors.New("it is not a WebAssembly module; give the .wasm file that the plugin's build makes")

var (
	errComponent = errors.New("it is a WebAssembly component, as componentize-py and jco make, and the host runs only core modules; " +
		"build for wasm32-wasip1, or start from `harness plugin new`, which has kits for Python and JavaScript")
	errExceptions = errors.New("it uses WebAssembly's exception handling, which the host does not run; " +
		"build without that, as with -fno-exceptions and no setjmp in C++, or panic = \"abort\" in Rust")
)

const header = "\x00asm\x01\x00\x00\x00"

// isComponent goes by the header's last two bytes, which are a component's layer.
func isComponent(code []byte) bool {
	return len(code) >= len(header) && string(code[:4]) == header[:4] && string(code[6:8]) == "\x01\x00"
}

// Section ids.
const (
	customSection    = 0
	typeSection      = 1
	importSection    = 2
	functionSection  = 3
	tableSection     = 4
	memorySection    = 5
	globalSection    = 6
	startSection     = 8
	codeSection      = 10
	dataSection      = 11
	dataCountSection = 12
	tagSection       = 13
)

// sectionOrder is the order in which sections must stand.
var sectionOrder = []byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 10, 11}

const (
	pageSize     = 64 << 10
	maxTableSize = 1 << 20 // tables lie outside the memory limit
	maxLocals    = 50_000  // as in browsers
)

// Rewrite adds the metering. It only appends types, functions and a global,
// so every index that the code uses keeps its meaning.
func Rewrite(code []byte) (*Module, error) {
	if isComponent(code) {
		return nil, errComponent
	}
	if !bytes.HasPrefix(code, []byte(header)) {
		return nil, ErrNotWasm
	}
	m := &Module{Imports: map[string]bool{}}
	sections, err := m.split(code[len(header):])
	if err != nil {
		return nil, err
	}
	imported, err := m.readImports(sections[importSection])
	if err != nil {
		return nil, err
	}
	if err := m.readSizes(sections[memorySection], sections[tableSection]); err != nil {
		return nil, err
	}

	types := count(sections[typeSection])
	m.Checkpoint = imported + count(sections[functionSection])
	fuel := newFuel(count(sections[globalSection]), m.Checkpoint)
	if sections[codeSection], err = fuel.meterBodies(sections[codeSection]); err != nil {
		return nil, err
	}
	sections[typeSection] = extend(sections[typeSection], checkpointType, burnType)
	sections[functionSection] = extend(sections[functionSection], appendIndex(nil, types), appendIndex(nil, types+1))
	sections[globalSection] = extend(sections[globalSection], fuelGlobal)
	sections[codeSection] = extend(sections[codeSection], fuel.checkpointBody(), fuel.burnBody())
	// Code that names a segment is valid only with a count of them.
	if sections[dataSection] != nil && sections[dataCountSection] == nil {
		sections[dataSection] = joinSegments(sections[dataSection])
	}

	m.Code = append(make([]byte, 0, len(code)+len(sections[codeSection])/4), header...)
	for _, id := range sectionOrder {
		if body, ok := sections[id]; ok {
			m.Code = appendSized(append(m.Code, id), body)
		}
	}
	return m, nil
}

// split takes a module apart. Of the custom sections it keeps only the names.
func (m *Module) split(data []byte) (sections map[byte][]byte, err error) {
	sections = map[byte][]byte{}
	for r := (&reader{data: data}); r.more(); {
		id, body := r.byte(), r.sized()
		_, twice := sections[id]
		switch {
		case r.err != nil:
			return nil, r.err
		case id == customSection:
			if names, ok := bytes.CutPrefix(body, []byte("\x04name")); ok {
				m.Names = bytes.Clone(names)
			}
		case id == tagSection:
			return nil, errExceptions
		case twice || bytes.IndexByte(sectionOrder, id) < 0:
			return nil, fmt.Errorf("section %d is repeated or not supported", id)
		case id != startSection && id != dataCountSection && overcounts(body):
			return nil, errCutShort // wazero would allocate for them all
		default:
			sections[id] = body
		}
	}
	return sections, nil
}

// readImports returns the number of imported functions. The host offers
// nothing else to import.
func (m *Module) readImports(section []byte) (uint32, error) {
	r, n := entries(section)
	for i := uint32(0); i < n && r.err == nil; i++ {
		module, name := r.sized(), r.sized()
		const function, tag = 0, 4
		if kind := r.byte(); kind == tag {
			return 0, errExceptions
		} else if kind != function {
			return 0, fmt.Errorf("it imports %q from %q, which is not a function", name, module)
		}
		r.index()
		m.Imports[string(module)] = true
	}
	return n, r.err
}

func (m *Module) readSizes(memories, tables []byte) error {
	if r, n := entries(memories); n > 0 {
		m.Memory = uint64(r.minimum()) * pageSize
	}
	total := uint64(0)
	r, n := entries(tables)
	for i := uint32(0); i < n && r.err == nil; i++ {
		r.byte()
		total += uint64(r.minimum())
	}
	if total > maxTableSize {
		return fmt.Errorf("its tables have %d entries; the limit is %d", total, maxTableSize)
	}
	return r.err
}

// entries opens a section that is a list, which may be absent.
func entries(section []byte) (*reader, uint32) {
	r := &reader{data: section}
	if section == nil {
		return r, 0
	}
	return r, r.index()
}

func count(section []byte) uint32 {
	_, n := entries(section)
	return n
}

// overcounts reports whether a list claims more entries than it has bytes for.
func overcounts(section []byte) bool {
	r, n := entries(section)
	return r.err != nil || uint64(n) > uint64(len(section)-r.at)
}

// extend adds entries to a section that is a list.
func extend(section []byte, added ...[]byte) []byte {
	r, n := entries(section)
	return bytes.Join(append([][]byte{appendIndex(nil, n+uint32(len(added))), section[r.at:]}, added...), nil)
}

func appendIndex(dst []byte, n uint32) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func appendSized(dst, body []byte) []byte {
	return append(appendIndex(dst, uint32(len(body))), body...)
}

// Names is a module's name section. It is read only after a trap, so a huge or
// broken one costs nothing and stops nothing.
type Names []byte

const functionNames = 1 // the subsection

// Function returns a function's name, or "".
func (n Names) Function(index uint32) string {
	for r := (&reader{data: n}); r.more(); {
		if id, body := r.byte(), r.sized(); id == functionNames {
			for list, _ := entries(body); list.more(); {
				if at, name := list.index(), list.sized(); at == index {
					return string(name)
				}
			}
		}
	}
	return ""
}
