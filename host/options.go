package host

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/netip"

	"github.com/hashicorp/go-hclog"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/static"
	"github.com/wasmharness/harness/internal/tools/catalog"
	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/settings"
)

// The tables of harness.toml. Package settings describes their fields.
type (
	// A Task is what to do, and where.
	Task = settings.Task
	// A Mode is a kind of work.
	Mode = settings.Mode
	// A Plugin says what fills a role.
	Plugin = settings.Plugin
	// A Source is a shared module, pinned to its hash.
	Source = settings.Source
	// A Secret is text that the host types, and that no plugin, model or record sees.
	Secret = settings.Secret
	// A Budget limits a run.
	Budget = settings.Budget
	// Browser says which browser to start, and how.
	Browser = settings.Browser
	// A Header is added to the requests for some hosts.
	Header = settings.Header
	// A Credential answers a demand for HTTP authentication.
	Credential = settings.Credential
	// Memory says which pages are kept from one run to the next.
	Memory = settings.Memory
	// Record says where a run's record goes, and what is in it.
	Record = settings.Record
)

// Options configures a run or a session. The zero value of every field is the
// default of its key in harness.toml.
type Options struct {
	// Guard is the policy. If it allows no host, the start URL's is allowed.
	Guard guard.Policy
	// Checks are extra rules for the guard. They can only tighten it.
	Checks []guard.Check
	// Resolve and Dial replace the system's, for the guard's proxy; see [enforce.Options].
	Resolve func(ctx context.Context, name string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, addr netip.AddrPort) (net.Conn, error)
	// Secrets holds, by name, what {{secret:NAME}} stands for in typed text.
	Secrets map[string]Secret
	// Confirm is asked about each action that needs approval, unless a standing
	// approval covers it. If it is nil, a run stops there as [AwaitingApproval].
	Confirm Confirmer
	// Approver says in the record who answers Confirm, such as "the person at the terminal".
	Approver string
	// ConfirmGoal is asked before a goal that would send, buy, sign in, delete,
	// download or book. If it is nil, or returns [ErrNoOneToAsk], the run goes on.
	ConfirmGoal func(context.Context, guard.GoalRuling) (bool, error)
	// HandOff lets a person work in the browser, and returns when they have finished.
	// If it is nil, or returns [ErrNoOneToAsk], a run stops there as [AwaitingApproval].
	HandOff func(context.Context, HandOff) error
	// AskUser returns the user's answer to a planner's question, which is a model's words.
	// If it is nil, or returns [ErrNoOneToAsk], a run stops there as [AwaitingApproval].
	AskUser func(ctx context.Context, question string) (string, error)

	// Model is the one that plugins may ask: an [Endpoint], or your own. With
	// one, the default planner is react and the default judge webjudge.
	Model Model
	// Models holds more, by the names that [Plugin.Model] knows them by.
	Models map[string]Model
	// Plugins replaces the default strategy of some roles, or sets it up.
	Plugins map[sdk.Role]Plugin
	// Sources holds shared modules, by the names that Plugins knows them by.
	Sources map[string]Source
	// Modes holds your own modes, by name.
	Modes map[string]Mode
	// These take the place of the [Task]'s fields of the same names, where they are set.
	ToolSet, Instructions, Mode string
	Tools                       []string
	HigherTools                 bool
	// SearchURL is where web_search goes, with {query} for the words.
	SearchURL string

	Budget  Budget
	Browser Browser
	Record  Record
	Memory  Memory
	// Simulation answers every request, in place of the browser and the web. Package hosttest sets it.
	Simulation http.Handler

	// OnStep is called when a step has ended, and at each change of planner.
	OnStep func(Progress)
	// OnRemark hears of a model's reasons and plans, and of each answer that is rejected.
	OnRemark func(Remark)
	// Log gets warnings and, at debug level, what plugins log. Nil logs nothing.
	Log hclog.Logger
}

// simulation returns nil if the session has a real backend.
func (o *Options) simulation() *static.Simulation {
	if web, ok := o.Simulation.(*static.Simulation); ok || o.Simulation == nil {
		return web
	}
	return &static.Simulation{Handler: o.Simulation}
}

// An Embedder is a [Model] that also answers plugins' asks for embeddings.
type Embedder interface {
	// Embed returns one for each text.
	Embed(ctx context.Context, texts []string) ([]sdk.Embedding, sdk.Usage, error)
}

// A Model answers plugins' questions.
type Model interface {
	// Complete is given a JPEG for each image handle in the question. It gives one reply:
	// for several samples or questions, the host calls it several times at once.
	Complete(ctx context.Context, q sdk.Question, images map[string][]byte) (sdk.Completion, error)
}

// resolve returns the task and options as harness.toml would give them, checked
// and with the defaults filled in. That is also how the record keeps them.
func resolve(task Task, o Options) (*config.Config, error) {
	task.ToolSet, task.Instructions, task.Mode = cmp.Or(o.ToolSet, task.ToolSet), cmp.Or(o.Instructions, task.Instructions), cmp.Or(o.Mode, task.Mode)
	task.HigherTools = task.HigherTools || o.HigherTools
	if len(o.Tools) > 0 {
		task.Tools = o.Tools
	}
	c := &config.Config{
		Task: task, Modes: o.Modes, Search: config.Search{URL: o.SearchURL}, Guard: o.Guard, Secrets: o.Secrets,
		Model: tableOf(o.Model), Models: map[string]config.Model{}, Budget: o.Budget, Browser: o.Browser,
		Sources: o.Sources, Plugins: o.Plugins, Memory: o.Memory, Record: o.Record,
	}
	for name, m := range o.Models {
		c.Models[name] = tableOf(m)
	}
	if o.Log != nil && o.Log.GetLevel() != hclog.NoLevel {
		c.Log.Level = o.Log.GetLevel().String()
	}
	if err := c.Resolve(); err != nil {
		return nil, err
	}
	return c, c.CheckTools(catalog.Known())
}
