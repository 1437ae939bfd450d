package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// fullView is the key, among the roles, of the distiller for full views.
const fullView sdk.Role = "full view"

// plugins holds a session's own sandbox for each role.
type plugins map[sdk.Role]*wasm.Plugin

func (h *Host) loadPlugins(ctx context.Context, c *config.Config, hasModel bool, log hclog.Logger) (plugins, error) {
	all := plugins{}
	for _, role := range sdk.Roles() {
		p, err := h.loadPlugin(ctx, role, c.Plugins[role], log)
		if err != nil {
			return nil, err
		}
		if p.Model && !hasModel && (role == sdk.Plan || role == sdk.Judge) {
			return nil, p.Fault(errors.New("it needs a model; set one under [model]"))
		}
		if p.Model && p.Module.Name != builtIn && hasModel && c.Plugins[role].ModelTokens == 0 {
			return nil, p.Fault(errNoGrant(role))
		}
		all[role] = p
	}
	full := c.Plugins[sdk.Distill]
	full.Use, full.Settings = "full", nil
	var err error
	all[fullView], err = h.loadPlugin(ctx, sdk.Distill, full, log)
	return all, err
}

func errNoGrant(role sdk.Role) error {
	return fmt.Errorf("it asks the model, and only built-in plugins may without a grant; to let it, add model_tokens = 100000 under [plugins.%s]", role)
}

func (h *Host) loadPlugin(ctx context.Context, role sdk.Role, c config.Plugin, log hclog.Logger) (*wasm.Plugin, error) {
	path, strategy := config.SplitUse(c.Use)
	module, err := h.module(ctx, path, log)
	if err != nil {
		return nil, err
	}
	limits := wasm.Limits{Timeout: time.Duration(c.Timeout), MemoryMB: c.MemoryMB, ReplyMB: c.ReplyMB}
	// The settings of strategies that are not in use are checked too, or a
	// misspelt table would be ignored. Beside a file, they may be a built-in's.
	for _, name := range slices.Sorted(maps.Keys(c.Settings)) {
		if _, err := module.Plugin(role, name, c.Settings, limits); err != nil {
			fault, _ := errors.AsType[*wasm.Error](err)
			if fault != nil && (fault.Strategy != "" || path == "") {
				fault.Table = name
				return nil, fault
			}
		}
	}
	return module.Plugin(role, strategy, c.Settings, limits)
}

func (ps plugins) close() {
	for _, p := range ps {
		p.Close()
	}
}

// PluginInfo says what fills a role.
type PluginInfo struct {
	Strategy string `json:"strategy"`
	Module   string `json:"module"` // a path, or "built-in"
	SHA256   string `json:"sha256"` // of the module
	// Settings holds every setting, the defaults included.
	Settings json.RawMessage `json:"settings,omitempty"`
}

func (ps plugins) info() map[sdk.Role]PluginInfo {
	info := map[sdk.Role]PluginInfo{}
	for _, role := range sdk.Roles() {
		if p := ps[role]; p != nil {
			info[role] = PluginInfo{p.Name, p.Module.Name, p.Module.SHA256, p.Settings}
		}
	}
	return info
}

// Check does all that a run does before it opens a browser: it checks the task
// and options, loads the plugins and has the planner read the goal, if there is
// one. It returns what would fill each role.
func (h *Host) Check(ctx context.Context, task Task, opts Options) (map[sdk.Role]PluginInfo, error) {
	c, err := resolve(task, opts)
	if err == nil {
		err = checkDeclared(c.Task.Goal, c.Secrets)
	}
	if err != nil {
		return nil, setupError(err)
	}
	ps, err := h.loadPlugins(ctx, c, opts.Model != nil, opts.Log)
	if err != nil {
		return nil, setupError(err)
	}
	defer ps.close()
	if c.Task.Goal != "" {
		planner := ps[sdk.Plan]
		err = preflight(planner, c.Task.Goal, c.Task.Instructions, func(req *sdk.PlanRequest, reply *sdk.PlanReply) error {
			if _, err := planner.Call(ctx, req, reply); err != nil {
				return setupError(err)
			}
			return nil
		})
	}
	return ps.info(), err
}

// preflight lets a planner refuse the goal before anything is done.
func preflight(planner *wasm.Plugin, goal, instructions string, call func(*sdk.PlanRequest, *sdk.PlanReply) error) error {
	if !planner.Preflight {
		return nil
	}
	var reply sdk.PlanReply
	if err := call(&sdk.PlanRequest{Goal: goal, Instructions: instructions, Preflight: true}, &reply); err != nil {
		return err
	}
	if reply.GiveUp != "" {
		return setupError(errors.New(printable(reply.GiveUp)))
	}
	return nil
}
