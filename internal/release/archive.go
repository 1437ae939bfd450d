package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"
)

// files holds an archive's content, by path.
type files map[string][]byte

// stamp is every file's time, so that archives can be reproduced.
var stamp = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func modeOf(path, executable string) fs.FileMode {
	if path == executable {
		return 0o755
	}
	return 0o644
}

func (all files) tarGz(executable string) ([]byte, error) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	w := tar.NewWriter(compressor)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if err := w.WriteHeader(&tar.Header{Name: path, Size: int64(len(all[path])), Mode: int64(modeOf(path, executable)), ModTime: stamp}); err != nil {
			return nil, err
		}
		if _, err := w.Write(all[path]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressor.Close())
	return out.Bytes(), err
}

func (all files) zip(executable string) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		header := &zip.FileHeader{Name: path, Method: zip.Deflate, Modified: stamp}
		header.SetMode(modeOf(path, executable))
		file, err := w.CreateHeader(header)
		if err == nil {
			_, err = file.Write(all[path])
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
