package wasm

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/internal/wasm/meter"
	"github.com/wasmharness/harness/sdk"
)

// failure describes a trap or an error code, with the guest's panic message or log.
func (in *instance) failure(code uint32, err error) error {
	message, trap := fmt.Sprintf("failed with code %d", code), ""
	if err != nil {
		trap = err.Error()
		message = "failed: " + sdk.Quote(firstLine(trap))
	}
	_, panicOutput, panicked := strings.Cut(in.logged, panicMark)
	if exception, raised := strings.CutPrefix(panicOutput, "uncaught "); raised {
		message = "raised " + sdk.Quote(firstLine(exception))
	} else if panicked {
		message = "panicked: " + sdk.Quote(firstLine(panicOutput))
	} else if in.logged != "" {
		message += "; it logged " + sdk.Quote(firstLine(in.logged))
	}
	return errors.New(message + stack(trap, panicOutput, in.names))
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	return stringsx.ClipBytes(line, 300)
}

const maxFrames = 12

var (
	// Go prints a stack of its own: a call on one line, and its place on the next.
	goFrame = regexp.MustCompile(`(?m)^(\S+)\(.*\)\n\t(.+:\d+)`)
	// The interpreters' kits print theirs as it is to be shown.
	scriptFrame = regexp.MustCompile(`(?m)^    at (.+)`)
	// wazero is given no names, so its frames are indexes.
	wasmFrame = regexp.MustCompile(`(?m)^\t\S*\$(\d+)\(`)
	// These frames are in every panic's stack, and say nothing about its cause.
	panicFrame = regexp.MustCompile(`^(panic$|runtime\.|(core|std)::(panicking|sys::backtrace)::|__rustc::|rust_(panic|begin_unwind)|__rust_)|/harnessAbort$`)
	rustHash   = regexp.MustCompile(`::h[0-9a-f]{16}$`)
)

// stack returns the guest's call stack at a trap as indented lines, innermost first.
// trap is wazero's message, and panicOutput is the guest's log from its panic on.
func stack(trap, panicOutput string, names meter.Names) string {
	var frames []string
	for _, m := range goFrame.FindAllStringSubmatch(panicOutput, -1) {
		if !panicFrame.MatchString(m[1]) {
			frames = append(frames, path.Base(m[1])+" ("+path.Base(m[2])+")")
		}
	}
	for _, m := range scriptFrame.FindAllStringSubmatch(panicOutput, -1) {
		frames = append(frames, m[1])
	}
	if frames == nil {
		frames = namedFrames(trap, names)
	}
	var text strings.Builder
	for _, frame := range frames[:min(len(frames), maxFrames)] {
		quoted := sdk.Quote(firstLine(frame))
		text.WriteString("\n    at " + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`))
	}
	return text.String()
}

func namedFrames(trap string, names meter.Names) (frames []string) {
	for _, m := range wasmFrame.FindAllStringSubmatch(trap, -1) {
		index, _ := strconv.ParseUint(m[1], 10, 32)
		name := rustHash.ReplaceAllString(demangle.Filter(names.Function(uint32(index)), demangle.MaxLength(9)), "")
		if panicFrame.MatchString(name) {
			frames = nil
		} else if name != "" {
			frames = append(frames, name)
		}
	}
	return slices.Compact(frames)
}
