package author

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/wasmharness/harness/internal/scaffold"
	"github.com/wasmharness/harness/internal/testkit"
	"github.com/wasmharness/harness/internal/wasm/bundle"
)

var vectorsFile = filepath.Join(testkit.Root(), "sdk", "testdata", "vectors.json")

// A vector is a call with what every kit must make of it.
type vector struct {
	Name   string `json:"name"`
	Export string `json:"export"`
	Frame  []byte `json:"frame,omitempty"`
	Reply  string `json:"reply,omitempty"`
	Log    string `json:"log,omitempty"`
	// Refused stands for a reply with nothing but an error, in the kit's own words.
	Refused bool `json:"refused,omitempty"`
}

// buildPlugin builds a folder of the checkout, and returns the module.
func buildPlugin(t *testing.T, dir string) []byte {
	t.Helper()
	out := filepath.Join(t.TempDir(), "plugin.wasm")
	var log strings.Builder
	if err := scaffold.Build(t.Context(), filepath.Join(testkit.Root(), dir), out, &log); err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	code, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// answer puts each call to one instance, with nothing of the host in between.
func answer(t *testing.T, code []byte, calls []vector) (answered []vector) {
	t.Helper()
	ctx := t.Context()
	code, archive := bundle.Split(code)
	files, err := bundle.Open(archive)
	if err != nil {
		t.Fatal(err)
	}
	runtime := wazero.NewRuntimeWithConfig(ctx, engineFor(t, archive))
	defer runtime.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	var stdin, stdout, stderr bytes.Buffer
	config := wazero.NewModuleConfig().WithStdin(&stdin).WithStdout(&stdout).WithStderr(&stderr).WithStartFunctions("_initialize").
		WithFSConfig(wazero.NewFSConfig().WithFSMount(files.Mount(), "/"))
	module, err := runtime.InstantiateWithConfig(ctx, code, config)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range calls {
		stdin.Reset()
		stdout.Reset()
		stderr.Reset()
		stdin.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(v.Frame))), v.Frame...))
		if status, err := module.ExportedFunction(v.Export).Call(ctx); err != nil || status[0] != 0 {
			t.Fatalf("%s: returned %v, %v\n%s", v.Name, status, err, &stderr)
		}
		v.Reply, v.Log = stdout.String(), stderr.String()
		var reply map[string]string
		if v.Refused && json.Unmarshal(stdout.Bytes(), &reply) == nil && len(reply) == 1 && reply["error"] != "" {
			v.Reply = ""
		}
		answered = append(answered, v)
	}
	return answered
}

// engineFor compiles only Python, which the size of its library gives away. For the others that takes longer than these calls.
func engineFor(t *testing.T, archive []byte) wazero.RuntimeConfig {
	if len(archive) < 1<<20 {
		return wazero.NewRuntimeConfigInterpreter()
	}
	cache, err := wazero.NewCompilationCacheWithDir(testkit.Cache("vectors"))
	if err != nil {
		t.Fatal(err)
	}
	return wazero.NewRuntimeConfig().WithCompilationCache(cache)
}

func TestVectors(t *testing.T) {
	if *testkit.Update {
		var text bytes.Buffer
		enc := json.NewEncoder(&text)
		enc.SetEscapeHTML(false)
		enc.SetIndent("", "  ")
		if err := enc.Encode(answer(t, buildPlugin(t, "sdk/testdata/mirror/go"), vectorCalls())); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(vectorsFile, text.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	eachKitButRust(t, answersTheVectors)
}

func TestRustVectors(t *testing.T) { answersTheVectors(t, "rust") }

// eachKitButRust leaves out Rust, whose tests have names of their own; see [testkit.Toolchain].
func eachKitButRust(t *testing.T, test func(t *testing.T, lang string)) {
	for _, lang := range scaffold.Languages() {
		if lang != "rust" {
			t.Run(lang, func(t *testing.T) { test(t, lang) })
		}
	}
}

func answersTheVectors(t *testing.T, lang string) {
	testkit.Toolchain(t, lang)
	stored, kit := readVectors(t), buildPlugin(t, "sdk/testdata/mirror/"+lang)
	// The frames are packed afresh, so the host's encoder is held to the file too. But the contract gains
	// fields: the file keeps its own calls with every field, and today's are answered as the Go kit does.
	calls := vectorCalls()
	var today []vector
	for i, call := range calls {
		if strings.HasSuffix(call.Name, "with every field") {
			today, calls[i].Frame = append(today, call), stored[i].Frame
		}
	}
	today = slices.DeleteFunc(today, func(call vector) bool {
		return slices.ContainsFunc(stored, func(v vector) bool { return bytes.Equal(v.Frame, call.Frame) })
	})
	if diff := cmp.Diff(stored, answer(t, kit, calls)); diff != "" {
		t.Errorf("(-vectors +kit):\n%s", diff)
	}
	if lang == "go" || len(today) == 0 {
		return
	}
	if diff := cmp.Diff(answer(t, buildPlugin(t, "sdk/testdata/mirror/go"), today), answer(t, kit, today)); diff != "" {
		t.Errorf("(-go +kit):\n%s", diff)
	}
}

func readVectors(t *testing.T) (all []vector) {
	t.Helper()
	text, err := os.ReadFile(vectorsFile)
	if err == nil {
		err = json.Unmarshal(text, &all)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}
