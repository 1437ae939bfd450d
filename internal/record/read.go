package record

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Find returns the records at and below dir, in the order of their paths. For
// the runs of one folder, that is the order in time.
func Find(dir string) (records []string, _ error) {
	// With the slash, a link to a folder is followed.
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case entry.Name() == capturesDir || entry.Name() == picturesDir:
			return fs.SkipDir
		}
		if _, err := os.Stat(filepath.Join(path, RunFile)); err == nil {
			records = append(records, filepath.Clean(path))
		}
		return nil
	})
	if len(records) == 0 {
		return nil, fmt.Errorf("%s holds no record of a run; give the folder that `harness run` names at its end", dir)
	}
	return records, err
}

// CheckFormat makes sure that this program can read the record in dir.
func CheckFormat(dir string) error {
	var run struct{ Format int }
	if err := Read(dir, RunFile, &run); err != nil {
		return err
	}
	if run.Format > Format {
		return fmt.Errorf("%s has record format %d, and this harness reads up to %d; upgrade harness", dir, run.Format, Format)
	}
	return nil
}

// Read decodes one of a record's JSON files.
func Read(dir, file string, value any) error {
	path := filepath.Join(dir, file)
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

// Lines decodes a JSON Lines file. One that is missing has none, and a last
// line that a crash cut short is left out.
func Lines[T any](dir, file string) (all []T, _ error) {
	path := filepath.Join(dir, file)
	line, err := EachLine(path, func(value T, _ int) { all = append(all, value) })
	if line > 0 {
		return nil, fmt.Errorf("%s:%d is damaged: %w", path, line, err)
	}
	return all, err
}

// EachLine is like [Lines], but calls visit with each value and its size in bytes.
// If a line cannot be read, it returns that line's number with the error.
func EachLine[T any](path string, visit func(value T, size int)) (damaged int, _ error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer f.Close()
	lines := bufio.NewReader(f)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return 0, nil
		}
		var value T
		if err := cmp.Or(err, json.Unmarshal(line, &value)); err != nil {
			return number, err
		}
		visit(value, len(line))
	}
}

// ScreenshotAt returns the path within the record of the page's picture after a step,
// or of the last step before it that has one. It is empty if none does.
func ScreenshotAt(dir string, step int) string {
	for ; step >= 0; step-- {
		file := fmt.Sprintf("%s/step-%03d.jpg", picturesDir, step)
		if _, err := os.Stat(filepath.Join(dir, file)); err == nil {
			return file
		}
	}
	return ""
}

// ReadPicture returns a screenshot by its path within the record in dir, or nil.
func ReadPicture(dir, file string) []byte {
	if dir == "" || file == "" {
		return nil
	}
	picture, _ := os.ReadFile(filepath.Join(dir, picturesDir, filepath.Base(file)))
	return picture
}
