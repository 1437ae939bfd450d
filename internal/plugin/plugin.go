// Package plugin loads a session's plugins, and calls them: it gets them what they
// ask for, holds their replies to the contract, and counts what they use.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/api"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// The built-in strategies that every session has, under keys of their own among the roles.
const (
	FullView sdk.Role = "full view" // the distiller for a view of everything
	Answerer sdk.Role = "answerer"  // the planner for a question in a chat
)

// A Plugin is one member of a role, in a sandbox of the session's own.
type Plugin struct {
	*wasm.Plugin
	Entry string // as the user names it
	grant *grant // nil if it is built in
}

// Adopt returns a plugin that was loaded outside a session, with a grant that the named table of harness.toml gives it.
// With no table it may ask as a built-in one does.
func Adopt(p *wasm.Plugin, tokens int, table string) *Plugin {
	if table == "" {
		return &Plugin{Plugin: p}
	}
	return &Plugin{Plugin: p, grant: &grant{tokens, table}}
}

// BuiltIn reports whether the plugin ships with the host.
func (p *Plugin) BuiltIn() bool { return p.grant == nil }

// Faultf blames the plugin for a reply that breaks the contract.
func (p *Plugin) Faultf(format string, args ...any) error {
	return blame(p.Fault(fmt.Errorf(format, args...)))
}

// blame marks an error as a plugin's, if it is.
func blame(err error) error {
	if _, ok := errors.AsType[*wasm.Error](err); ok {
		return fail.Mark(fail.ErrPlugin, err)
	}
	return err
}

// A Set holds each role's members, in the user's order.
type Set map[sdk.Role][]*Plugin

// Only returns the member of a role that takes no list.
func (ps Set) Only(role sdk.Role) *Plugin { return ps[role][0] }

// WantsObservations reports whether a planner or a judge may ask for the page of an earlier step.
func (ps Set) WantsObservations() bool {
	return slices.ContainsFunc(slices.Concat(ps[sdk.Plan], ps[sdk.Judge]), func(p *Plugin) bool { return p.Observations })
}

// Warm starts the sandboxes that every action needs.
func (ps Set) Warm(ctx context.Context) {
	for _, role := range []sdk.Role{sdk.Settle, sdk.Inject, sdk.Verify, sdk.Distill} {
		for _, p := range ps[role] {
			p.Warm(ctx)
		}
	}
}

// Close frees the sandboxes.
func (ps Set) Close() {
	for _, members := range ps {
		for _, p := range members {
			p.Close()
		}
	}
}

// Info describes what fills each role.
func (ps Set) Info() map[sdk.Role]api.PluginInfo {
	info := map[sdk.Role]api.PluginInfo{}
	for _, role := range sdk.Roles() {
		var all []api.PluginInfo
		for _, p := range ps[role] {
			all = append(all, api.PluginInfo{Strategy: p.Name, Module: p.Module.Name, SHA256: p.Module.SHA256, Settings: p.Settings})
		}
		if len(all) > 0 {
			all[0].Also = all[1:]
			info[role] = all[0]
		}
	}
	return info
}

// Entries returns each role's members, as the user names them.
func (ps Set) Entries() map[sdk.Role][]string {
	entries := map[sdk.Role][]string{}
	for _, role := range sdk.Roles() {
		for _, p := range ps[role] {
			entries[role] = append(entries[role], p.Entry)
		}
	}
	return entries
}

// CheckSame returns an error if a plugin is not the one that a run began with.
// The built-in ones may differ, so that a pause outlives an upgrade.
func (ps Set) CheckSame(then map[sdk.Role]api.PluginInfo) error {
	now := ps.Info()
	for role, first := range then {
		present := append([]api.PluginInfo{now[role]}, now[role].Also...)
		for _, was := range append([]api.PluginInfo{first}, first.Also...) {
			if was.Module != config.BuiltIn && !slices.ContainsFunc(present, func(is api.PluginInfo) bool { return is.SHA256 == was.SHA256 }) {
				return fail.Setup(fmt.Errorf("the plugin %s has changed since the run paused; put back the one with the SHA-256 %s", was.Module, was.SHA256))
			}
		}
	}
	return nil
}

// Agree returns the worst verdict, with the reasons of the judges that do not
// say complete, or else of all.
func Agree(judges []*Plugin, replies []sdk.JudgeReply) sdk.JudgeReply {
	if len(replies) == 1 {
		return replies[0]
	}
	joint := sdk.JudgeReply{Verdict: sdk.Complete}
	for _, worse := range []sdk.Verdict{sdk.Uncertain, sdk.Incomplete} {
		if slices.ContainsFunc(replies, func(r sdk.JudgeReply) bool { return r.Verdict == worse }) {
			joint.Verdict = worse
		}
	}
	var reasons []string
	for i, r := range replies {
		if r.Verdict != sdk.Complete || joint.Verdict == sdk.Complete {
			reasons = append(reasons, judges[i].Entry+": "+r.Reason)
		}
		for _, line := range r.Evidence {
			joint.Evidence = append(joint.Evidence, judges[i].Entry+": "+line)
		}
	}
	joint.Reason = strings.Join(reasons, "; ")
	return joint
}
