package config

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"github.com/BurntSushi/toml"
)

const maxFileSize = 1 << 20

// Load reads a file, and makes the paths in it absolute from the file's folder.
// It checks keys and types, and leaves values and defaults to [Config.Resolve].
// Its error is an [*Error], which wraps [fs.ErrNotExist] if there is no file.
func Load(file string) (*Config, error) {
	c, err := load(file)
	if err != nil {
		err.File = file
		return nil, err
	}
	return c, nil
}

func load(file string) (*Config, *Error) {
	data, err := readFile(file)
	if err != nil {
		return nil, err
	}
	c, err := parse(data)
	if err != nil {
		return nil, err
	}
	c.source.file = file
	if err := c.anchor(filepath.Dir(file)); err != nil {
		return nil, err
	}
	if c.Task.Serve != "" {
		c.source.values[path{"task", "serve"}.id()] = c.Task.Serve
	}
	return c, nil
}

func readFile(file string) ([]byte, *Error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, unreadable(err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileSize+1))
	if err != nil {
		return nil, unreadable(err)
	}
	if len(data) > maxFileSize {
		return nil, &Error{Message: "the file is larger than 1 MiB", Fix: "check that it is the right file"}
	}
	return data, nil
}

func unreadable(err error) *Error {
	if errors.Is(err, fs.ErrNotExist) {
		return &Error{Message: "no such file", Fix: "check the path, or run `harness init` to write one", cause: err}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Error{Message: "cannot read the file: " + err.Error(), Fix: "check the path and its permissions", cause: err}
}

func parse(data []byte) (*Config, *Error) {
	text, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	// The outline comes first, to refuse nesting that would swamp the parser.
	outline := scan(text)
	if outline.tooDeep != nil {
		return nil, outline.tooDeep
	}
	var tree map[string]any
	if _, err := toml.Decode(text, &tree); err != nil {
		return nil, explainSyntax(text, err)
	}
	if outline.mistake != nil {
		return nil, outline.mistake
	}
	c := &Config{source: &source{lines: outline.lines, values: map[string]string{}}}
	return c, c.source.decode(nil, tree, reflect.ValueOf(c).Elem())
}
