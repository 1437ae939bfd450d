// Package scaffold starts a plugin's folder, and builds it with its language's toolchain.
package scaffold

const kitDir = "kit"
