package main

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"time"
	"unsafe"
)

//go:wasmimport wasi_snapshot_preview1 sock_accept
func accept(fd, flags int32, accepted unsafe.Pointer) uint32

var kept string

// attempts holds what a plugin might try, by goal. Each says what it got.
var attempts = map[string]func(argument string) string{
	"read": func(path string) string {
		data, _ := os.ReadFile(path)
		entries, _ := os.ReadDir("/")
		found := len(entries)
		for fd := 3; fd < 256; fd++ { // the host's own open files
			if n, _ := syscall.Read(fd, make([]byte, 1)); n > 0 {
				found++
			}
		}
		return fmt.Sprint(string(data), found)
	},
	"write":       func(path string) string { return fmt.Sprint(os.WriteFile(path, nil, 0o600) == nil) },
	"environment": func(string) string { return strings.Join(append(os.Environ(), os.Args...), "") },
	"clock":       func(string) string { return time.Now().UTC().Format(time.DateOnly) },
	"random":      func(string) string { return rand.Text() },
	"connect": func(address string) string {
		_, err := net.Dial("tcp", address)
		var fd int32
		return fmt.Sprint(err == nil || accept(3, 0, unsafe.Pointer(&fd)) == 0)
	},
	"flood": func(string) string {
		for range 20_000 {
			fmt.Fprintln(os.Stderr, "panic: a line that claims the room kept for one")
		}
		return ""
	},
	"keep":   func(text string) string { kept = text; return "" },
	"recall": func(string) string { return kept },
}
