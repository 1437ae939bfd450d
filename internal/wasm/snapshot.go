package wasm

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"

	"github.com/wasmharness/harness/sdk"
)

// An interpreter takes most of a second to start, and its memory some milliseconds to copy. See [sdk.SnapshotExport].

const pageSize = 64 << 10

// guestMemory returns the module's own. That of Extism's kernel is made before it.
func (in *instance) guestMemory() []byte { return in.memory.all[len(in.memory.all)-1].data }

// snapshot returns a copy of the memory, or nil if that is not all of the guest's state, as while it has a file open.
func (in *instance) snapshot() []byte {
	if !in.plugin.FunctionExists(sdk.SnapshotExport) || in.memory.freed || len(in.memory.all) != 2 || in.files != nil && in.files.Reading > 0 {
		return nil
	}
	return bytes.Clone(in.guestMemory())
}

func (in *instance) restore(ctx context.Context, snapshot []byte) error {
	if _, err := in.call(ctx, sdk.SnapshotExport, nil, binary.LittleEndian.AppendUint32(nil, uint32(len(snapshot)/pageSize))); err != nil {
		return err
	}
	memory := in.guestMemory()
	if len(memory) < len(snapshot) {
		return errors.New("did not grow its memory in " + sdk.SnapshotExport)
	}
	for at := 0; at < len(snapshot); at += pageSize {
		if page := snapshot[at : at+pageSize]; !bytes.Equal(page, memory[at:at+pageSize]) { // one that is never written takes no memory
			copy(memory[at:], page)
		}
	}
	return nil
}
