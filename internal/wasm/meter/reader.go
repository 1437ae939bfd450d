package meter

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

const (
	opBlock         = 0x02
	opLoop          = 0x03
	opIf            = 0x04
	opEnd           = 0x0b
	opBranch        = 0x0c
	opBranchIf      = 0x0d
	opBranchTable   = 0x0e
	opCall          = 0x10
	opCallIndirect  = 0x11
	opTypedSelect   = 0x1c
	opLocalGet      = 0x20
	opLocalSet      = 0x21
	opGlobalGet     = 0x23
	opGlobalSet     = 0x24
	opI32Const      = 0x41
	opI64Const      = 0x42
	opF32Const      = 0x43
	opF64Const      = 0x44
	opI32LessThan   = 0x48
	opI32Sub        = 0x6b
	opI32ShiftRight = 0x76
	opMiscPrefix    = 0xfc
	opVectorPrefix  = 0xfd
)

// An effect is what an instruction means for metering.
type effect int

const (
	plain effect = iota
	loops
	transfers // a branch or a call
	movesBulk // takes time in step with its last operand
	setsGlobal
)

// reader decodes the binary format. After its first error it is at the end of the input.
type reader struct {
	data []byte
	at   int
	err  error
}

var errCutShort = errors.New("it is cut short or corrupt")

func (r *reader) more() bool { return r.at < len(r.data) }

func (r *reader) fail(err error) {
	r.at = len(r.data)
	if r.err == nil {
		r.err = err
	}
}

func (r *reader) take(n uint32) []byte {
	if uint64(n) > uint64(len(r.data)-r.at) {
		r.fail(errCutShort)
		return nil
	}
	r.at += int(n)
	return r.data[r.at-int(n) : r.at]
}

func (r *reader) byte() byte {
	if !r.more() {
		r.fail(errCutShort)
		return 0
	}
	r.at++
	return r.data[r.at-1]
}

func (r *reader) index() uint32 {
	n, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 || n > math.MaxUint32 {
		r.fail(errCutShort)
		return 0
	}
	r.at += size
	return uint32(n)
}

func (r *reader) sized() []byte { return r.take(r.index()) }

// skip passes over LEB128 numbers, signed or not.
func (r *reader) skip(numbers uint32) {
	for numbers > 0 && r.err == nil {
		if r.byte() < 0x80 {
			numbers--
		}
	}
}

// minimum reads the limits of a memory or table.
func (r *reader) minimum() uint32 {
	bounded, least := r.byte()&1, r.index()
	r.skip(uint32(bounded))
	return least
}

// instruction passes over one instruction of WebAssembly 2.0.
func (r *reader) instruction() (kind effect, operand uint32) {
	switch op := r.byte(); {
	case op == opGlobalSet:
		return setsGlobal, r.index()
	case opLocalGet <= op && op <= 0x26, op == opI32Const, op == opI64Const, op == opBlock,
		op == 0x3f, op == 0x40, op == 0xd0, op == 0xd2: // variables, tables, memory size, references
		r.skip(1)
	case 0x45 <= op && op <= 0xc4, op == opEnd, op <= 0x01, op == 0x05, op == 0x0f,
		op == 0x1a, op == 0x1b, op == 0xd1: // no immediates
	case 0x28 <= op && op <= 0x3e: // loads and stores
		r.skip(2)
	case op == opLoop:
		r.skip(1)
		return loops, 0
	case op == opIf, op == opBranch, op == opBranchIf, op == opCall:
		r.skip(1)
		return transfers, 0
	case op == opCallIndirect:
		r.skip(2)
		return transfers, 0
	case op == opBranchTable:
		r.skip(r.index())
		r.skip(1)
		return transfers, 0
	case op == opTypedSelect:
		r.sized()
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opMiscPrefix:
		return r.miscInstruction(), 0
	case op == opVectorPrefix:
		r.vectorInstruction()
	case 0x06 <= op && op <= 0x0a, op == 0x18, op == 0x19, op == 0x1f: // try, catch and throw, old and new
		r.fail(errExceptions)
	default:
		r.fail(fmt.Errorf("it uses instruction %#x, which is not in WebAssembly 2.0", op))
	}
	return plain, 0
}

func (r *reader) miscInstruction() effect {
	switch op := r.index(); op {
	case 0, 1, 2, 3, 4, 5, 6, 7: // saturating conversions
	case 9, 13, 16: // data.drop, elem.drop, table.size
		r.skip(1)
	case 8, 10, 12, 14: // init and copy, of memory and tables
		r.skip(2)
		return movesBulk
	case 11, 17: // fill
		r.skip(1)
		return movesBulk
	case 15:
		r.fail(errors.New("it grows a table, which the memory limit would not cover"))
	default:
		r.fail(fmt.Errorf("it uses instruction 0xfc %d, which is not in WebAssembly 2.0", op))
	}
	return plain
}

func (r *reader) vectorInstruction() {
	switch op := r.index(); {
	case op <= 11, op == 92, op == 93: // loads and stores
		r.skip(2)
	case op <= 13: // const, shuffle
		r.take(16)
	case 21 <= op && op <= 34: // lanes
		r.take(1)
	case 84 <= op && op <= 91: // loads and stores of a lane
		r.skip(2)
		r.take(1)
	case op > 0xff:
		r.fail(fmt.Errorf("it uses instruction 0xfd %d, which is not in WebAssembly 2.0", op))
	}
}
