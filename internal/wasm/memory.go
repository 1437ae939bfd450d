package wasm

import "github.com/tetratelabs/wazero/experimental"

// allocator allocates an instance's two linear memories, the guest's and that of Extism's
// kernel, under one limit. wazero's own limit is per runtime and per memory, and does not
// report when it was hit.
type allocator struct {
	limit, used uint64
	refused     bool // in the current call
	freed       bool // the guest has exited
	all         []*memory
}

type memory struct {
	owner *allocator
	data  []byte
	unmap func()
	sized bool
}

// Allocate implements [experimental.MemoryAllocator].
func (ms *allocator) Allocate(initial, most uint64) experimental.LinearMemory {
	m := &memory{owner: ms}
	m.data, m.unmap = reserve(max(initial, min(most, ms.limit)))
	ms.all = append(ms.all, m)
	return m
}

// Reallocate grows the memory, or returns nil. wazero cannot handle nil for the
// initial size, so instantiate checks that.
func (m *memory) Reallocate(size uint64) []byte {
	more := size - uint64(len(m.data))
	if m.sized && m.owner.used+more > m.owner.limit {
		m.owner.refused = true
		return nil
	}
	m.owner.used, m.sized = m.owner.used+more, true
	if size <= uint64(cap(m.data)) {
		m.data = m.data[:size]
	} else {
		m.data = append(m.data, make([]byte, more)...)
	}
	return m.data
}

// Free only notes the exit. A guest can close itself while Extism still reads its
// memory, so the memory is unmapped later, by [allocator.release].
func (m *memory) Free() { m.owner.freed = true }

func (ms *allocator) release() {
	for _, m := range ms.all {
		m.unmap()
	}
	ms.all = nil
}
