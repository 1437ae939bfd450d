// Package wasm runs plugins: it compiles modules, reads their manifests, and
// makes calls within limits on time, memory and reply size. A plugin gets no
// environment, network or real clock, and no files but those in its module.
package wasm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"

	extism "github.com/extism/go-sdk"
	"github.com/hashicorp/go-hclog"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/wasmharness/harness/internal/wasm/bundle"
	"github.com/wasmharness/harness/internal/wasm/meter"
	"github.com/wasmharness/harness/sdk"
)

const extismImports = "extism:host/env"

// A Module is compiled code with its manifest. It is safe for concurrent use.
type Module struct {
	Name     string // a path, or "built-in"
	SHA256   string
	Size     int // in bytes
	Manifest sdk.Manifest

	compiled      *extism.CompiledPlugin
	cache         wazero.CompilationCache
	initialMemory uint64
	names         meter.Names
	files         *bundle.Files // nil if it has none
	snapshot      []byte        // see [sdk.SnapshotExport]
	log           hclog.Logger
}

// Options configures [Load].
type Options struct {
	// CacheDir keeps compiled code between processes. Empty keeps none.
	CacheDir string
	Log      hclog.Logger
	// Trusted skips the trial compilation in another process. It is for the built-in module.
	Trusted bool
}

// Load compiles a module and reads its manifest.
func Load(ctx context.Context, name string, code []byte, opts Options) (*Module, error) {
	m := &Module{Name: name, SHA256: fmt.Sprintf("%x", sha256.Sum256(code)), Size: len(code), log: cmp.Or(opts.Log, hclog.NewNullLogger())}
	timed, cancel := context.WithTimeout(ctx, loadLimit)
	defer cancel()
	// wazero cannot be stopped while it compiles a function, so on a timeout the goroutine is left to finish.
	var err error
	loaded := make(chan error, 1)
	go func() { loaded <- m.load(timed, code, opts) }()
	select {
	case err = <-loaded:
		if err == nil {
			return m, nil
		}
		m.Close()
	case <-timed.Done():
		go func() {
			<-loaded //nolint:errcheck // the timeout is what is reported
			m.Close()
		}()
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case timed.Err() != nil:
		err = fmt.Errorf("it did not compile within %s", loadLimit)
	}
	return nil, &Error{Module: name, Err: err}
}

// loadLimit is some twenty times what the built-in module takes on a slow machine.
const loadLimit = 2 * time.Minute

func (m *Module) load(ctx context.Context, whole []byte, opts Options) (err error) {
	code, archive := bundle.Split(whole)
	hash := m.SHA256
	if archive != nil {
		hash = fmt.Sprintf("%x", sha256.Sum256(code))
		if m.files, err = bundle.Open(bytes.Clone(archive)); err != nil {
			return err
		}
	}
	folder := cacheFolder(opts.CacheDir, hash)
	needsTrial := !opts.Trusted && !passedTrial(folder)
	if needsTrial {
		if err := trialCompile(ctx, code, folder); err != nil {
			return err
		}
	}
	if err := m.build(ctx, code, folder); err != nil {
		return err
	}
	if needsTrial && folder != "" {
		_ = os.WriteFile(filepath.Join(folder, passedFile), nil, 0o600) // or it is tried again
	}
	return m.readManifest(ctx)
}

// build meters the code and compiles it, with the cache in folder if there is one.
func (m *Module) build(ctx context.Context, code []byte, folder string) error {
	metered, err := meter.Rewrite(code)
	if err != nil {
		return err
	}
	m.initialMemory, m.names = metered.Memory, metered.Names
	for name := range metered.Imports {
		if name != extismImports && name != wasi_snapshot_preview1.ModuleName {
			return fmt.Errorf("it imports from %s; the host offers only WASI preview 1 and Extism", sdk.Quote(name))
		}
	}
	if err := m.compileCached(ctx, metered, folder); err != nil {
		return fmt.Errorf("it does not compile: %s", sdk.Quote(firstLine(err.Error())))
	}
	return nil
}

// compileCached falls back to no cache, so that a damaged or unwritable one costs only time.
func (m *Module) compileCached(ctx context.Context, metered *meter.Module, folder string) error {
	if folder == "" {
		return m.compile(ctx, metered, "")
	}
	cacheErr := m.compile(ctx, metered, folder)
	if cacheErr == nil || ctx.Err() != nil {
		return cacheErr
	}
	_ = os.RemoveAll(folder)
	if m.compile(ctx, metered, folder) == nil {
		return nil
	}
	_ = os.RemoveAll(folder)
	err := m.compile(ctx, metered, "")
	if err == nil {
		m.log.Warn("cannot use the cache of compiled plugins, so each start is slower", "dir", filepath.Dir(folder), "error", cacheErr)
	}
	return err
}

func (m *Module) compile(ctx context.Context, metered *meter.Module, cacheDir string) (err error) {
	m.Close() // what an earlier attempt left
	// Extism's kernel is not metered, and a guest that imports it can corrupt it
	// into a loop. Only those guests pay for wazero's own checks.
	config := wazero.NewRuntimeConfig().WithCloseOnContextDone(metered.Imports[extismImports])
	if cacheDir != "" {
		if m.cache, err = wazero.NewCompilationCacheWithDir(cacheDir); err != nil {
			return err
		}
		config = config.WithCompilationCache(m.cache)
	}
	ctx = experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0))
	ctx = experimental.WithFunctionListenerFactory(ctx, checkpoints(metered.Checkpoint))
	m.compiled, err = extism.NewCompiledPlugin(ctx,
		extism.Manifest{Wasm: []extism.Wasm{extism.WasmData{Data: metered.Code}}},
		extism.PluginConfig{RuntimeConfig: config, EnableWasi: true}, nil)
	return err
}

// checkpoints ends a call whose context has ended, when the guest reaches the
// meter's checkpoint or calls WASI, whose work the meter does not count.
func checkpoints(index uint32) experimental.FunctionListenerFactoryFunc {
	stop := func(ctx context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64, _ experimental.StackIterator) {
		if ctx.Err() != nil {
			panic(ctx.Err()) // wazero returns it from the call
		}
	}
	return func(f api.FunctionDefinition) experimental.FunctionListener {
		hosted := f.GoFunction() != nil
		if hosted && f.ModuleName() == wasi_snapshot_preview1.ModuleName || !hosted && f.Index() == index {
			return experimental.FunctionListenerFunc(stop)
		}
		return nil
	}
}

func (m *Module) readManifest(ctx context.Context) error {
	in, err := m.instantiate(ctx, Limits{}.withDefaults())
	if err != nil {
		return err
	}
	defer in.close()
	if !in.plugin.FunctionExists(sdk.ManifestExport) {
		return fmt.Errorf("it does not export %s, so it is not a harness plugin", sdk.ManifestExport)
	}
	reply, err := in.call(ctx, sdk.ManifestExport, nil, nil)
	if err != nil {
		return fmt.Errorf("when asked for its manifest, it %w", err)
	}
	m.snapshot = in.snapshot()
	err = json.Unmarshal(reply, &m.Manifest)
	switch manifest := m.Manifest; {
	case manifest.Contract > sdk.Contract:
		return fmt.Errorf("it needs contract %d, and this harness speaks contract %d; upgrade harness", manifest.Contract, sdk.Contract)
	case err != nil:
		return fmt.Errorf("its manifest cannot be read: %w", err)
	case manifest.Contract < 1:
		return fmt.Errorf(`its manifest names no contract; add "contract": %d`, sdk.Contract)
	case !slices.Contains([]sdk.Encoding{"", sdk.JSON, sdk.Packed}, manifest.Encoding):
		return fmt.Errorf("its manifest asks for the encoding %q; there are %q and %q", manifest.Encoding, sdk.JSON, sdk.Packed)
	case len(manifest.Strategies) == 0:
		return errors.New("its manifest lists no strategies; in Go, call guest.Register from init, since main is never run")
	}
	return checkStrategies(m.Manifest.Strategies, in.plugin.FunctionExists)
}

// A strategy's name must be fit for a flag, a TOML key and a terminal.
var strategyName = regexp.MustCompile(`^[\pL\pN_.-]+$`)

func checkStrategies(all []sdk.Strategy, exports func(string) bool) error {
	for i, s := range all {
		switch {
		case !slices.Contains(sdk.Roles(), s.Role): // a role of a later contract
		case !strategyName.MatchString(s.Name):
			return fmt.Errorf("its manifest names a %s strategy %q; use letters, digits and hyphens", s.Role, s.Name)
		case slices.ContainsFunc(all[:i], func(other sdk.Strategy) bool { return other.Role == s.Role && other.Name == s.Name }):
			return fmt.Errorf("its manifest lists the %s strategy %q twice", s.Role, s.Name)
		case !exports(s.Role.Export()):
			return fmt.Errorf("its manifest lists the %s strategy %q, but it does not export %s", s.Role, s.Name, s.Role.Export())
		}
	}
	return nil
}

// Close frees the compiled code. Close the module's plugins first.
func (m *Module) Close() {
	if m.compiled != nil {
		_ = m.compiled.Close(context.Background())
	}
	if m.cache != nil {
		_ = m.cache.Close(context.Background())
	}
	m.compiled, m.cache = nil, nil
}
