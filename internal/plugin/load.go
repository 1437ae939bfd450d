package plugin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/wasmharness/harness/internal/clock"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/duration"
	"github.com/wasmharness/harness/internal/share"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// A loader turns a configuration's entries into plugins.
type loader struct {
	modules *Modules
	config  *config.Config
	log     hclog.Logger
	grants  map[string]*grant // of the sources, by name
	clock   *clock.Budget     // runs while a module that is not built in compiles
}

// Load returns the configured Set, and how much of the budget of time they took to compile.
func (ms *Modules) Load(ctx context.Context, c *config.Config, log hclog.Logger) (Set, time.Duration, error) {
	budget := c.Budget.Time
	l := loader{ms, c, log, map[string]*grant{}, &clock.Budget{Left: budget}}
	all, err := l.plugins(ctx)
	return all, budget - l.clock.Left, blame(err)
}

func (l loader) plugins(ctx context.Context) (Set, error) {
	c, all := l.config, Set{}
	for _, role := range sdk.Roles() {
		members, err := l.role(ctx, role)
		if err != nil {
			return nil, err
		}
		_, hasModel := c.ModelFor(role)
		hasModel = hasModel || len(c.Plugins[role].Models) > 0
		for _, p := range members {
			if p.Model && !hasModel && (role == sdk.Plan || role == sdk.Judge) {
				return nil, p.Fault(ErrNoModel)
			}
			if p.Model && hasModel && p.grant != nil && p.grant.tokens == 0 {
				return nil, p.Fault(p.grant.missing())
			}
		}
		all[role] = members
	}
	builtIn, err := l.module(ctx, config.Member{})
	if err != nil {
		return nil, err
	}
	full, err := builtIn.Plugin(sdk.Distill, "full", nil, limitsOf(c.Plugins[sdk.Distill]))
	if err != nil {
		return nil, err
	}
	answerer, err := builtIn.Plugin(sdk.Plan, "answer", nil, limitsOf(c.Plugins[sdk.Plan]))
	all[FullView], all[Answerer] = []*Plugin{{Plugin: full}}, []*Plugin{{Plugin: answerer}}
	return all, err
}

func limitsOf(c config.Plugin) wasm.Limits {
	return wasm.Limits{Timeout: c.Timeout, MemoryMB: c.MemoryMB, ReplyMB: c.ReplyMB}
}

func (l loader) role(ctx context.Context, role sdk.Role) (members []*Plugin, _ error) {
	c := l.config.Plugins[role]
	for _, entry := range c.Entries() {
		member := l.config.Member(entry)
		module, err := l.module(ctx, member)
		if err != nil {
			return nil, err
		}
		p, err := module.Plugin(role, member.Strategy, c.Settings, limitsOf(c))
		if fault, ok := errors.AsType[*wasm.Error](err); ok && fault.Setting != "" {
			fault.Table = fault.Strategy
		}
		if err != nil {
			return nil, err
		}
		members = append(members, &Plugin{p, entry, l.grant(role, member)})
	}
	builtIn, err := l.module(ctx, config.Member{})
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(c.Settings)) {
		if fault := checkIdleSettings(members, builtIn, name, c); fault != nil {
			fault.Table = name
			return nil, fault
		}
	}
	return members, nil
}

// checkIdleSettings checks the settings of a strategy that is not in use, or a
// misspelt table would be ignored. They may be a built-in's, whatever is in use.
func checkIdleSettings(members []*Plugin, builtIn *wasm.Module, name string, c config.Plugin) (unknown *wasm.Error) {
	if slices.ContainsFunc(members, func(p *Plugin) bool { return p.Name == name }) {
		return nil
	}
	modules := []*wasm.Module{builtIn}
	for _, p := range members {
		modules = append(modules, p.Module)
	}
	for _, module := range modules {
		_, err := module.Plugin(members[0].Role, name, c.Settings, limitsOf(c))
		fault, _ := errors.AsType[*wasm.Error](err)
		if fault == nil || fault.Strategy != "" {
			return fault
		}
		if unknown == nil || module != builtIn { // a stranger's names are the less known
			unknown = fault
		}
	}
	return unknown
}

func (l loader) grant(role sdk.Role, m config.Member) *grant {
	switch {
	case m.Path != "":
		return &grant{tokens: l.config.Plugins[role].ModelTokens, table: "[plugins." + string(role) + "]"}
	case m.Source != "" && l.grants[m.Source] == nil:
		l.grants[m.Source] = &grant{tokens: l.config.Sources[m.Source].ModelTokens, table: "[sources." + m.Source + "]"}
	}
	return l.grants[m.Source]
}

func (l loader) module(ctx context.Context, m config.Member) (_ *wasm.Module, err error) {
	name, code := config.BuiltIn, []byte(nil)
	if m.Path != "" {
		name = m.Path
		code, err = readModule(m.Path)
	} else if m.Source != "" {
		name = m.Source
		code, err = readSource(ctx, m.Source, l.config.Sources[m.Source])
	}
	if err != nil {
		return nil, &wasm.Error{Module: name, Err: err}
	}
	if name != config.BuiltIn {
		late := fmt.Errorf("it did not compile within the run's budget of %v; to allow more, raise time under [budget]", duration.Short(l.config.Budget.Time))
		timed, stop := l.clock.Start(ctx, &wasm.Error{Module: name, Err: late})
		defer stop()
		ctx = timed
	}
	return l.modules.compile(ctx, name, code, l.log)
}

func readModule(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("it is a folder; name its module, as in %s", filepath.Join(path, filepath.Base(path)+".wasm"))
	}
	code, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return code, errors.Unwrap(err)
	}
	dir := filepath.Dir(path)
	if filepath.Base(dir)+".wasm" != filepath.Base(path) {
		dir = "DIR"
	}
	return nil, fmt.Errorf("%w; check the path, or build it with `harness plugin build %s`", errors.Unwrap(err), dir)
}

func readSource(ctx context.Context, name string, source config.Source) ([]byte, error) {
	code, err := share.Read(ctx, source.From, source.SHA256)
	if _, changed := errors.AsType[*share.MismatchError](err); changed {
		return nil, fmt.Errorf("%w; if you trust the new one, pin it with `harness plugin add %s --name %s`", err, source.From, name)
	}
	return code, err
}
