package meter_test

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"pgregory.net/rapid"

	"github.com/wasmharness/harness/internal/wasm/meter"
	w "github.com/wasmharness/harness/internal/wasm/wasmtest"
)

var (
	i32      = []byte{w.I32}
	argument = w.Code{0x20, 0}
	add, sub = w.Code{0x6a}, w.Code{0x6b}
	// traps looks like loops and calls to a reader that takes it for instructions.
	traps = bytes.Repeat([]byte{0x03, 0x40, 0x10, 0x24}, 4)
)

// programs each take a number and return one.
var programs = map[string]w.Code{
	"a counted loop": w.Join(w.Code{0x03, 0x40, 0x20, 1}, argument, add, w.Code{0x21, 1},
		argument, w.Const(1), sub, w.Code{0x22, 0, 0x0d, 0, 0x0b, 0x20, 1}),
	"recursion": w.Join(argument, w.Const(1000), w.Code{0x4b},
		w.If(argument, w.Const(1000), sub, w.Call(0), w.Const(3), add, w.Code{0x0f}), argument),
	"a loop with a result": w.Join(w.Const(5), w.Code{0x03, w.I32}, argument, w.Code{0x0b}, add),
	"a branch table":       w.Join(w.Code{0x02, 0x40, 0x02, 0x40}, argument, w.Code{0x0e, 2, 0, 0, 1, 0x0b}, w.Const(7), w.Code{0x0f, 0x0b}, w.Const(9)),
	"fill and copy":        w.Join(w.Const(0), argument, w.Const(100), w.Fill, w.Const(200, 98, 3), w.Code{0xfc, 10, 0, 0}, w.Const(200), w.Code{0x28, 2, 0}),
	"its own global":       w.Join(argument, w.Code{0x24, 0, 0x23, 0}),
	"floats":               w.Join(w.Code{0x44}, traps[:8], w.Drop, w.Code{0x43}, traps[:4], w.Code{0xbc}),
	"a typed select":       w.Join(w.Const(3, 16), argument, w.Code{0x1c, 1, w.I32}),
	"vector immediates": w.Join(w.Const(0, 0), w.Code{0xfd, 12}, traps, w.Code{0xfd, 12}, traps,
		w.Code{0xfd, 13}, bytes.Repeat([]byte{0x03, 0x10}, 8), // shuffle
		w.Code{0xfd, 84, 0, 0x10, 0x03},                                                    // load a lane
		w.Code{0xfd, 11, 0, 0x03},                                                          // store
		w.Const(0), w.Code{0xfd, 0, 0, 0x03}, argument, w.Code{0xfd, 17, 0xfd, 0xae, 0x01}, // load, splat, add
		w.Code{0xfd, 27, 0x03}), // extract a lane
}

func program(body w.Code) []byte {
	return w.Module{Funcs: []w.Func{{Name: "f", Params: i32, Results: i32, Body: body}}}.Bytes()
}

func run(ctx context.Context, t *testing.T, code []byte, arg uint64) ([]uint64, error) {
	t.Helper()
	runtime := wazero.NewRuntime(ctx)
	defer runtime.Close(ctx)
	m, err := runtime.Instantiate(ctx, code)
	if err != nil {
		t.Fatal(err)
	}
	return m.ExportedFunction("f").Call(ctx, arg)
}

func TestResultsAreUnchanged(t *testing.T) {
	for name, body := range programs {
		t.Run(name, func(t *testing.T) {
			metered, err := meter.Rewrite(program(body))
			if err != nil {
				t.Fatal(err)
			}
			for _, arg := range []uint64{1, 2, 77, 1_000_000} {
				want, wantErr := run(t.Context(), t, program(body), arg)
				got, err := run(t.Context(), t, metered.Code, arg)
				if err := errors.Join(wantErr, err); err != nil || !cmp.Equal(got, want) {
					t.Errorf("f(%d) = %v, want %v; error %v", arg, got, want, err)
				}
			}
		})
	}
}

// A guest that left for the host at each loop would be as slow as under wazero's own limit.
func TestCheckpointsAreRare(t *testing.T) {
	metered, err := meter.Rewrite(program(programs["a counted loop"]))
	if err != nil {
		t.Fatal(err)
	}
	reached := 0
	count := func(context.Context, api.Module, api.FunctionDefinition, []uint64, experimental.StackIterator) {
		reached++
	}
	ctx := experimental.WithFunctionListenerFactory(t.Context(), experimental.FunctionListenerFactoryFunc(
		func(f api.FunctionDefinition) experimental.FunctionListener {
			if f.Index() != metered.Checkpoint {
				return nil
			}
			return experimental.FunctionListenerFunc(count)
		}))
	if _, err := run(ctx, t, metered.Code, 10_000_000); err != nil || reached < 10 || reached > 100 {
		t.Errorf("%d checkpoints in ten million rounds, want 10 to 100; error %v", reached, err)
	}
}

func TestRefusals(t *testing.T) {
	const header, huge = "\x00asm\x01\x00\x00\x00", "\xff\xff\xff\xff\x0f"
	tests := []struct{ name, code, want string }{
		{"text", "(module)", "not a WebAssembly module"},
		{"a component", "\x00asm\x0d\x00\x01\x00", "a WebAssembly component"},
		{"half a module", string(program(argument)[:30]), "cut short"},
		{"setting the fuel", string(program(w.Join(argument, w.Code{0x24, 1}, argument))), "a global that it does not have"},
		{"table.grow", string(program(w.Join(w.Code{0xd0, 0x70}, argument, w.Code{0xfc, 15, 0}))), "grows a table"},
		{"a tail call", string(program(w.Join(argument, w.Code{0x12, 0}))), "not in WebAssembly 2.0"},
		{"a huge table", string(w.Module{Table: 1 << 30}.Bytes()), "its tables have"},
		{"an imported memory", header + "\x02\x08\x01\x01a\x01b\x02\x00\x01", "not a function"},
		{"a section twice", header + "\x01\x01\x00\x01\x01\x00", "repeated"},
		// wazero allocates by these counts before it reads what they count.
		{"more exports than bytes", header + "\x07\x05" + huge, "corrupt"},
		{"more data than bytes", header + "\x0b\x05" + huge, "corrupt"},
		{"two functions in no bytes", header + "\x03\x02\x82\x00", "corrupt"},
		{"billions of locals", header + "\x0a\x0a\x01\x08\x01" + huge + "\x7f\x0b", "locals"},
	}
	for _, tt := range tests {
		if _, err := meter.Rewrite([]byte(tt.code)); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %v, want %q", tt.name, err, tt.want)
		}
	}
}

// rewrite must not panic, and what it makes must be a module that it can read.
func rewrite(code []byte) error {
	metered, err := meter.Rewrite(code)
	if err == nil {
		if _, err := meter.Rewrite(metered.Code); err != nil {
			return err
		}
	}
	return nil
}

func TestDamagedModules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code := program(programs[rapid.SampledFrom(slices.Sorted(maps.Keys(programs))).Draw(t, "program")])
		for range rapid.IntRange(1, 4).Draw(t, "faults") {
			code[rapid.IntRange(8, len(code)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		}
		if err := rewrite(code); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzRewrite(f *testing.F) {
	for _, body := range programs {
		f.Add(program(body))
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		if err := rewrite(code); err != nil {
			t.Fatal(err)
		}
	})
}
