// Package lines reads protocols that have a message a line.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// ErrTooLong leaves the reader at the start of the next line.
var ErrTooLong = errors.New("the line is longer")

// Next returns the next line that is not blank, without the space around it.
// It reads one of more than limit bytes to its end, and keeps none of it.
func Next(in *bufio.Reader, limit int) ([]byte, error) {
	for {
		if line, err := read(in, limit); err != nil || len(line) > 0 {
			return line, err
		}
	}
}

func read(in *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	for size := 0; ; {
		part, err := in.ReadSlice('\n')
		if size += len(bytes.TrimSuffix(part, []byte("\n"))); size <= limit {
			line = append(line, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil && (size == 0 || !errors.Is(err, io.EOF)):
			return nil, err
		case size > limit:
			return nil, fmt.Errorf("%w than %d bytes", ErrTooLong, limit)
		default:
			return bytes.TrimSpace(line), nil
		}
	}
}
