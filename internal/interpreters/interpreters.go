// Package interpreters carries CPython and QuickJS as plugins, which `harness plugin build` joins to an author's files.
// `make interpreters` rebuilds them. They hold nothing of the contract, so a new field or kit needs no rebuild.
package interpreters

import (
	"archive/zip"
	_ "embed" // for the archives
	"io/fs"
	"strings"
)

// Module is the name, in each archive, of the interpreter's code. The other files are its licences and its library.
const Module = "interpreter.wasm"

// The archives, in the zip format. The system reads them from the program's file only when they are used.
var (
	//go:embed python.zip
	Python string
	//go:embed javascript.zip
	JavaScript string
)

// Licences returns those of both interpreters.
func Licences() (all []byte, _ error) {
	for _, archive := range []string{Python, JavaScript} {
		files, err := Open(archive)
		if err != nil {
			return nil, err
		}
		text, err := fs.ReadFile(files, ".licences.txt")
		if err != nil {
			return nil, err
		}
		all = append(all, text...)
	}
	return all, nil
}

// Open reads one of the archives.
func Open(archive string) (*zip.Reader, error) {
	return zip.NewReader(strings.NewReader(archive), int64(len(archive)))
}
