// Package harness carries the plugin kits' sources, which `harness plugin new`
// copies into each new plugin. The Go API is in the packages host, settings, guard and sdk.
package harness

import (
	"embed"
	"io/fs"
)

//go:embed LICENSE sdk/*.go sdk/guest/*.go sdk/assemblyscript/*.ts sdk/assemblyscript/*.mjs sdk/rust/Cargo.toml sdk/rust/src/*.rs
//go:embed sdk/python/kit/*.py sdk/python/kit/py.typed sdk/javascript/kit/*.js sdk/javascript/kit/*.ts sdk/javascript/kit/package.json
var kits embed.FS

// Kits returns the sources, by their paths in the repository.
func Kits() fs.FS { return kits }
