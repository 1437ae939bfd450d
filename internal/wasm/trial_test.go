package wasm

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"runtime/metrics"
	"testing"
	"time"

	w "github.com/wasmharness/harness/internal/wasm/wasmtest"
)

// manyLocals is a module whose functions declare 50,000 locals each, in a few bytes.
func manyLocals(functions int) []byte {
	section := func(id byte, entry []byte, n int) []byte {
		body := append(binary.AppendUvarint(nil, uint64(n)), bytes.Repeat(entry, n)...)
		return w.Join(binary.AppendUvarint([]byte{id}, uint64(len(body))), body)
	}
	body := w.Join(binary.AppendUvarint([]byte{6, 1}, 50_000), []byte{w.I32, 0x0b})
	return w.Join([]byte("\x00asm\x01\x00\x00\x00"), section(1, []byte{0x60, 0, 0}, 1), section(3, []byte{0}, functions), section(10, body, functions))
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestCompilingHasALimitOnMemory(t *testing.T) {
	opts, before := Options{CacheDir: t.TempDir()}, allocated()
	_, err := Load(t.Context(), "test.wasm", manyLocals(20_000), opts)
	wantError(t, err, "plugin test.wasm: ", "more than 512 MiB of memory to compile")
	if took := allocated() - before; took > 64<<20 {
		t.Errorf("this process took %d MiB for it", took>>20)
	}
	_, err = Load(t.Context(), "test.wasm", manyLocals(2), opts)
	wantError(t, err, "does not export") // so it compiled
}

func TestATrialEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := trialCompile(ctx, manyLocals(5_000), ""); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAModuleIsTriedOnlyOnce(t *testing.T) {
	opts := Options{CacheDir: t.TempDir()}
	m := load(t, withManifest(oneJudge), opts)
	if !passedTrial(cacheFolder(opts.CacheDir, m.SHA256)) || passedTrial("") {
		t.Error("the cache does not tell which have passed")
	}
}
