package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/wasmharness/harness/internal/textfile"
	"github.com/wasmharness/harness/sdk"
)

const maxFileSize = 1 << 20

// Load reads a file, and makes the paths in it absolute from the file's folder.
// It checks keys and types, and leaves values and defaults to [Config.Resolve].
// Its error is an [*Error], which wraps [fs.ErrNotExist] if there is no file.
func Load(file string) (*Config, error) {
	var c *Config
	data, err := readFile(file, maxFileSize)
	if err == nil {
		c, err = parse(data)
	}
	if err != nil {
		err.File = file
		return nil, err
	}
	c.origin.file = file
	return c, c.Anchor(filepath.Dir(file))
}

func readFile(file string, limit int) ([]byte, *Error) {
	f, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		if mistake := findMisnamed(file); mistake != nil {
			return nil, mistake
		}
	}
	if err != nil {
		return nil, unreadable(err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, int64(limit)+1))
	if err != nil {
		return nil, unreadable(err)
	}
	if len(data) > limit {
		return nil, &Error{Message: fmt.Sprintf("the file is larger than %d MiB", limit>>20), Fix: "check that it is the right file"}
	}
	return data, nil
}

// findMisnamed looks for the file that was meant, such as harness.toml.txt. Its error does not
// wrap [fs.ErrNotExist], since a caller would then go on without the user's policy.
func findMisnamed(file string) *Error {
	if target, err := os.Readlink(file); err == nil {
		return &Error{Message: "the file is a link to " + sdk.Quote(target) + ", which is missing", Fix: "mend the link, or remove it"}
	}
	dir, name := filepath.Split(file)
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // a folder that cannot be listed has nothing to suggest
	for _, entry := range entries {
		if found := entry.Name(); strings.EqualFold(found, name) || strings.EqualFold(found, name+".txt") {
			return &Error{Message: "no such file, but there is " + sdk.Quote(found), Fix: "rename that to " + name}
		}
	}
	return nil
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

func decodeText(data []byte) (string, *Error) {
	text, err := textfile.Decode(data)
	if bad, ok := errors.AsType[*textfile.Error](err); ok {
		return "", &Error{Line: bad.Line, Message: bad.Cause, Fix: "save it as UTF-8"}
	}
	return text, nil
}

func parse(data []byte) (*Config, *Error) {
	text, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	c := &Config{}
	if c.origin, err = parseTOML(text, c); err != nil {
		return nil, err
	}
	return c, c.checkEmptyValues()
}

// parseTOML decodes a text into a struct.
func parseTOML(text string, into any) (*origin, *Error) {
	// The outline comes first, to refuse nesting so deep that the parser would run out of time or memory.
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
	s := &origin{lines: outline.lines, order: outline.order, values: map[string]string{}}
	return s, s.decode(nil, tree, reflect.ValueOf(into).Elem())
}

// checkEmptyValues refuses empty values that look like "nothing", but would get a default that allows more.
func (c *Config) checkEmptyValues() *Error {
	autonomy, tools := path{"guard", "autonomy"}, path{"task", "tools"}
	if level, written := c.origin.values[autonomy.id()]; written && strings.Trim(level, " \t-") == "" {
		return c.origin.errorAt(autonomy, autonomy.String()+" is empty", `write "read_only", "assisted" or "high_autonomy"`)
	}
	empty := c.Task.Tools != nil && len(c.Task.Tools) == 0
	for name, arm := range c.Arms {
		if arm.Tools != nil && len(arm.Tools) == 0 {
			empty, tools = true, path{"arms", name, "tools"}
		}
	}
	if empty {
		return c.origin.errorAt(tools, tools.String()+" is empty", `list some, as in ["click"], or leave the key out for all`)
	}
	return nil
}
