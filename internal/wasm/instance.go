package wasm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/wasmharness/harness/internal/wasm/bundle"
	"github.com/wasmharness/harness/internal/wasm/meter"
	"github.com/wasmharness/harness/sdk"
)

// Limits bound a plugin. A zero field takes its default.
type Limits struct {
	Timeout  time.Duration // of one call; default 10 s
	MemoryMB int           // of the instance; default 256
	ReplyMB  int           // of one reply; default 16
}

func (l Limits) withDefaults() Limits {
	return Limits{cmp.Or(l.Timeout, 10*time.Second), cmp.Or(l.MemoryMB, 256), cmp.Or(l.ReplyMB, 16)}
}

// ErrTooSlow is a call that was stopped.
var ErrTooSlow = errors.New("ran past its time limit")

// maxLog is how much of what a guest logs in one call is kept.
const maxLog = 8 << 10

// An instance is one sandbox. After a failed call it must be closed: a trap
// leaves it open, in any state.
type instance struct {
	plugin *extism.Plugin
	limits Limits
	names  meter.Names
	logged string // in the latest call
	memory *allocator
	files  *bundle.Mount // nil if it has none
	stdin  bytes.Reader
	stdout cappedBuffer
	stderr logBuffer
}

func (m *Module) instantiate(ctx context.Context, limits Limits) (_ *instance, err error) {
	in := &instance{
		limits: limits,
		names:  m.names,
		memory: &allocator{limit: uint64(limits.MemoryMB) << 20},
		stdout: cappedBuffer{limit: limits.ReplyMB << 20},
		stderr: logBuffer{cappedBuffer{limit: maxLog}},
	}
	if m.initialMemory > in.memory.limit {
		return nil, in.outOfMemory()
	}
	// A start function runs here, so the limits apply already.
	timed, cancel := context.WithTimeout(experimental.WithMemoryAllocator(ctx, in.memory), limits.Timeout)
	defer cancel()
	// This variable would make Extism copy a guest's standard output, and so its replies, to our own.
	_ = os.Unsetenv("EXTISM_ENABLE_WASI_OUTPUT")
	config := wazero.NewModuleConfig().WithStdin(&in.stdin).WithStdout(&in.stdout).WithStderr(&in.stderr)
	if m.files != nil {
		in.files = m.files.Mount()
		config = config.WithFSConfig(wazero.NewFSConfig().WithFSMount(in.files, "/"))
	}
	if in.plugin, err = m.compiled.Instance(timed, extism.PluginInstanceConfig{ModuleConfig: config}); err != nil {
		in.memory.release()
		return nil, fmt.Errorf("it cannot start: %s", sdk.Quote(firstLine(err.Error())))
	}
	if in.memory.used > in.memory.limit {
		in.close()
		return nil, in.outOfMemory()
	}
	in.plugin.SetLogger(func(_ extism.LogLevel, line string) {
		_, _ = in.stderr.Write([]byte(line + "\n"))
	})
	if m.snapshot != nil {
		if err := in.restore(ctx, m.snapshot); err != nil {
			in.close()
			return nil, err
		}
	}
	return in, nil
}

// Extism drops what guests log until it is given a level, which is global.
func init() { extism.SetLogLevel(extism.LogLevelInfo) }

// call runs an export, with input for Extism's channel or stdin for WASI's.
// Its errors read as what the plugin did.
func (in *instance) call(ctx context.Context, export string, input, stdin []byte) ([]byte, error) {
	in.memory.refused, in.stderr.limit = false, maxLog
	in.stdin.Reset(stdin)
	defer in.stdin.Reset(nil)
	timed, cancel := context.WithTimeout(ctx, in.limits.Timeout)
	defer cancel()

	code, reply, err := in.plugin.CallWithContext(timed, export, input)
	printed, overflowed := in.stdout.take()
	logged, _ := in.stderr.take()
	in.logged = string(logged)
	if len(reply) == 0 {
		reply = printed
	}
	switch failed := err != nil || code != 0; {
	case failed && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case failed && timed.Err() != nil:
		return nil, fmt.Errorf("%w of %s", ErrTooSlow, in.limits.Timeout)
	case failed && in.memory.refused:
		return nil, in.outOfMemory()
	case overflowed || len(reply) > in.stdout.limit:
		return nil, fmt.Errorf("replied with more than its limit of %d MB", in.limits.ReplyMB)
	case failed:
		return nil, in.failure(code, err)
	}
	return reply, nil
}

func (in *instance) outOfMemory() error {
	return fmt.Errorf("needs more than its memory limit of %d MB", in.limits.MemoryMB)
}

func (in *instance) close() {
	_ = in.plugin.Close(context.Background())
	in.memory.release()
}

// A cappedBuffer drops what is written past its limit.
type cappedBuffer struct {
	data       []byte
	limit      int
	overflowed bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	room := b.limit - len(b.data)
	b.data = append(b.data, p[:min(len(p), room)]...)
	b.overflowed = b.overflowed || len(p) > room
	return len(p), nil
}

// A logBuffer always has room for a panic's message, even if the log is full.
type logBuffer struct{ cappedBuffer }

const panicMark = "panic: "

// BeforePanic returns a call's log without its panic, which the call's error tells better.
func BeforePanic(log string) string {
	before, _, _ := strings.Cut(log, panicMark)
	return before
}

func (b *logBuffer) Write(p []byte) (int, error) {
	if bytes.HasPrefix(p, []byte(panicMark)) {
		b.limit = 2 * maxLog
	}
	return b.cappedBuffer.Write(p)
}

func (b *cappedBuffer) take() (data []byte, overflowed bool) {
	data, overflowed = b.data, b.overflowed
	b.data, b.overflowed = nil, false
	return data, overflowed
}
