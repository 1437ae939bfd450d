// Package script holds the JavaScript that runs in every frame.
//
// The files in world/ share one scope, in an isolated world that the page
// cannot see or patch. hook.js runs in the page's own world, because only there
// can timers, sockets and their causes be seen. Waiting depends on it, and so does
// the question of which action is behind a write.
package script

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
)

//go:embed hook.js socket.js worker.js world/*.js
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

// A Set is the scripts of one browser, whose names no page can guess.
type Set struct {
	// World is for the isolated world, Hook for the page's own, and Worker for a worker.
	World, Hook, Worker string
	// Announce names the binding by which those two tell of a request, and Release
	// the function by which the host lets a socket's message go.
	Announce, Release string
}

// New returns a set. Channel prefixes those names, and those of the DOM events between the worlds.
func New(channel string) Set {
	const first, last = "world/dom.js", "world/main.js" // the others use the first as they load
	others, _ := fs.Glob(files, "world/*.js")
	others = slices.DeleteFunc(others, func(name string) bool { return name == first || name == last })
	return Set{
		World: bundle(channel, slices.Concat([]string{first}, others, []string{last})...),
		Hook:  bundle(channel, "socket.js", "hook.js"), Worker: bundle(channel, "socket.js", "worker.js"),
		Announce: channel + "announce", Release: channel + "release",
	}
}

func bundle(channel string, names ...string) string {
	var body strings.Builder
	for _, name := range names {
		text, _ := files.ReadFile(name)
		body.Write(text)
	}
	return "((CHANNEL) => {'use strict';\n" + body.String() + "})('" + channel + "')"
}
