// Package script holds the JavaScript that runs in every frame.
//
// The files in world/ share one scope, in an isolated world that the page
// cannot see or patch. hook.js runs in the page's own world, because only there
// can timers and their causes be seen; nothing but waiting depends on it.
package script

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
)

//go:embed hook.js world/*.js
var files embed.FS

// Snippet is a function of a user's code and a size, which runs that in a blank page.
//
//go:embed snippet.js
var Snippet string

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
func World(channel string) string {
	const first, last = "world/dom.js", "world/main.js" // the others use the first as they load
	others, _ := fs.Glob(files, "world/*.js")
	others = slices.DeleteFunc(others, func(name string) bool { return name == first || name == last })
	return bundle(channel, slices.Concat([]string{first}, others, []string{last})...)
}

// Hook returns the script for the page's own world.
func Hook(channel string) string { return bundle(channel, "hook.js") }

func bundle(channel string, names ...string) string {
	var body strings.Builder
	for _, name := range names {
		text, _ := files.ReadFile(name)
		body.Write(text)
	}
	return "((CHANNEL) => {'use strict';\n" + body.String() + "})('" + channel + "')"
}
