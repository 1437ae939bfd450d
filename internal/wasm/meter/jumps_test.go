package meter

import (
	"slices"
	"testing"
)

func TestOnlyForwardJumpsOfADispatchLoopAreThreaded(t *testing.T) {
	jump := func(value, local, label byte) []byte {
		return []byte{opI32Const, value, opLocalSet, local, opBranch, label}
	}
	code := slices.Concat(
		[]byte{opLoop, emptyType, opBlock, emptyType, opBlock, emptyType, opBlock, emptyType, opLocalGet, 0, opBranchTable, 3, 0, 1, 2, 2, opEnd},
		jump(2, 0, 2), // over case 1: to the end of the outermost block
		[]byte{opIf, emptyType}, jump(1, 0, 3), []byte{opEnd},
		jump(0, 0, 2),    // back to this case
		jump(2, 1, 2),    // by another local
		jump(2, 0, 0),    // not round the loop
		jump(0x7f, 0, 2), // -1
		jump(3, 0, 2),    // past the table
		[]byte{opEnd, opBlock, emptyType},
		jump(1, 0, 2), // back, from a new block at the old one's depth
		[]byte{opEnd, opEnd, opEnd},
	)
	var jumps threader
	var got []int
	for r := (&reader{data: code}); r.more(); r.instruction() {
		if label, shorter := jumps.step(code[r.at:]); shorter {
			got = append(got, int(label))
		} else if code[r.at] == opBranch {
			got = append(got, -1)
		}
	}
	if want := []int{1, 1, -1, -1, -1, -1, -1, -1}; !slices.Equal(got, want) {
		t.Errorf("labels %v, want %v", got, want)
	}
}
