// Package record writes the folder that tells what a run did. It writes as the
// run goes, and each write leaves every file readable, so a killed run has a
// record too. docs/records.md describes the format.
package record

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"weak"

	"github.com/gofrs/flock"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/sdk"
)

// Format is the version of the record's format. The second brought deltas of captures.
const Format = 2

// The files of a record.
const (
	RunFile     = "run.json"
	EventsFile  = "events.jsonl"
	CallsFile   = "calls.jsonl"
	ModelFile   = "model.jsonl"
	StateFile   = "state.json"
	TraceFile   = "trace.json"
	ResultFile  = "result.json"
	PauseFile   = "pause.json"
	ReplayFile  = "replay.json"
	HARFile     = "network.har"
	capturesDir = "captures"
	picturesDir = "screenshots"
)

// A Record is one run's folder. Its methods are for one goroutine at a time.
// They return no errors: [Record.Err] returns the first one.
type Record struct {
	ID  string
	Dir string
	// Steps counts the tool calls so far. Entries are numbered by it.
	Steps int

	// replacer replaces the secrets and the served origin in everything that is written.
	replacer redact.Replacer
	captures map[[32]byte]string // the name of each, by the hash of what was given
	pages    map[weak.Pointer[sdk.Page]]string
	store    store
	running  *flock.Flock
	trace    Trace
	err      error
}

// Create makes a record in dir if exact is set and dir holds nothing yet, and
// otherwise in a new folder under dir. It never writes over an earlier run.
func Create(dir string, exact bool) (*Record, error) {
	id := time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
	if entries, _ := os.ReadDir(dir); !exact || len(entries) > 0 {
		dir = filepath.Join(dir, id)
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = cmp.Or(os.MkdirAll(filepath.Join(dir, capturesDir), 0o700), os.MkdirAll(filepath.Join(dir, picturesDir), 0o700))
	}
	if err == nil {
		err = os.Chmod(dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("making the run's record: %w; choose another folder with --out or [record] dir", err)
	}
	running := flock.New(filepath.Join(dir, runningFile))
	_, _ = running.TryLock() // a file system with no locks can still hold a record
	return &Record{ID: id, Dir: dir, running: running, captures: map[[32]byte]string{}, pages: map[weak.Pointer[sdk.Page]]string{}}, nil
}

// Discard returns a record that keeps nothing.
func Discard() *Record { return &Record{} }

// Err returns the first failure to write.
func (r *Record) Err() error { return r.err }

func (r *Record) check(err error) {
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("writing the run's record: %w; free some space, or choose another folder with --out or [record] dir", err)
	}
}

// Write replaces a JSON file.
func (r *Record) Write(file string, value any) {
	var indented bytes.Buffer
	r.check(json.Indent(&indented, r.encode(value), "", "  "))
	r.replace(file, indented.Bytes())
}

// Append adds a line to a JSON Lines file.
func (r *Record) Append(file string, value any) { r.extend(file, "", r.encode(value)) }

// Screenshot stores a JPEG, and returns its path within the record.
func (r *Record) Screenshot(name string, jpeg []byte) string {
	file := picturesDir + "/" + name + ".jpg"
	r.replace(file, jpeg)
	return file
}

// encode returns a line of JSON.
func (r *Record) encode(value any) []byte {
	var line bytes.Buffer
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false)
	r.check(enc.Encode(value))
	return r.replacer.JSON(line.Bytes())
}

// replace writes a file atomically.
func (r *Record) replace(file string, data []byte) {
	if r.Dir == "" {
		return
	}
	part := filepath.Join(r.Dir, ".part")
	err := os.WriteFile(part, data, 0o600)
	if err == nil {
		err = os.Rename(part, filepath.Join(r.Dir, file))
	}
	r.check(err)
	if err != nil {
		_ = os.Remove(part)
	}
}

// extend writes data over the tail of a file, and undoes a write that fails part way.
// After any failure it writes no more, so that a record may stop short but has no gaps.
func (r *Record) extend(file, tail string, data []byte) {
	if r.Dir == "" || r.err != nil {
		return
	}
	f, err := os.OpenFile(filepath.Join(r.Dir, file), os.O_WRONLY|os.O_CREATE, 0o600)
	r.check(err)
	if err != nil {
		return
	}
	defer func() { r.check(f.Close()) }()
	info, err := f.Stat()
	r.check(err)
	if err != nil {
		return
	}
	at := info.Size() - int64(len(tail))
	if _, err := f.WriteAt(data, at); err != nil {
		r.check(err)
		_ = f.Truncate(info.Size())
		_, _ = f.WriteAt([]byte(tail), at)
	}
}

// ServedHost stands in a record for the address of a served folder, whose port
// differs from run to run.
const ServedHost = redact.ServedHost

// Served has the record store the served address by name.
func (r *Record) Served(address string) { r.replacer.Add(address, ServedHost) }

// Secret replaces a text with {{secret:NAME}} throughout the record: from now
// on, and in what has been written, since a caller may give it before any field
// shows it to be sensitive.
func (r *Record) Secret(name, text string) {
	if !r.replacer.Add(text, redact.Placeholder(name)) || r.Dir == "" {
		return
	}
	renamed, obsolete := r.redactCaptures()
	for _, file := range []string{RunFile, EventsFile, CallsFile, ModelFile, StateFile, TraceFile, HARFile} {
		data, err := os.ReadFile(filepath.Join(r.Dir, file))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		data = []byte(renamed.Replace(string(data)))
		r.check(err)
		if err == nil {
			r.replace(file, r.replacer.JSON(data))
		}
	}
	for _, file := range obsolete {
		r.check(os.RemoveAll(filepath.Join(r.Dir, file)))
	}
}

// SetGoal replaces the goal in run.json and in the trace. It is for a redacted text that has turned out not to be secret.
func (r *Record) SetGoal(goal string) {
	if r.Dir == "" {
		return
	}
	path := filepath.Join(r.Dir, RunFile)
	run, err := os.ReadFile(path)
	r.check(err)
	if err != nil {
		return
	}
	if at := goalField.FindSubmatchIndex(run); at != nil {
		r.replace(RunFile, slices.Concat(run[:at[2]], r.replacer.JSON(redact.JSONString(goal)), run[at[3]:]))
	}
	r.trace.Goal = goal
	r.rewriteTrace()
}

// goalField finds the task's goal, which comes before any plugin's settings.
var goalField = regexp.MustCompile(`"goal": ("(?:[^"\\]|\\.)*")`)

// An Event is a line of events.jsonl. It has no field for typed text.
type Event struct {
	Time time.Time `json:"time"`
	Type string    `json:"type"`
	// Step counts tool calls from 1.
	Step     int             `json:"step,omitempty"`
	Tool     string          `json:"tool,omitempty"`
	Target   string          `json:"target,omitempty"`
	Decision *guard.Decision `json:"decision,omitempty"`
	Failure  *sdk.Failure    `json:"failure,omitempty"`
	Effect   sdk.Effect      `json:"effect,omitempty"`
	Message  string          `json:"message,omitempty"`
	// Write is for the type "write". A later event with the same WriteID replaces it.
	Write   *sdk.Write `json:"write,omitempty"`
	WriteID int        `json:"write_id,omitempty"`
	// ApprovedBy is for the type "approval", whose Message names the write that it is for, if any.
	ApprovedBy string `json:"approved_by,omitempty"`
	// File is a capture or a screenshot, by its path within the record.
	File string `json:"file,omitempty"`
}

// Event adds an event, at the present time.
func (r *Record) Event(e Event) {
	e.Time = time.Now().UTC()
	r.Append(EventsFile, e)
}

// A Call is a line of calls.jsonl: one request to a plugin, and its reply.
type Call struct {
	Step     int      `json:"step"`
	Role     sdk.Role `json:"role"`
	Strategy string   `json:"strategy"`
	// Module is as in run.json. It tells apart the members of a list.
	Module  string          `json:"module,omitempty"`
	Request json.RawMessage `json:"request"`
	// Page and Before are the request's pages, by their paths within the record.
	Page   string `json:"page,omitempty"`
	Before string `json:"before,omitempty"`
	// WholePage and WholeBefore are what an ask would have got, where those are parts.
	WholePage   string `json:"whole_page,omitempty"`
	WholeBefore string `json:"whole_before,omitempty"`
	// HTML is what an ask would have got, under [record] html.
	HTML string `json:"html,omitempty"`

	Reply  json.RawMessage `json:"reply,omitempty"`
	Log    string          `json:"log,omitempty"`
	Error  string          `json:"error,omitempty"`
	Micros int64           `json:"micros"`
}

// An Exchange is a line of model.jsonl.
type Exchange struct {
	Step       int             `json:"step"`
	Role       sdk.Role        `json:"role"`
	Strategy   string          `json:"strategy,omitempty"`
	Module     string          `json:"module,omitempty"`
	Question   sdk.Question    `json:"question"`
	Completion *sdk.Completion `json:"completion,omitempty"`
	Error      string          `json:"error,omitempty"`
	Millis     int64           `json:"millis"`
}
