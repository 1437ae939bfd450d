package sdk

import "encoding/json"

// A Role is one of the six decisions that the host leaves to a plugin.
type Role string

// The roles, in the order of a turn.
const (
	Settle  Role = "settle"
	Inject  Role = "inject"
	Distill Role = "distill"
	Plan    Role = "plan"
	Verify  Role = "verify"
	Judge   Role = "judge"
)

// Roles lists every role, in the order of a turn.
func Roles() []Role { return []Role{Settle, Inject, Distill, Plan, Verify, Judge} }

// ManifestExport names the function that replies with a module's [Manifest].
const ManifestExport = "harness_manifest"

// SnapshotExport is for a module that is slow to start, and has all its state in its memory between calls.
// The host keeps that memory as it is after the manifest, and fills each new sandbox from the copy. It first calls this
// function, which grows the memory to the number of pages on standard input: four bytes, little-endian.
const SnapshotExport = "harness_snapshot"

// FilesSection names the custom section that holds a module's files, as a zip archive.
// The module can read them through WASI, at the root of its file system.
const FilesSection = "harness.files"

// Export names the function that serves a module's strategies for the role.
func (r Role) Export() string { return "harness_" + string(r) }

// An Encoding says how requests and replies cross into and out of a module.
type Encoding string

const (
	// JSON is one JSON document, pages included, as Extism input and output.
	JSON Encoding = "json"
	// Packed is a frame (see [AppendFrame]) on standard input, after its length
	// in four little-endian bytes, and a JSON
	// reply on standard output.
	Packed Encoding = "packed"
)

// A Manifest is what a module says about itself.
type Manifest struct {
	Contract   int        `json:"contract"`
	Encoding   Encoding   `json:"encoding,omitempty"` // default JSON
	Strategies []Strategy `json:"strategies"`
}

// A Strategy is one way to fill a role.
type Strategy struct {
	Role    Role   `json:"role"`
	Name    string `json:"name"`
	Summary string `json:"summary,omitempty"`
	// Settings is an object that holds every setting with its default.
	Settings json.RawMessage `json:"settings,omitempty"`
	// Model is set by a strategy that may ask a model.
	Model bool `json:"model,omitempty"`
	// WholePage has the whole tree sent with every request, which saves the
	// round trip of [Ask.Page].
	WholePage bool `json:"whole_page,omitempty"`
	// Preflight has a planner shown the goal before anything is done; see
	// [PlanRequest.Preflight].
	Preflight bool `json:"preflight,omitempty"`
	// Script is set by a planner that reads the goal as a list of steps in a grammar
	// of its own, calls only the native tools, and answers with what they return.
	// The host then withholds the goal's texts to type until their fields are known,
	// does not make it quote sources, and asks it to check replays.
	Script bool `json:"script,omitempty"`
	// Omit lists bulky fields of the request that the strategy never reads,
	// which the host then leaves out: "view", "tools" or "previous".
	Omit []string `json:"omit,omitempty"`
	// History has a distiller sent the run's steps so far.
	History bool `json:"history,omitempty"`
	// Observations has the host keep the view and a screenshot after each step,
	// for the [Ask.Observations] of a judge or a planner.
	Observations bool `json:"observations,omitempty"`
}
