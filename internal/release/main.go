// Command release builds harness's archives and their checksums. Run it from the
// checkout's root, as `make release` does. The same commit gives the same bytes.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/wasmharness/harness/internal/interpreters"
)

const (
	program    = "./cmd/harness"
	allTargets = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"
)

func main() {
	out := flag.String("out", "dist", "write the archives to this folder")
	version := flag.String("version", "", "the version; the default comes from git")
	targets := flag.String("targets", "", "the systems, as in linux/amd64; the default is all six")
	flag.Parse()
	if err := release(*out, cmp.Or(*version, describe()), strings.Fields(cmp.Or(*targets, allTargets))); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func describe() string {
	name, _ := output(nil, "git", "describe", "--tags", "--always", "--dirty") // a source archive has no history
	return cmp.Or(strings.TrimSpace(string(name)), "devel")
}

func release(out, version string, targets []string) error {
	if !regexp.MustCompile(`^\w[\w.+-]*$`).MatchString(version) {
		return fmt.Errorf("the version %q cannot be part of a file's name; write it like v1.2.0", version)
	}
	common, err := commonFiles()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, target := range targets {
		name, archive, err := build(target, version, maps.Clone(common))
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), archive, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), checksums.Bytes(), 0o644)
}

// commonFiles returns what every archive holds beside the program.
func commonFiles() (files, error) {
	all := files{}
	for _, root := range []string{"README.md", "LICENSE", "docs"} {
		err := fs.WalkDir(os.DirFS("."), root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				all[path], err = os.ReadFile(path)
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%w; run this from the root of the checkout", err)
		}
	}
	for shell, file := range map[string]string{"bash": "harness.bash", "zsh": "_harness", "fish": "harness.fish", "powershell": "harness.ps1"} {
		script, err := output(nil, "go", "run", program, "completion", shell)
		all["completions/"+file] = script
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func build(target, version string, content files) (name string, archive []byte, _ error) {
	system, arch, _ := strings.Cut(target, "/")
	env := []string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0"}
	stage, err := os.MkdirTemp("", "release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	binary, extension, pack := "harness", ".tar.gz", files.tarGz
	if system == "windows" {
		binary, extension, pack = "harness.exe", ".zip", files.zip
	}
	linker := "-ldflags=-s -w -X github.com/wasmharness/harness/internal/version.release=" + version
	if _, err := output(env, "go", "build", "-trimpath", "-buildvcs=false", linker, "-o", filepath.Join(stage, binary), program); err != nil {
		return "", nil, err
	}
	if content[binary], err = os.ReadFile(filepath.Join(stage, binary)); err != nil {
		return "", nil, err
	}
	if content["THIRD_PARTY_LICENSES.txt"], err = licences(env); err != nil {
		return "", nil, err
	}
	archive, err = pack(content, binary)
	return fmt.Sprintf("harness_%s_%s_%s%s", version, system, arch, extension), archive, err
}

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// licences gathers those of the modules that are linked in, since most ask for that.
func licences(env []string) ([]byte, error) {
	list, err := output(env, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", program)
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(list)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, _ := os.ReadDir(dir) // the standard library's lines are empty
		for _, entry := range entries {
			if entry.IsDir() || !licenceFile.MatchString(entry.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&all, "==== %s: %s\n\n%s\n", module, entry.Name(), text)
		}
	}
	carried, err := interpreters.Licences()
	return slices.Concat(all.Bytes(), carried, []byte(pdfiumNotice)), err
}

// pdfiumNotice is for a program that a module embeds without its licence.
const pdfiumNotice = `==== PDFium, in github.com/klippa-app/go-pdfium

PDFium is copyright The PDFium Authors, and under the BSD 3-Clause and Apache 2.0 licences. Those, and the licences
of the libraries in it, are at https://pdfium.googlesource.com/pdfium/+/main/LICENSE and in third_party beside that.
`

func output(env []string, name string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", name, args[0], err, &stderr)
	}
	return out, nil
}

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
