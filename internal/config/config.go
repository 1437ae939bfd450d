// Package config reads harness.toml.
//
// [Load] reads a file, the caller lays its flags over the result, and
// [Config.Resolve] validates the whole and fills in the defaults. Each mistake
// is an [Error] with its line and the likely fix.
package config

import (
	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/sdk"
)

// Config is the whole of harness.toml. Until [Config.Resolve], a zero field
// stands for its default.
type Config struct {
	Task    Task                `json:"task" toml:"task"`
	Modes   map[string]Mode     `json:"modes,omitempty" toml:"modes,omitempty"`
	Search  Search              `json:"search,omitzero" toml:"search,omitempty"`
	Guard   guard.Policy        `json:"guard" toml:"guard"`
	Secrets map[string]Secret   `json:"secrets,omitempty" toml:"secrets,omitempty"`
	Model   Model               `json:"model" toml:"model"`
	Models  map[string]Model    `json:"models,omitempty" toml:"models,omitempty"`
	Budget  Budget              `json:"budget" toml:"budget"`
	Browser Browser             `json:"browser" toml:"browser"`
	Sources map[string]Source   `json:"sources,omitempty" toml:"sources,omitempty"`
	Plugins map[sdk.Role]Plugin `json:"plugins" toml:"plugins"`
	Memory  Memory              `json:"memory" toml:"memory"`
	Record  Record              `json:"record" toml:"record"`
	Log     Log                 `json:"log" toml:"log"`

	// These are for harness eval alone; see [Config.Design].
	Study Study          `json:"study,omitzero" toml:"study,omitempty"`
	Arms  map[string]Arm `json:"arms,omitempty" toml:"arms,omitempty"`
	Tasks []StudyTask    `json:"tasks,omitempty" toml:"tasks,omitempty"`

	source *source           // nil if there is no file
	names  map[string]string // see [Config.GivenAs]
}

// Task is what to do, and where.
type Task struct {
	Goal string `json:"goal,omitempty" toml:"goal,omitempty"`
	// URL is the first page. With Serve, it may be a path in that folder.
	URL string `json:"url,omitempty" toml:"url,omitempty"`
	// Serve is a local folder to serve on loopback.
	Serve string `json:"serve,omitempty" toml:"serve,omitempty"`
	// Output is the .csv or .json file that extracted rows go to.
	Output string `json:"output,omitempty" toml:"output,omitempty"`
	// Instructions are added to the planner's own.
	Instructions string `json:"instructions,omitempty" toml:"instructions,omitempty"`
	// ToolSet is "native" (the default) or "neuro".
	ToolSet string `json:"tool_set,omitempty" toml:"tool_set,omitempty"`
	// Tools limits what the planner is offered. Empty keeps all.
	Tools []string `json:"tools,omitempty" toml:"tools,omitempty"`
	// Mode names a built-in mode, or one of [Config.Modes]. Empty is none.
	Mode string `json:"mode,omitempty" toml:"mode,omitempty"`
	// Selection stands in for the text that is selected on the page.
	Selection string `json:"selection,omitempty" toml:"selection,omitempty"`
	// Columns are the schema of extracted rows. Empty takes the first page's.
	Columns []string `json:"columns,omitempty" toml:"columns,omitempty"`
	// HigherTools offers those tools with no mode.
	HigherTools bool `json:"higher_tools,omitempty" toml:"higher_tools,omitempty"`
}

// Search says how the web is searched.
type Search struct {
	// URL has {query} where the words go.
	URL string `json:"url,omitempty" toml:"url,omitempty"`
}

// A Secret says where {{secret:NAME}} comes from, and where it may be typed.
type Secret struct {
	Env   string   `json:"env" toml:"env"` // default NAME
	Hosts []string `json:"hosts" toml:"hosts"`
	TOTP  bool     `json:"totp" toml:"totp"`
}

// Model is the language model that plugins may ask.
type Model struct {
	// Provider is "anthropic" or "openai". Empty is no model.
	Provider string `json:"provider,omitempty" toml:"provider,omitempty"`
	Name     string `json:"name,omitempty" toml:"name,omitempty"`
	// BaseURL is a server other than the provider's own.
	BaseURL string `json:"base_url,omitempty" toml:"base_url,omitempty"`
	// APIKeyEnv names the variable that holds the key. With a BaseURL it has no
	// default, so that a real key never goes to another server by accident.
	APIKeyEnv string `json:"api_key_env,omitempty" toml:"api_key_env,omitempty"`
	// MaxTokens limits one reply. The default is 4096.
	MaxTokens int `json:"max_tokens" toml:"max_tokens"`
	// Temperature is nil for the provider's default.
	Temperature *float64 `json:"temperature,omitempty" toml:"temperature,omitempty"`
	TopP        *float64 `json:"top_p,omitempty" toml:"top_p,omitempty"`
	// Seed is for the server's sampling. Nil sends none.
	Seed *int `json:"seed,omitempty" toml:"seed,omitempty"`
	// Context is how many tokens the model can take, prompt and reply together. Zero is unknown.
	Context int `json:"context,omitempty" toml:"context,omitzero"`
	// Cache is a folder of earlier replies, which are given again. Empty keeps none.
	Cache string `json:"cache,omitempty" toml:"cache,omitempty"`
	// The prices are for a million tokens. The default for cached ones is InputPrice.
	InputPrice  float64  `json:"input_price,omitempty" toml:"input_price,omitzero"`
	CachedPrice *float64 `json:"cached_price,omitempty" toml:"cached_price,omitempty"`
	OutputPrice float64  `json:"output_price,omitempty" toml:"output_price,omitzero"`
	// ToolCalls is "auto" (the default), "native", "text" or "schema".
	ToolCalls string `json:"tool_calls" toml:"tool_calls"`
	// Timeout limits one request. The default is two minutes.
	Timeout Duration `json:"timeout" toml:"timeout"`
	// Custom marks a model that a Go program supplies, in place of all of these.
	Custom bool `json:"custom,omitempty" toml:"-"`
}

// Budget limits a run.
type Budget struct {
	Steps  int      `json:"steps" toml:"steps"`   // default 50
	Tokens int      `json:"tokens" toml:"tokens"` // the model's, in and out; default 1,000,000
	Time   Duration `json:"time" toml:"time"`     // default ten minutes
	View   int      `json:"view" toml:"view"`     // tokens in one view; default 4000
}

// Browser says which browser to start, and how.
type Browser struct {
	// Backend is "chromium" (the default), or "http" to read pages with no browser.
	Backend string `json:"backend,omitempty" toml:"backend,omitempty"`
	// Path is a program's path or name. Empty looks in the usual places.
	Path   string `json:"path,omitempty" toml:"path,omitempty"`
	Headed bool   `json:"headed" toml:"headed"`
	Width  int    `json:"width" toml:"width"`   // CSS pixels; default 1280
	Height int    `json:"height" toml:"height"` // CSS pixels; default 720
	// ActionTimeout is how long an action waits for its target. The default is ten seconds.
	ActionTimeout Duration `json:"action_timeout" toml:"action_timeout"`
	// NavigationTimeout is how long a page may take to answer. The default is 25 seconds.
	NavigationTimeout Duration `json:"navigation_timeout" toml:"navigation_timeout"`
	// IdleTimeout is how long a session may go unused before its tabs are closed. The default is ten minutes.
	IdleTimeout Duration `json:"idle_timeout" toml:"idle_timeout"`

	// Evaluate offers the tool that runs JavaScript in the page.
	Evaluate bool `json:"evaluate" toml:"evaluate"`
	// UploadDir and DownloadDir each turn that on, within the folder.
	UploadDir   string `json:"upload_dir,omitempty" toml:"upload_dir,omitempty"`
	DownloadDir string `json:"download_dir,omitempty" toml:"download_dir,omitempty"`
	// StorageState is a file of cookies and local storage to start with, and
	// SaveStorageState is where they go at the end.
	StorageState     string `json:"storage_state,omitempty" toml:"storage_state,omitempty"`
	SaveStorageState string `json:"save_storage_state,omitempty" toml:"save_storage_state,omitempty"`
}

// A Source is a shared module, pinned to its hash.
type Source struct {
	// From is an OCI reference, an HTTPS URL or a file.
	From   string `json:"from" toml:"from"`
	SHA256 string `json:"sha256" toml:"sha256"`
	// ModelTokens lets it ask the model, for up to this many tokens in a run,
	// in all its roles together. The default, zero, does not let it.
	ModelTokens int `json:"model_tokens" toml:"model_tokens"`
}

// Plugin says what fills a role, and within which limits.
type Plugin struct {
	Use      Use      `json:"use" toml:"use"`
	Timeout  Duration `json:"timeout" toml:"timeout"`     // for one call; default ten seconds
	MemoryMB int      `json:"memory_mb" toml:"memory_mb"` // default 256
	ReplyMB  int      `json:"reply_mb" toml:"reply_mb"`   // default 16
	// Model names the one in [Config.Models] that the role asks. Empty is [Config.Model].
	Model string `json:"model,omitempty" toml:"model,omitempty"`
	// ModelTokens lets each plugin that Use names by its path ask the model, for
	// up to this many tokens in a run. The default, zero, does not let it.
	ModelTokens int `json:"model_tokens" toml:"model_tokens"`
	// Settings holds each [plugins.ROLE.STRATEGY] table, by strategy. Only the
	// strategy's manifest knows its keys, so they are not checked here.
	Settings map[string]map[string]any `json:"settings,omitempty" toml:"-"`
}

// Memory says which pages are kept from one run to the next.
type Memory struct {
	Enabled bool `json:"enabled" toml:"enabled"`
	// Path is the database. Empty is the user's own.
	Path string `json:"path,omitempty" toml:"path,omitempty"`
	// Allow and Deny hold host rules. With no Allow, any page that is not denied is kept.
	Allow []string `json:"allow,omitempty" toml:"allow,omitempty"`
	Deny  []string `json:"deny,omitempty" toml:"deny,omitempty"`
}

// Record says what is kept of each run.
type Record struct {
	Dir         string `json:"dir" toml:"dir"`                 // default ".harness/runs"
	Screenshots string `json:"screenshots" toml:"screenshots"` // "last" (the default), "each" or "none"
}

// Log says how much goes to standard error.
type Log struct {
	Level string `json:"level" toml:"level"` // trace, debug, info, warn (the default), error or off
}
