package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/model"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

var errNoModel = errors.New("it needs a model; set one under [model]")

// A grant is how many of the model's tokens one plugin may use in a run.
type grant struct {
	tokens int
	table  string // of harness.toml, where it is set
}

func (g *grant) missing() error {
	return fmt.Errorf("it asks the model, and only built-in plugins may without a grant; to let it, add model_tokens = 100000 under %s", g.table)
}

// modelFor returns the model that a role asks, or nil.
func (s *Session) modelFor(role sdk.Role) Model {
	if name := s.config.Plugins[role].Model; name != "" {
		return s.opts.Models[name]
	}
	return s.opts.Model
}

// prepareModels finds a missing key before anything is done.
func (s *Session) prepareModels() error {
	for _, role := range sdk.Roles() {
		if e, ok := s.modelFor(role).(*Endpoint); ok {
			if err := e.prepare(s.opts.Log); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Session) askModel(ctx context.Context, p *plugin, q sdk.Question) (*sdk.Completion, error) {
	settings, _ := s.config.ModelFor(p.Role)
	switch {
	case !p.Model:
		return nil, fault(p, "%w", contract.ErrUndeclaredAsk)
	case s.modelFor(p.Role) == nil:
		return nil, fault(p, "%w", errNoModel)
	case s.tally.usage.Input+s.tally.usage.Output >= s.config.Budget.Tokens:
		return nil, outOfBudget("tokens", fmt.Sprintf("%d model tokens", s.config.Budget.Tokens))
	}
	images, size := map[string][]byte{}, tokensIn(q)
	for _, m := range q.Messages {
		for _, handle := range m.Images {
			if images[handle] = s.images[handle]; images[handle] == nil {
				return nil, fault(p, "used %s, which is not the handle of a recent screenshot", sdk.Quote(handle))
			}
			size += s.config.Browser.Width * s.config.Browser.Height / pixelsPerToken
		}
	}
	if g := p.grant; g != nil {
		left := g.tokens - s.tally.spent[g] - size
		if left <= 0 {
			return nil, fault(p, "would exceed its grant of %d model tokens; to allow more, raise model_tokens under %s", g.tokens, g.table)
		}
		q.MaxTokens = min(cmp.Or(max(q.MaxTokens, 0), settings.MaxTokens), left)
	}

	completion, err := s.complete(ctx, record.Exchange{Role: p.Role, Strategy: p.Name, Module: p.Module.Name, Question: q}, images)
	u := completion.Usage
	s.tally.spent[p.grant] += cmp.Or(u.Input, size) + cmp.Or(u.Output, tokensIn(completion)) // not every model counts
	return &completion, err
}

// complete puts the entry's question to its role's model, and records and counts the reply.
func (s *Session) complete(ctx context.Context, entry record.Exchange, images map[string][]byte) (sdk.Completion, error) {
	s.questions++
	entry.Question = s.redact.QuestionForModel(entry.Question)
	began := time.Now()
	completion, err := s.modelFor(entry.Role).Complete(model.WithMask(ctx, s.redact.ReplyForCache), entry.Question, images)
	if entry.Step, entry.Completion, entry.Millis = s.steps, &completion, time.Since(began).Milliseconds(); err != nil {
		entry.Completion, entry.Error = nil, err.Error()
	}
	s.record.Append(record.ModelFile, entry)
	settings, _ := s.config.ModelFor(entry.Role)
	s.tally.addCompletion(entry.Role, completion, settings)
	return completion, err
}

// pixelsPerToken estimates what a screenshot costs, before the model has said.
const pixelsPerToken = 750

// tokensIn estimates those of a question's or a completion's text.
func tokensIn(message any) int {
	encoded, _ := json.Marshal(message) // it came as JSON
	return sdk.Tokens(string(encoded))
}
