package bundle

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
)

const emptyModule = "\x00asm\x01\x00\x00\x00"

func archiveOf(t *testing.T, fill func(*zip.Writer) error) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	if err := errors.Join(fill(w), w.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func TestFilesComeOffAModuleAsTheyWentOn(t *testing.T) {
	code, archive := Split(Attach(Attach([]byte(emptyModule), []byte("old")), []byte("new")))
	if string(code) != emptyModule || string(archive) != "new" {
		t.Errorf("got %q and %q", code, archive)
	}
	whole := Attach([]byte(emptyModule), []byte("files"))
	for end := range whole {
		if code, archive := Split(whole[:end]); len(code) != end || archive != nil {
			t.Errorf("its first %d bytes gave %q and %q", end, code, archive)
		}
	}
}

func TestAMountIsAFileSystemWithALimit(t *testing.T) {
	files, err := Open(archiveOf(t, func(w *zip.Writer) error { return w.AddFS(fstest.MapFS{"data/a.txt": {Data: []byte("weights")}}) }))
	if err != nil {
		t.Fatal(err)
	}
	mount := files.Mount()
	if content, err := fs.ReadFile(mount, "data/a.txt"); string(content) != "weights" || mount.Reading != 0 {
		t.Errorf("got %q, %v, with %d open", content, err, mount.Reading)
	}
	for range maxOpen + 1 {
		_, err = mount.Open("data/a.txt")
	}
	if _, other := files.Mount().Open("data"); !errors.Is(err, syscall.EMFILE) || other != nil {
		t.Errorf("got %v, and in another sandbox %v", err, other)
	}
}

func TestAnArchiveThatUnpacksTooLargeIsRefused(t *testing.T) {
	_, err := Open(archiveOf(t, func(w *zip.Writer) error {
		_, err := w.CreateRaw(&zip.FileHeader{Name: "large", Method: zip.Deflate, UncompressedSize64: MaxSize + 1})
		return err
	}))
	if err == nil || !strings.Contains(err.Error(), "256 MiB") {
		t.Errorf("got %v", err)
	}
}
