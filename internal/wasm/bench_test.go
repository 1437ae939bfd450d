package wasm

import (
	"testing"

	"github.com/wasmharness/harness/internal/wasm/builtin"
	"github.com/wasmharness/harness/sdk"
)

// BenchmarkLoad measures what every process pays for the built-in module, once
// its compiled code is in the cache.
func BenchmarkLoad(b *testing.B) {
	opts := Options{CacheDir: b.TempDir()}
	load(b, builtin.Code, opts).Close()
	b.ReportAllocs()
	for b.Loop() {
		load(b, builtin.Code, opts).Close()
	}
}

// BenchmarkFirstCall measures a new sandbox with its first reply.
func BenchmarkFirstCall(b *testing.B) {
	p, err := load(b, builtin.Code, Options{}).Plugin(sdk.Settle, "signals", nil, Limits{})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := p.Call(b.Context(), &sdk.SettleRequest{}, &sdk.SettleReply{}); err != nil {
			b.Fatal(err)
		}
		p.Close()
	}
}

func load(t testing.TB, code []byte, opts Options) *Module {
	t.Helper()
	m, err := Load(t.Context(), "test.wasm", code, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}
