package meter

import (
	"bytes"
	"testing"

	"github.com/tetratelabs/wazero"
	"pgregory.net/rapid"

	"github.com/wasmharness/harness/internal/wasm/builtin"
)

// memoryOf returns how a page of memory starts under a data section, or nil if that is refused.
func memoryOf(t *rapid.T, section []byte) []byte {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(t.Context())
	m, err := runtime.Instantiate(t.Context(), appendSized([]byte(header+"\x05\x03\x01\x00\x01\x0b"), section))
	if err != nil {
		return nil
	}
	page, _ := m.Memory().Read(0, pageSize)
	return bytes.Clone(page)
}

func TestJoinedSegmentsFillTheMemoryAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 12).Draw(t, "segments")
		at := rapid.SampledFrom([]int{0, 8000, pageSize - 400}).Draw(t, "start")
		var segments [][]byte
		for range n {
			at = max(0, at+rapid.IntRange(-2, 2*maxGap).Draw(t, "gap"))
			data := rapid.SliceOfN(rapid.Byte(), 0, 60).Draw(t, "data")
			segments = append(segments, appendSized(append(appendOffset([]byte{0, opI32Const}, uint32(at)), opEnd), data))
			at += len(data)
		}
		section := extend(nil, rapid.Permutation(segments).Draw(t, "order")...)
		if rapid.Bool().Draw(t, "damaged") {
			section[rapid.IntRange(0, len(section)-1).Draw(t, "at")] = rapid.ByteMax(127).Draw(t, "byte")
		} else if at < 8000 && memoryOf(t, section) == nil {
			t.Fatal("a sound section was refused")
		}
		original := bytes.Clone(section)
		joined := joinSegments(section)
		if !bytes.Equal(section, original) || len(joined) > 2*len(section) {
			t.Fatalf("the section was overwritten, or grew from %d bytes to %d", len(section), len(joined))
		}
		if !bytes.Equal(memoryOf(t, joined), memoryOf(t, section)) {
			t.Fatalf("%x is not like %x", joined, section)
		}
	})
}

func TestAGoModuleIsLeftWithFewSegments(t *testing.T) {
	metered, err := Rewrite(builtin.Code)
	if err != nil {
		t.Fatal(err)
	}
	sections, err := metered.split(metered.Code[len(header):])
	if n := count(sections[dataSection]); err != nil || n == 0 || n > 1000 {
		t.Errorf("it has %d segments, want up to 1,000; error %v", n, err)
	}
}
