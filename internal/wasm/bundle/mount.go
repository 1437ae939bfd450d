package bundle

import (
	"bytes"
	"io/fs"
	"syscall"
)

// A Mount is one sandbox's view of the files. It has no way to write.
type Mount struct {
	files *Files
	open  int // files and folders
	// Reading counts the files that are open.
	Reading int
}

// Mount returns a view with nothing open.
func (f *Files) Mount() *Mount { return &Mount{files: f} }

// maxOpen bounds what a guest holds of the host's memory, which its own limit does not cover.
const maxOpen = 256

// Open implements [fs.FS].
func (m *Mount) Open(name string) (fs.File, error) {
	if m.open == maxOpen {
		return nil, &fs.PathError{Op: "open", Path: name, Err: syscall.EMFILE}
	}
	entry, err := m.files.archive.Open(name)
	if err != nil {
		return nil, err
	}
	m.open++
	if dir, ok := entry.(fs.ReadDirFile); ok {
		return folder{dir, m}, nil
	}
	defer entry.Close()
	info, _ := entry.Stat() // it comes from the archive's list
	m.Reading++
	return &file{mount: m, name: name, info: info}, nil
}

type folder struct {
	fs.ReadDirFile
	mount *Mount
}

func (f folder) Close() error {
	f.mount.open--
	return nil
}

// A file is unpacked whole when it is first read, since an entry of an archive cannot seek.
type file struct {
	mount   *Mount
	name    string
	info    fs.FileInfo
	content *bytes.Reader
}

func (f *file) unpack() error {
	if f.content != nil {
		return nil
	}
	content, err := f.mount.files.read(f.name)
	if err == nil {
		f.content = bytes.NewReader(content)
	}
	return err
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }

func (f *file) Read(p []byte) (int, error) {
	if err := f.unpack(); err != nil {
		return 0, err
	}
	return f.content.Read(p)
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	if err := f.unpack(); err != nil {
		return 0, err
	}
	return f.content.Seek(offset, whence)
}

func (f *file) Close() error {
	f.mount.open--
	f.mount.Reading--
	return nil
}
