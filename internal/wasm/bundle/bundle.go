// Package bundle puts files into a module, and lets a sandbox read them. They are a zip archive in a custom
// section, so a module with files is an ordinary one, and modules that differ only in them share their compiled code.
package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/wasmharness/harness/sdk"
)

const headerSize = 8

// sectionName begins the section's body.
var sectionName = append([]byte{byte(len(sdk.FilesSection))}, sdk.FilesSection...)

// Attach returns the module with an archive as its files.
func Attach(module, archive []byte) []byte {
	code, _ := Split(module)
	return slices.Concat(code, binary.AppendUvarint([]byte{0}, uint64(len(sectionName)+len(archive))), sectionName, archive)
}

// Split returns a module without its files, and their archive if it has any. It leaves a damaged module as it is.
func Split(module []byte) (code, archive []byte) {
	for at := headerSize; at < len(module); {
		size, width := binary.Uvarint(module[at+1:])
		body := at + 1 + width
		if width <= 0 || size > uint64(len(module)-body) {
			break
		}
		end := body + int(size)
		if archive, found := bytes.CutPrefix(module[body:end], sectionName); found && module[at] == 0 {
			return slices.Concat(module[:at], module[end:]), archive
		}
		at = end
	}
	return module, nil
}

// MaxSize bounds the files once they are unpacked, since the host holds those that have been read.
const MaxSize = 256 << 20

// Files are a module's. They are safe for concurrent use.
type Files struct {
	archive *zip.Reader
	mu      sync.Mutex
	content map[string][]byte
}

// Open reads an archive's list of files. Its error reads on from the name of the module.
func Open(archive []byte) (*Files, error) {
	r, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, fmt.Errorf("its files cannot be read (%w); build it again", err)
	}
	left := uint64(MaxSize)
	for _, f := range r.File {
		if f.UncompressedSize64 > left {
			return nil, fmt.Errorf("its files take more than %d MiB, which is the limit", MaxSize>>20)
		}
		left -= f.UncompressedSize64
	}
	return &Files{archive: r, content: map[string][]byte{}}, nil
}

func (f *Files) read(name string) (content []byte, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if content = f.content[name]; content == nil {
		if content, err = fs.ReadFile(f.archive, name); err == nil {
			f.content[name] = content
		}
	}
	return content, err
}
