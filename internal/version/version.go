// Package version names this build.
package version

import "runtime/debug"

// release is set by the linker, in the builds of `make release`.
var release string

// String returns the release's version, or else the module's, or "(devel)".
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
