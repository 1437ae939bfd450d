package scaffold

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrCompile reports that the plugin's own code is at fault. The compiler has said why.
var ErrCompile = errors.New("the build failed")

// Module returns the path of the module that [Build] makes in dir.
func Module(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		return filepath.Join(dir, filepath.Base(abs)+".wasm")
	}
	return dir
}

// Changed returns a file in dir that goes into its module and is newer than that, or "".
func Changed(dir string) string {
	built, err := os.Stat(Module(dir))
	lang, unknown := languageIn(dir)
	if err != nil || unknown != nil {
		return ""
	}
	files, _ := filesOf(dir, lang) // the build reports what cannot be read
	for _, name := range files {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.ModTime().After(built.ModTime()) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// Build makes the file out from the plugin in dir. The toolchain's messages go to log.
func Build(ctx context.Context, dir, out string, log io.Writer) error {
	lang, err := languageIn(dir)
	if err != nil {
		return err
	}
	files, err := filesOf(dir, lang)
	if err != nil {
		return err
	}
	if lang.interpreter != "" {
		return buildScript(dir, files, lang, out, log)
	}
	if out, err = filepath.Abs(out); err != nil {
		return err
	}
	for _, program := range lang.programs {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%s is not on the PATH; %s", program, lang.install)
		}
	}
	if err := lang.build(toolchain{ctx, dir, log}, out); err != nil {
		return err
	}
	return attachData(dir, files, out)
}

// A toolchain runs a language's programs in a plugin's folder.
type toolchain struct {
	ctx context.Context
	dir string
	log io.Writer
}

func (t toolchain) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.dir, t.log, t.log
	return cmd
}

// ask returns what a program prints, or "" if it fails.
func (t toolchain) ask(program string, args ...string) string {
	cmd := t.command(program, args...)
	cmd.Stdout, cmd.Stderr = nil, nil
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

func compile(cmd *exec.Cmd) error {
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%w: %s: %w", ErrCompile, cmd.Args[0], err)
	}
	return nil
}

func buildGo(t toolchain, out string) error {
	if module := t.ask("go", "env", "GOMOD"); module == os.DevNull {
		return fmt.Errorf("%s is in no Go module; start one with `harness plugin new`, and copy the sources into that", t.dir)
	}
	// Strip the symbols: Go prints a panic's stack from its own tables.
	cmd := t.command("go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", out, ".")
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if hasKit(t.dir) {
		cmd.Env = append(cmd.Env, "GOWORK=off") // a workspace further up does not list it
	}
	return compile(cmd)
}

const rustTarget = "wasm32-unknown-unknown"

func buildRust(t toolchain, out string) error {
	if library := t.ask("rustc", "--print", "target-libdir", "--target", rustTarget); library != "" {
		if _, err := os.Stat(library); err != nil {
			return fmt.Errorf("the Rust toolchain cannot build for wasm yet; run `rustup target add %[1]s`, "+
				"or install conda-forge's rust-std-%[1]s, or from Debian 13 on libstd-rust-dev-wasm32", rustTarget)
		}
	}
	var messages bytes.Buffer
	cmd := t.command("cargo", "build", "--release", "--target", rustTarget, "--message-format=json-render-diagnostics")
	cmd.Stdout = &messages
	if err := compile(cmd); err != nil {
		return err
	}
	built := lastWasm(&messages)
	if built == "" {
		return errors.New(`cargo made no .wasm file; set crate-type = ["cdylib"] under [lib] in Cargo.toml`)
	}
	code, err := os.ReadFile(built)
	if err != nil {
		return err
	}
	return os.WriteFile(out, code, 0o644)
}

// lastWasm finds the module in cargo's messages, since the user's settings decide where it goes.
func lastWasm(messages io.Reader) (path string) {
	for dec := json.NewDecoder(messages); ; {
		var artifact struct{ Filenames []string }
		if dec.Decode(&artifact) != nil {
			return path
		}
		if i := slices.IndexFunc(artifact.Filenames, func(name string) bool { return filepath.Ext(name) == ".wasm" }); i >= 0 {
			path = artifact.Filenames[i]
		}
	}
}

func buildAssemblyScript(t toolchain, out string) error {
	find := func() string { return t.ask("node", "-p", `require.resolve("assemblyscript/package.json")`) }
	manifest := find()
	if manifest == "" {
		fmt.Fprintln(t.log, "Installing the AssemblyScript compiler with npm.")
		if err := t.command("npm", "install", "--no-audit", "--no-fund", "--loglevel=error").Run(); err != nil {
			return fmt.Errorf("npm install failed (%w); run it in %s, and build again", err, t.dir)
		}
		if manifest = find(); manifest == "" {
			return fmt.Errorf("the compiler is not among the plugin's packages; run `npm install --save-dev assemblyscript` in %s", t.dir)
		}
	}
	return compile(t.command("node", filepath.Join(filepath.Dir(manifest), "bin", "asc.js"), "--outFile", out))
}
