//go:build !unix

package wasm

// reserve leaves the memory to grow on Go's heap.
func reserve(uint64) (data []byte, release func()) { return []byte{}, func() {} }
