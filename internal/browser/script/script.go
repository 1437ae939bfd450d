// Package script holds the JavaScript that runs in every frame.
//
// The files in world/ share one scope, in an isolated world that the page
// cannot see or patch. hook.js runs in the page's own world, because only there
// can timers and their causes be seen; nothing but waiting depends on it.
package script

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed hook.js world/*.js
var files embed.FS

const (
	// WorldName names the isolated world.
	WorldName = "harness"
	// Binding names the function with which that world calls the host.
	Binding = "tellHost"
	// API names the object, in that world, that world/main.js defines.
	API = "harness"
)

// World returns the isolated world's script. Channel prefixes the names of the
// DOM events by which it talks to the hook.
func World(channel string) string { return bundle("world/*.js", channel) }

// Hook returns the script for the page's own world.
func Hook(channel string) string { return bundle("hook.js", channel) }

// bundle joins files in the order of their names, with main.js last.
func bundle(pattern, channel string) string {
	names, _ := fs.Glob(files, pattern)
	var parts, last strings.Builder
	for _, name := range names {
		text, _ := files.ReadFile(name)
		if strings.HasSuffix(name, "/main.js") {
			last.Write(text)
		} else {
			parts.Write(text)
		}
	}
	return "((CHANNEL) => {'use strict';\n" + parts.String() + last.String() + "})('" + channel + "')"
}
