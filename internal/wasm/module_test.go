package wasm

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wasmharness/harness/internal/wasm/bundle"
	w "github.com/wasmharness/harness/internal/wasm/wasmtest"
	"github.com/wasmharness/harness/sdk"
)

func withManifest(manifest string) []byte { return assemble(manifest, "", nil, nil).Bytes() }

func withStrategies(list string) []byte {
	return withManifest(`{"contract":1,"strategies":[` + list + `]}`)
}

func TestLoadErrors(t *testing.T) {
	tests := []struct {
		name string
		code []byte
		want string
	}{
		{"an empty file", nil, "not a WebAssembly module"},
		{"a web page", []byte("<!doctype html>"), "not a WebAssembly module"},
		{"no exports", w.Module{}.Bytes(), "does not export harness_manifest"},
		{"bad code", assemble(oneJudge, "", w.Drop, nil).Bytes(), "does not compile"},
		{"an unknown import", w.Module{Imports: []w.Import{{Module: "env\x1b[2J", Name: "f"}}}.Bytes(), `imports from "env\x1b[2J"`},
		{"too much memory at the start", w.Module{Pages: 60_000}.Bytes(), "memory limit"},
		{"a trapping start", w.Module{Start: w.Trap}.Bytes(), "cannot start"},
		{"no JSON", withManifest("hello"), "manifest cannot be read"},
		{"no contract", withManifest("{}"), `add "contract": 2`},
		{"a component", []byte("\x00asm\x0d\x00\x01\x00"), "it is a WebAssembly component"},
		{"a tag for exceptions", []byte("\x00asm\x01\x00\x00\x00\x0d\x01\x00"), "exception handling"},
		{"a try", assemble(oneJudge, "", w.Code{0x06, 0x40, 0x0b}, nil).Bytes(), "exception handling"},
		{"a try_table", assemble(oneJudge, "", w.Code{0x1f, 0x40, 0, 0x0b}, nil).Bytes(), "exception handling"},
		{"damaged files", bundle.Attach(withManifest(oneJudge), []byte("no archive")), "its files cannot be read"},
		{"a newer contract", withManifest(`{"contract":3,"strategies":"reshaped"}`), "needs contract 3, and this harness speaks contract 2"},
		{"an unknown encoding", withManifest(`{"contract":1,"encoding":"xml"}`), `the encoding "xml"`},
		{"no strategies", withStrategies(""), "lists no strategies"},
		{"a missing export", withStrategies(`{"role":"plan","name":"a"}`), "does not export harness_plan"},
		{"no name", withStrategies(`{"role":"judge"}`), "letters, digits"},
		{"a name with control codes", withStrategies(`{"role":"judge","name":"a\u001b"}`), "letters, digits"},
		{"a name twice", withStrategies(`{"role":"judge","name":"a"},{"role":"judge","name":"a"}`), "twice"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := Load(t.Context(), "test.wasm", tt.code, Options{})
			wantError(t, err, "plugin test.wasm: ", tt.want)
		})
	}
}

func TestPickingAStrategy(t *testing.T) {
	m := load(t, withStrategies(`{"role":"judge","name":"kind"},{"role":"judge","name":"stern"},{"role":"of the future","name":"x","new":1}`), Options{})
	for _, tt := range []struct {
		role       sdk.Role
		name, want string
	}{
		{sdk.Judge, "", "pick one, as in test.wasm#kind"},
		{sdk.Judge, "stren", `"stern"`},
		{sdk.Plan, "", "it has no plan strategy"},
	} {
		_, err := m.Plugin(tt.role, tt.name, nil, Limits{})
		wantError(t, err, tt.want)
	}
}

func TestSettings(t *testing.T) {
	m := load(t, withStrategies(`{"role":"judge","name":"a","settings":{"depth": 2,"words":[],"any":null}},
		{"role":"judge","name":"bare"},{"role":"judge","name":"odd","settings":[1]}`), Options{})
	tests := []struct {
		strategy, key string
		value         any
		want          string // the settings, or the error
	}{
		{"a", "depth", 3, `{"any":null,"depth":3,"words":[]}`},
		{"a", "any", "thing", `{"any":"thing","depth":2,"words":[]}`},
		{"a", "dept", 3, `unknown setting "dept"; did you mean "depth"`},
		{"a", "depth", "3", `"depth" must be a number, such as 2`},
		{"a", "words", "x", `"words" must be a list`},
		{"bare", "depth", 1, `unknown setting "depth"`},
		{"odd", "depth", 1, "not an object"},
	}
	for _, tt := range tests {
		p, err := m.Plugin(sdk.Judge, tt.strategy, map[string]map[string]any{tt.strategy: {tt.key: tt.value}}, Limits{})
		if fault, ok := errors.AsType[*Error](err); ok {
			if wantError(t, err, tt.want); fault.Setting != tt.key && tt.strategy != "odd" {
				t.Errorf("%v blames the setting %q", err, fault.Setting)
			}
		} else if string(p.Settings) != tt.want {
			t.Errorf("got %s, want %s", p.Settings, tt.want)
		}
	}
}

// cached returns the files of compiled code under dir.
func cached(t *testing.T, dir string) map[string]os.FileInfo {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*", "*", "*"))
	files := map[string]os.FileInfo{}
	for _, path := range paths {
		files[path], _ = os.Stat(path)
	}
	if len(files) == 0 {
		t.Fatal("the cache is empty")
	}
	return files
}

func answers(t *testing.T, opts Options, reason string) {
	t.Helper()
	p := judgeOf(t, assemble(oneJudge, `{"reason":"`+reason+`"}`, write(1, replyAt), nil), Limits{}, opts)
	if reply, err := judge(t.Context(), p, ""); reply.Reason != reason {
		t.Fatalf("got %+v, %v", reply, err)
	}
}

func TestTheCacheIsUsed(t *testing.T) {
	opts := Options{CacheDir: t.TempDir()}
	answers(t, opts, "a")
	first := cached(t, opts.CacheDir)
	answers(t, opts, "a")
	for path, info := range cached(t, opts.CacheDir) {
		if !os.SameFile(info, first[path]) || !info.ModTime().Equal(first[path].ModTime()) {
			t.Errorf("%s was compiled again", path)
		}
	}
}

func TestADamagedCacheIsRepaired(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"empty":   func([]byte) []byte { return nil },
		"halved":  func(data []byte) []byte { return data[:len(data)/2] },
		"garbage": func(data []byte) []byte { return bytes.Repeat([]byte("x"), len(data)) },
		"one bit": func(data []byte) []byte { data[len(data)/2] ^= 1; return data },
	} {
		t.Run(name, func(t *testing.T) {
			opts, damaged := Options{CacheDir: t.TempDir()}, map[string][]byte{}
			answers(t, opts, "a")
			for path := range cached(t, opts.CacheDir) {
				data, err := os.ReadFile(path)
				damaged[path] = damage(data)
				if err := errors.Join(err, os.WriteFile(path, damaged[path], 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			answers(t, opts, "a")
			for path := range cached(t, opts.CacheDir) {
				if data, _ := os.ReadFile(path); bytes.Equal(data, damaged[path]) {
					t.Errorf("%s is still damaged", path)
				}
			}
		})
	}
}

func TestAnUnwritableCacheIsDoneWithout(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	answers(t, Options{CacheDir: filepath.Join(file, "cache")}, "a")
}

func TestTheCacheKeepsOnlyTheLatestModules(t *testing.T) {
	opts := Options{CacheDir: t.TempDir()}
	stranger := filepath.Join(opts.CacheDir, "not-ours")
	if err := errors.Join(os.Mkdir(stranger, 0o700), os.Chtimes(stranger, time.Unix(1, 0), time.Unix(1, 0))); err != nil {
		t.Fatal(err)
	}
	for i := range cachedModules + 3 {
		answers(t, opts, fmt.Sprint(i))
	}
	entries, err := os.ReadDir(opts.CacheDir)
	if len(entries) != cachedModules+1 || !strings.Contains(fmt.Sprint(entries), "not-ours") {
		t.Errorf("the cache holds %v, %v", entries, err)
	}
}
