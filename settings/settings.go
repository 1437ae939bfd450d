// Package settings declares the tables of harness.toml. Package host has them under
// the same names, so one field is what a file or a Go program sets, what the host
// reads and what a record stores. A zero field stands for its default.
//
// A field's tags say all that is needed to read and check its key:
//
//	json     the key's name, in harness.toml and in a record
//	default  the value that takes the place of zero
//	max      the largest number; no number or duration may be negative
//	oneof    the words that a string may be, in any case
//	check    what a string holds: "prose", "url", "variable" (an environment variable's
//	         name), "path", "program" (a path or a name), "json" (an object, or a path) or "folder" (one that exists)
//	fix      what to tell someone whose folder is missing
//
// A path in a file starts from the file's folder.
package settings

import (
	"time"

	"github.com/wasmharness/harness/sdk"
)

// A Task is what to do, and where.
type Task struct {
	// Goal is in plain steps, or with a model in any words. A session needs none.
	Goal string `json:"goal,omitempty" check:"prose"`
	// URL is the first page, which needs no approval. With Serve it may be a
	// path in that folder. Empty starts on a blank page, or at the served root.
	URL string `json:"url,omitempty"`
	// Tabs are more start pages, each in a tab of its own. The run begins in URL's.
	Tabs []string `json:"tabs,omitempty"`
	// Serve is a local folder to serve on loopback, and to allow.
	Serve string `json:"serve,omitempty" check:"folder" fix:"name the folder that holds the site, and put the page in url"`
	// Output is a .csv or .json file, for the rows that the tool extract reads.
	Output string `json:"output,omitempty" check:"path"`
	// Schema is a JSON Schema, or a file with one. The answer must then be JSON that matches it.
	Schema string `json:"schema,omitempty" check:"json"`
	// Instructions are added to the planner's own.
	Instructions string `json:"instructions,omitempty" check:"prose"`
	// ToolSet is "native" if it is empty.
	ToolSet string `json:"tool_set,omitempty" oneof:"native neuro"`
	// Tools names the tools that are offered. Empty offers all.
	Tools []string `json:"tools,omitempty"`
	// Mode names a built-in mode, or one of your own. Empty is none.
	Mode string `json:"mode,omitempty"`
	// Selection stands in for the text that is selected on the page.
	Selection string `json:"selection,omitempty" check:"prose"`
	// Columns are the schema of extracted rows. Empty takes the first page's.
	Columns []string `json:"columns,omitempty"`
	// HigherTools offers web_search, scan_shop and the like with no mode.
	HigherTools bool `json:"higher_tools,omitempty"`
}

// A Mode is a kind of work: words for the planner, a set of tools and rules for the judge.
type Mode struct {
	// Base names the mode that this one adds to.
	Base    string `json:"base,omitempty"`
	Summary string `json:"summary,omitempty"`
	Framing string `json:"framing,omitempty" check:"prose"` // for the planner

	// Tools are all that may be called, less those in Without.
	Tools   []string `json:"tools,omitempty"`
	Without []string `json:"without,omitempty"`
	Forbids []string `json:"forbids,omitempty"` // what no tool may do

	// Rules and MustCall are checked by the host, and Criteria by a model's judge.
	Rules    []string `json:"rules,omitempty"`
	MustCall []string `json:"must_call,omitempty"`
	Criteria []string `json:"criteria,omitempty"`
	// Job is the steps that a goal in free words stands for, with no model.
	Job string `json:"job,omitempty"`
}

// A Secret is text that the host types, and that no plugin, model or record sees.
type Secret struct {
	// Env names the environment variable that holds it. Empty is the secret's own name.
	Env string `json:"env"`
	// Hosts holds the host rules for the pages and frames that it may be typed into.
	Hosts []string `json:"hosts"`
	// TOTP says that the variable holds a key, in base32 or as an otpauth:// URL,
	// and that what is typed is the present one-time code.
	TOTP bool `json:"totp"`
}

// A Model is a language model on a server.
type Model struct {
	// Provider is "anthropic", or "openai" for any compatible server. Empty is no model.
	Provider string `json:"provider,omitempty"`
	Name     string `json:"name,omitempty"`
	// BaseURL is a server other than the provider's own.
	BaseURL string `json:"base_url,omitempty" check:"url"`
	// APIKeyEnv names the variable that holds the key. The default is the provider's usual one.
	// With a BaseURL there is none, so that a real key never goes to another server by accident.
	APIKeyEnv string `json:"api_key_env,omitempty" check:"variable"`
	// MaxTokens limits one reply, with its thinking.
	MaxTokens int `json:"max_tokens" default:"16384" max:"2147483647"`
	// Effort is how much the model thinks. Empty leaves that to the server.
	Effort string `json:"effort,omitempty" oneof:"none minimal low medium high xhigh max"`
	// Temperature, TopP and Seed are left to the server if they are nil. Anthropic takes none of them.
	Temperature *float64 `json:"temperature,omitempty"` // its range is the provider's
	TopP        *float64 `json:"top_p,omitempty" max:"1"`
	Seed        *int     `json:"seed,omitempty"`
	// Context is how many tokens the model can take, prompt and reply together. Zero asks the server.
	Context int `json:"context,omitempty" max:"2147483647"`
	// Cache is a folder of earlier replies, which are given again. Empty keeps none.
	Cache string `json:"cache,omitempty" check:"path"`
	// The prices are for a million tokens, in any one currency. A nil CachedPrice is InputPrice.
	InputPrice  float64  `json:"input_price,omitempty" max:"1e9"`
	CachedPrice *float64 `json:"cached_price,omitempty" max:"1e9"`
	OutputPrice float64  `json:"output_price,omitempty" max:"1e9"`
	// ToolCalls says how the model calls tools. "auto" is "native" until the server refuses that.
	ToolCalls string `json:"tool_calls" default:"auto" oneof:"auto native text schema"`
	// Timeout limits one request.
	Timeout time.Duration `json:"timeout" default:"5m"`
	// Custom is no key: the host sets it, in a record, for a model that is a Go program's own.
	Custom bool `json:"custom,omitempty" toml:"-"`
}

// Cost returns the price of some tokens.
func (m Model) Cost(u sdk.Usage) float64 {
	cached := m.InputPrice
	if m.CachedPrice != nil {
		cached = *m.CachedPrice
	}
	return (float64(u.Input-u.Cached)*m.InputPrice + float64(u.Cached)*cached + float64(u.Output)*m.OutputPrice) / 1e6
}

// A Budget limits a run.
type Budget struct {
	Steps  int           `json:"steps" default:"50"`                   // tool calls
	Tokens int           `json:"tokens" default:"1000000"`             // the model's, in and out
	Time   time.Duration `json:"time" default:"10m"`                   // not counting waits for a person
	View   int           `json:"view" default:"4000" max:"2147483647"` // tokens in one view, as [sdk.Tokens] counts
	// History is how many tokens a planner may keep in its conversation. Zero is 80,000.
	History int `json:"history,omitempty"`
}

// Browser says which browser to start, and how.
type Browser struct {
	// Backend is "chromium" if it is empty. "http" reads pages with no browser.
	Backend string `json:"backend,omitempty" oneof:"chromium http"`
	// Path is the browser's program. Empty finds Chrome, Chromium or Edge.
	Path   string `json:"path,omitempty" check:"program"`
	Headed bool   `json:"headed"`
	// Width and Height are the viewport's, in CSS pixels.
	Width  int `json:"width" default:"1280" max:"16384"`
	Height int `json:"height" default:"720" max:"16384"`
	// ActionTimeout is how long an action waits for its target.
	ActionTimeout time.Duration `json:"action_timeout" default:"10s"`
	// NavigationTimeout is how long a page may take to answer.
	NavigationTimeout time.Duration `json:"navigation_timeout" default:"25s"`
	// IdleTimeout is how long a session may go unused before its tabs are closed.
	IdleTimeout time.Duration `json:"idle_timeout" default:"10m"`

	// Evaluate offers the tool that runs JavaScript in the page.
	Evaluate bool `json:"evaluate"`
	// UploadDir and DownloadDir each turn that on, within the folder.
	UploadDir   string `json:"upload_dir,omitempty" check:"folder" fix:"name the folder that holds the files that may be uploaded"`
	DownloadDir string `json:"download_dir,omitempty" check:"path"`
	// StorageState is a file of cookies and local storage to start with, in
	// Playwright's format, and SaveStorageState is where they go at the end.
	StorageState     string `json:"storage_state,omitempty" check:"path"`
	SaveStorageState string `json:"save_storage_state,omitempty" check:"path"`
	// NoSandbox starts the browser without its own sandbox, for a container in which that cannot start.
	NoSandbox bool `json:"no_sandbox,omitempty"`

	// Locale is a tag such as "de-CH", and Timezone a name such as "Europe/Zurich". Empty is the machine's.
	Locale   string `json:"locale,omitempty"`
	Timezone string `json:"timezone,omitempty"`
	// UserAgent takes the place of the browser's own.
	UserAgent string `json:"user_agent,omitempty"`
	// Geolocation is the latitude and longitude that pages get. With none, they are refused a position.
	Geolocation []float64 `json:"geolocation,omitempty"`
	// InsecureHosts holds the host rules for servers whose certificates are not checked.
	InsecureHosts []string     `json:"insecure_hosts,omitempty"`
	Headers       []Header     `json:"headers,omitempty"`
	Credentials   []Credential `json:"credentials,omitempty"`
}

// A Header is added to requests. It goes only to its Hosts, if it has any, and only
// to the hosts of each {{secret:NAME}} in its value. It needs one or the other.
type Header struct {
	Name  string   `json:"name"`
	Value string   `json:"value"`
	Hosts []string `json:"hosts,omitempty"`
}

// A Credential answers a server's demand for HTTP authentication.
// Its Password is a {{secret:NAME}}, and it goes only to that secret's hosts.
type Credential struct {
	User     string `json:"user"`
	Password string `json:"password"`
}

// A Source is a shared module, pinned to its hash. It is fetched once, and then
// read from the user's cache folder.
type Source struct {
	From   string `json:"from"`   // an OCI reference, an HTTPS URL or a file
	SHA256 string `json:"sha256"` // in hex
	// ModelTokens lets it ask the model, for up to this many tokens in a run,
	// in all its roles together. Zero does not let it.
	ModelTokens int `json:"model_tokens"`
}

// A Plugin says what fills a role, and within which limits.
type Plugin struct {
	// Use is a source as NAME[#strategy], a built-in strategy's name, or
	// PATH[#strategy] for a .wasm file. Empty is the role's default.
	Use string `json:"use"`
	// Also lists more; a file has them in one list with Use. Scanners' findings are joined, judges
	// must all agree, and a planner that gives up hands over to the next. No other role takes any.
	Also []string `json:"-"`

	Timeout  time.Duration `json:"timeout" default:"10s"` // of one call
	MemoryMB int           `json:"memory_mb" default:"256" max:"4096"`
	ReplyMB  int           `json:"reply_mb" default:"16" max:"1024"`
	// Model names the model that the role asks. Empty is the main one.
	Model string `json:"model,omitempty"`
	// Models names more, among which a question may pick.
	Models []string `json:"models,omitempty"`
	// MaxAsks is how often a plugin may ask for something in one decision.
	MaxAsks int `json:"max_asks,omitempty" default:"16" max:"10000"`
	// ModelTokens lets each plugin that is named by its path ask the model, for
	// up to this many tokens in a run. Zero does not let it.
	ModelTokens int `json:"model_tokens"`
	// Settings holds each [plugins.ROLE.STRATEGY] table, by strategy. The strategy checks its own.
	Settings map[string]map[string]any `json:"settings,omitempty" toml:"-"`
}

// Entries returns Use and Also as one new list.
func (p Plugin) Entries() []string { return append([]string{p.Use}, p.Also...) }

// Memory says which pages are kept from one run to the next. The zero value keeps none.
type Memory struct {
	Enabled bool `json:"enabled"`
	// Path is the database. Empty is the user's own.
	Path string `json:"path,omitempty" check:"path"`
	// Allow and Deny hold host rules. With no Allow, any page that is not denied is kept.
	Allow []string `json:"allow,omitempty"`
	Deny  []string `json:"deny,omitempty"`
}

// Record says where a run's record goes, and what is in it.
type Record struct {
	// Dir gets a new folder for each run.
	Dir string `json:"dir" default:".harness/runs" check:"path"`
	// Out, if set, is the run's own folder. If that holds anything already, it is used as Dir is.
	Out         string `json:"-"`
	Screenshots string `json:"screenshots" default:"last" oneof:"last each none"`
	// HAR keeps the browser's requests, in network.har.
	HAR bool `json:"har,omitempty"`
	// HARCookies names the cookies whose values it keeps.
	HARCookies []string `json:"har_cookies,omitempty"`
	// HTML keeps the page's markup at each view, for distillers that are scored on the record later.
	HTML bool `json:"html,omitempty"`
	// Off keeps no record.
	Off bool `json:"-"`
}
