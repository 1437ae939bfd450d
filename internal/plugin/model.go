package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wasmharness/harness/internal/answerschema"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/model"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/sdk"
)

// A Model answers plugins' questions. It is given a JPEG for each image handle in one.
type Model interface {
	Complete(ctx context.Context, q sdk.Question, images map[string][]byte) (sdk.Completion, error)
}

// An embedder is a [Model] that has embeddings too.
type embedder interface {
	Embed(ctx context.Context, texts []string) ([]sdk.Embedding, sdk.Usage, error)
}

// ErrNoModel reads on from the name of a plugin.
var ErrNoModel = errors.New("it needs a model; set one under [model]")

// A grant is how many of the model's tokens one plugin may use in a run.
type grant struct {
	tokens int
	table  string // of harness.toml, where it is set
}

// ErrNotGranted is a question that harness.toml does not allow.
var ErrNotGranted = errors.New("not granted")

func (g *grant) missing() error {
	return fail.Mark(ErrNotGranted, fmt.Errorf("it asks the model, and only built-in plugins may without a grant; to let it, add model_tokens = 100000 under %s", g.table))
}

// ModelFor returns the role's own model, or nil.
func (r *Runner) ModelFor(role sdk.Role) Model { return r.Models[r.Config.Plugins[role].Model] }

// pick returns the model that a plugin names, with its settings, if the plugin may ask it now.
func (r *Runner) pick(p *Plugin, name string) (Model, config.Model, error) {
	table, settings := r.Config.Plugins[p.Role], r.Config.Model
	name = cmp.Or(name, table.Model)
	if name != "" {
		settings = r.Config.Models[name]
	}
	var err error
	switch {
	case !p.Model:
		err = p.Faultf("%w", contract.ErrUndeclaredAsk)
	case name != table.Model && !slices.Contains(table.Models, name) && !r.AnyModel:
		err = p.Faultf("%w", fail.Mark(ErrNotGranted, fmt.Errorf(
			"picked the model %s; to let it, describe that under [models], and add it to models under [plugins.%s]", sdk.Quote(name), p.Role)))
	case r.Models[name] == nil && !r.AnyModel:
		err = p.Faultf("%w", ErrNoModel)
	case p.grant != nil && p.grant.tokens == 0:
		err = p.Faultf("%w", p.grant.missing())
	case r.Used.charged() >= r.Config.Budget.Tokens && !r.Used.Overdraft:
		err = fail.OutOfBudget("tokens", fmt.Sprintf("%d model tokens", r.Config.Budget.Tokens))
	}
	if r.AnyModel {
		name = ""
	}
	return r.Models[name], settings, err
}

// leftAfter returns what a plugin's grant still holds once it has used so many tokens more.
func (r *Runner) leftAfter(p *Plugin, tokens int) (int, error) {
	left := p.grant.tokens - r.Used.granted[p.grant] - tokens
	if left <= 0 {
		return 0, p.Faultf("would exceed its grant of %d model tokens; to allow more, raise model_tokens under %s", p.grant.tokens, p.grant.table)
	}
	return left, nil
}

// A sample is one request to a model.
type sample struct {
	record.Exchange
	model    Model
	settings config.Model
	images   map[string][]byte
	schema   *answerschema.Schema
	size     int // of the question, in tokens
}

// sampleOf checks a plugin's question.
func (r *Runner) sampleOf(p *Plugin, q sdk.Question) (s sample, err error) {
	s.Exchange = record.Exchange{Step: r.Record.Steps, Role: p.Role, Strategy: p.Name, Module: p.Module.Name, Question: r.Redact.QuestionForModel(q)}
	s.Question.Samples, s.images, s.size = 0, map[string][]byte{}, tokensIn(q)
	if s.model, s.settings, err = r.pick(p, q.Model); err != nil {
		return s, err
	}
	for _, m := range q.Messages {
		for _, handle := range m.Images {
			if s.images[handle] = r.Pictures.read(handle); s.images[handle] == nil {
				return s, p.Faultf("used %s, which is not the handle of a recent screenshot", sdk.Quote(handle))
			}
			s.size += r.Config.Browser.Width * r.Config.Browser.Height / pixelsPerToken
		}
	}
	if q.Schema == nil {
		return s, nil
	}
	if len(q.Tools) > 0 {
		return s, p.Faultf("asked a question with both tools and a schema; keep one")
	}
	if s.schema, err = answerschema.Parse(q.Schema); err != nil {
		return s, p.Faultf("asked a question whose schema is no JSON Schema: %w", err)
	}
	return s, nil
}

// atOnce is how many of one ask's requests are under way together.
const atOnce = 8

// askModels returns every sample of every question, in order. Each is a request of its
// own, so that all providers have samples, and the cache holds each.
func (r *Runner) askModels(ctx context.Context, p *Plugin, questions []sdk.Question) ([]sdk.Completion, error) {
	var samples []sample
	size := 0
	for _, q := range questions {
		s, err := r.sampleOf(p, q)
		if err != nil {
			return nil, err
		}
		count := max(q.Samples, 1)
		if count > contract.MaxSamples-len(samples) {
			return nil, p.Faultf("asked for more than %d replies at once; spread them over several asks", contract.MaxSamples)
		}
		samples, size = append(samples, slices.Repeat([]sample{s}, count)...), size+count*s.size
	}
	if p.grant != nil {
		left, err := r.leftAfter(p, size)
		if err != nil {
			return nil, err
		}
		for i, s := range samples {
			samples[i].Question.MaxTokens = min(cmp.Or(max(s.Question.MaxTokens, 0), s.settings.MaxTokens), max(left/len(samples), 1))
		}
	}

	group, ctx := errgroup.WithContext(model.WithMask(ctx, r.Redact.ReplyForCache))
	group.SetLimit(cmp.Or(r.AtOnce, atOnce))
	for i := range samples {
		s := &samples[i]
		ctx := r.Used.repeats.Count(ctx, s.Question, s.images)
		group.Go(func() error { return s.draw(ctx) })
	}
	err := group.Wait()
	var completions []sdk.Completion
	for _, s := range samples {
		r.Record.Append(record.ModelFile, s.Exchange)
		r.Used.Questions++
		if c := s.Completion; c != nil {
			r.account(p, *c, s.settings, cmp.Or(c.Usage.Input, s.size)+cmp.Or(c.Usage.Output, tokensIn(c))) // not every model counts its tokens
			completions = append(completions, *c)
		}
	}
	return completions, err
}

func (s *sample) draw(ctx context.Context) error {
	began := time.Now()
	reply, err := s.model.Complete(ctx, s.Question, s.images)
	s.Millis = time.Since(began).Milliseconds()
	if err != nil {
		s.Error = err.Error()
		return err
	}
	if s.schema != nil {
		if text, err := s.schema.Check(reply.Text); err != nil {
			reply.Malformed = err.Error()
		} else {
			reply.Text = text
		}
	}
	s.Completion = &reply
	return nil
}

func (r *Runner) embed(ctx context.Context, p *Plugin, ask sdk.Embed) ([]sdk.Embedding, error) {
	picked, settings, err := r.pick(p, ask.Model)
	if err != nil {
		return nil, err
	}
	size := sdk.Tokens(strings.Join(ask.Texts, "\n"))
	if p.grant != nil {
		if _, err := r.leftAfter(p, size); err != nil {
			return nil, err
		}
	}
	m, ok := picked.(embedder)
	if !ok {
		return nil, p.Faultf("asked for embeddings, and the program's model has no method Embed")
	}
	embeddings, used, err := m.Embed(ctx, redact.Each(ask.Texts, r.Redact.ForModel))
	r.account(p, sdk.Completion{Usage: used, Model: settings.Name}, settings, cmp.Or(used.Input, size))
	return embeddings, err
}

// account counts a model's reply, and takes so many tokens from the plugin's grant.
func (r *Runner) account(p *Plugin, c sdk.Completion, settings config.Model, granted int) {
	r.Used.addCompletion(p.Role, c, settings)
	if p.grant != nil {
		r.Used.granted[p.grant] += granted
	}
	if how := c.Fallback; how != "" && r.OnFallback != nil && !slices.Contains(r.fallbacks, how) {
		r.fallbacks = append(r.fallbacks, how)
		r.OnFallback(how)
	}
}

// pixelsPerToken estimates what a screenshot costs, before the model has said.
const pixelsPerToken = 750

// tokensIn estimates those of a question's or a completion's text.
func tokensIn(message any) int {
	encoded, _ := json.Marshal(message) // it came as JSON
	return sdk.Tokens(string(encoded))
}
