package host

import (
	"encoding/json"

	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// fullView is the key, among the roles, of the distiller for full views.
const fullView sdk.Role = "full view"

// A plugin is one member of a role, in a sandbox of the session's own.
type plugin struct {
	*wasm.Plugin
	entry string // as the user names it
	grant *grant // nil if it is built in
}

// plugins holds each role's members, in the user's order.
type plugins map[sdk.Role][]*plugin

// only returns the member of a role that takes no list.
func (ps plugins) only(role sdk.Role) *plugin { return ps[role][0] }

func (ps plugins) close() {
	for _, members := range ps {
		for _, p := range members {
			p.Close()
		}
	}
}

// PluginInfo says what fills a role.
type PluginInfo struct {
	Strategy string `json:"strategy"`
	Module   string `json:"module"` // a source's name, a path, or "built-in"
	SHA256   string `json:"sha256"` // of the module
	// Settings holds every setting, the defaults included.
	Settings json.RawMessage `json:"settings,omitempty"`
	// Also holds the rest of a list.
	Also []PluginInfo `json:"also,omitempty"`
}

func (ps plugins) info() map[sdk.Role]PluginInfo {
	info := map[sdk.Role]PluginInfo{}
	for _, role := range sdk.Roles() {
		var all []PluginInfo
		for _, p := range ps[role] {
			all = append(all, PluginInfo{Strategy: p.Name, Module: p.Module.Name, SHA256: p.Module.SHA256, Settings: p.Settings})
		}
		if len(all) > 0 {
			all[0].Also = all[1:]
			info[role] = all[0]
		}
	}
	return info
}

// entries returns each role's members, as the user names them.
func (ps plugins) entries() map[sdk.Role][]string {
	entries := map[sdk.Role][]string{}
	for _, role := range sdk.Roles() {
		for _, p := range ps[role] {
			entries[role] = append(entries[role], p.entry)
		}
	}
	return entries
}
