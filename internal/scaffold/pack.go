package scaffold

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/interpreters"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/internal/textfile"
	"github.com/wasmharness/harness/internal/wasm/bundle"
	"github.com/wasmharness/harness/sdk"
)

// All that is in these folders goes into a module. Elsewhere only sources do, so that no key or result is shared by accident.
const (
	dataDir   = "data"
	vendorDir = "vendor" // for Python's packages
)

var (
	skippedDirs = stringsx.Set("node_modules __pycache__ tests")
	testFile    = regexp.MustCompile(`^(test_.*|conftest\.py|.*[._]test\.\w+)$`)
	nativeFile  = regexp.MustCompile(`\.(so(\.[\d.]+)?|pyd|dylib|dll|node)$`)
)

func under(folder, name string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

// filesOf lists the sources and the data in a plugin's folder, by paths with slashes.
func filesOf(dir string, lang language) (files []string, _ error) {
	folder := os.DirFS(dir)
	var visit fs.WalkDirFunc
	visit = func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		whole, base := under(dataDir, name) || lang.name == "python" && under(vendorDir, name), path.Base(name)
		info, broken := fs.Stat(folder, name) // through a link, as to a model's weights
		switch {
		case strings.HasPrefix(base, ".") || base == "__pycache__" || !whole && (skippedDirs[base] || lang.name == "rust" && base == "target" || isEnvironment(folder, name)):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case broken != nil && whole:
			return broken
		case broken != nil:
		case info.IsDir() && !entry.IsDir():
			return fs.WalkDir(folder, name, visit) // the system stops a loop of links
		case !info.Mode().IsRegular():
		case whole || nativeFile.MatchString(base) || slices.Contains(lang.sources, path.Ext(base)) && !testFile.MatchString(base):
			files = append(files, name)
		}
		return nil
	}
	if err := fs.WalkDir(folder, ".", visit); err != nil {
		return nil, fmt.Errorf("reading the plugin in %s: %w", dir, err)
	}
	return files, nil
}

// isEnvironment reports whether a folder is one that venv or conda has made.
func isEnvironment(folder fs.FS, name string) bool {
	return slices.ContainsFunc([]string{"pyvenv.cfg", "conda-meta"}, func(sign string) bool {
		_, err := fs.Stat(folder, path.Join(name, sign))
		return err == nil
	})
}

// buildScript joins an interpreter, its library and the plugin's files. It runs none of them.
func buildScript(dir string, names []string, lang language, out string, log io.Writer) error {
	files, err := readFiles(dir, names, lang)
	if err != nil {
		return err
	}
	if native := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isNative(name) }); len(native) > 0 {
		fmt.Fprintf(log, "%d native extension(s), such as %s, cannot run in the sandbox. To import one is an error.\n", len(native), sdk.Quote(native[0]))
	}
	if !slices.ContainsFunc(names, func(name string) bool { return under(kitDir, name) }) {
		for name, text := range kitFor(lang) {
			files[path.Join(kitDir, name)] = []byte(text)
		}
	}
	base, err := interpreters.Open(lang.interpreter)
	if err != nil {
		return err
	}
	code, err := fs.ReadFile(base, interpreters.Module)
	if err != nil {
		return err
	}
	return writeModule(out, code, files, slices.DeleteFunc(slices.Clone(base.File), func(f *zip.File) bool { return f.Name == interpreters.Module }))
}

func isNative(name string) bool { return nativeFile.MatchString(name) && !under(dataDir, name) }

// attachData adds the folder data/ to a module that a toolchain has made.
func attachData(dir string, names []string, module string) error {
	files, err := readFiles(dir, slices.DeleteFunc(names, func(name string) bool { return !under(dataDir, name) }), language{})
	if err != nil {
		return err
	}
	built, err := os.ReadFile(module)
	if err != nil {
		return err
	}
	// Go leaves a module as it is if its code is up to date, with the last build's files.
	code, _ := bundle.Split(built)
	return writeModule(module, code, files, nil)
}

// readFiles keeps only the name of a native extension, and turns the author's own sources into UTF-8.
func readFiles(dir string, names []string, lang language) (map[string][]byte, error) {
	files, size := map[string][]byte{}, int64(0)
	for _, name := range names {
		if isNative(name) {
			files[name] = nil
			continue
		}
		file := filepath.Join(dir, name)
		info, err := os.Stat(file)
		if err != nil {
			return nil, err
		}
		if size += info.Size(); size > bundle.MaxSize {
			return nil, fmt.Errorf("with %s the plugin's files pass %d MiB, which is the limit; keep less in %s/", file, bundle.MaxSize>>20, dataDir)
		}
		if files[name], err = os.ReadFile(file); err != nil {
			return nil, err
		}
		if slices.Contains(lang.sources, path.Ext(name)) && !under(dataDir, name) && !under(vendorDir, name) {
			text, err := textfile.Decode(files[name])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			files[name] = []byte(text)
		}
	}
	return files, nil
}

// writeModule gives the same bytes for the same files. The packed ones are copied as they are.
func writeModule(out string, code []byte, files map[string][]byte, packed []*zip.File) (err error) {
	if len(files) == 0 {
		return os.WriteFile(out, code, 0o644)
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, f := range packed {
		err = cmp.Or(err, w.Copy(f))
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if len(files[name]) > maxDeflated {
			header.Method = zip.Store
		}
		entry, failure := w.CreateHeader(header)
		if failure == nil {
			_, failure = entry.Write(files[name])
		}
		err = cmp.Or(err, failure)
	}
	if err = cmp.Or(err, w.Close()); err != nil {
		return err
	}
	return os.WriteFile(out, bundle.Attach(code, archive.Bytes()), 0o644)
}

// maxDeflated is in bytes. A larger file is most often weights, which shrink little and slowly.
const maxDeflated = 4 << 20
