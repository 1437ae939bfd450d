package config

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/wasmharness/harness/sdk"
)

// TOML returns the configuration of one run as a file. Its paths are absolute, so it means
// the same wherever it is saved and loaded.
func (c *Config) TOML() ([]byte, error) {
	out := *c
	out.Plugins, out.Sources, out.Models = maps.Clone(c.Plugins), maps.Clone(c.Sources), maps.Clone(c.Models)
	out.Study, out.Arms, out.Tasks = Study{}, nil, nil
	if err := out.anchor("."); err != nil {
		return nil, err
	}
	// The plugins are written apart: in the order of a turn, with their settings.
	plugins := out.Plugins
	out.Plugins = nil

	var b bytes.Buffer
	if err := encode(&b, out); err != nil {
		return nil, err
	}
	for _, role := range sdk.Roles() {
		if plugin, found := plugins[role]; found {
			if err := encodePlugin(&b, role, plugin); err != nil {
				return nil, err
			}
		}
	}
	return b.Bytes(), nil
}

func encodePlugin(b *bytes.Buffer, role sdk.Role, plugin Plugin) error {
	fmt.Fprintf(b, "\n[plugins.%s]\n", role)
	if err := encode(b, plugin); err != nil {
		return err
	}
	for _, strategy := range slices.Sorted(maps.Keys(plugin.Settings)) {
		// The encoder knows no prefix, so it gets the settings inside their
		// tables, and the headers that it writes for those are dropped.
		var nested bytes.Buffer
		settings := map[string]any{strategy: plugin.Settings[strategy]}
		if err := encode(&nested, map[string]any{"plugins": map[sdk.Role]any{role: settings}}); err != nil {
			return err
		}
		_, table, _ := bytes.Cut(nested.Bytes(), fmt.Appendf(nil, "[plugins.%s]", role))
		b.Write(table)
	}
	return nil
}

func encode(b *bytes.Buffer, value any) error {
	encoder := toml.NewEncoder(b)
	encoder.Indent = ""
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("write the configuration: %w", err)
	}
	return nil
}
