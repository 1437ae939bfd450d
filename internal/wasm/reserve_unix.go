//go:build unix

package wasm

import "syscall"

// reserve returns an empty slice that can grow to size without being copied.
// It lies outside Go's heap, and takes up only the pages that are touched.
func reserve(size uint64) (data []byte, release func()) {
	mapped, err := syscall.Mmap(-1, 0, int(size), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return []byte{}, func() {}
	}
	return mapped[:0], func() { _ = syscall.Munmap(mapped) }
}
