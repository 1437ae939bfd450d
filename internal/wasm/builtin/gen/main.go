// Command gen builds builtin.wasm in the current folder, and stamps it with a
// hash of its sources.
package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	source = "github.com/wasmharness/harness/plugins"
	output = "builtin.wasm"
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	stamp, err := stamp()
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(output); err == nil && bytes.HasSuffix(old, stamp) {
		return nil
	}
	if _, err := goWasm("build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output, source); err != nil {
		return err
	}
	code, err := os.ReadFile(output)
	if err != nil {
		return err
	}
	return os.WriteFile(output, append(code, stamp...), 0o644)
}

// stamp returns a custom section that holds a hash of the module's sources:
// our own files, and the versions of other modules.
func stamp() ([]byte, error) {
	listing, err := goWasm("list", "-deps", "-json=ImportPath,Dir,Standard,GoFiles,EmbedFiles,Module", source)
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	for dec := json.NewDecoder(bytes.NewReader(listing)); dec.More(); {
		var pkg struct {
			ImportPath, Dir     string
			Standard            bool
			GoFiles, EmbedFiles []string
			Module              struct{ Version string }
		}
		if err := dec.Decode(&pkg); err != nil {
			return nil, err
		}
		if pkg.Standard {
			continue
		}
		fmt.Fprintln(hash, pkg.ImportPath, pkg.Module.Version)
		if pkg.Module.Version != "" {
			continue
		}
		for _, name := range append(pkg.GoFiles, pkg.EmbedFiles...) {
			text, err := os.ReadFile(filepath.Join(pkg.Dir, name))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(hash, "%s %x\n", name, sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))
		}
	}
	const name = "harness.sources"
	body := fmt.Appendf([]byte{byte(len(name))}, "%s%x", name, hash.Sum(nil))
	return append([]byte{0, byte(len(body))}, body...), nil
}

func goWasm(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return out, nil
}
