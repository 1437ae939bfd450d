// Package redact is the one door for text that leaves a session. A [Redactor]
// learns what must not get out, and has a function for each audience:
//
//	                 secrets   plain ones   a person's text   private text   typed text
//	ForPerson        masked
//	ForPlugin        masked                                   masked
//	ForModel         masked    masked
//	ForMemory        masked    masked       masked            masked
//	ForRecord        masked    masked       masked            masked         by its place
//
// A plain secret is one that the page may well have by chance, such as "admin", or
// one that the caller has typed itself. It stays in the page, so that what is read
// and clicked there is right. Page text reaches a model only after ForPlugin.
package redact

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/sdk"
)

// TypedText stands in a log where text was typed.
const TypedText = "[typed text]"

// PersonsText is the name of the placeholder for all that a person has typed.
const PersonsText = "PERSON"

// Placeholder returns what stands for the secret of that name.
func Placeholder(name string) string { return "{{secret:" + name + "}}" }

// Placeholders matches one as a user may write it. Its group is the name.
var Placeholders = regexp.MustCompile(`\{\{\s*secret:\s*(\w+)\s*\}\}`)

// A Redactor masks the text of one session. Its zero value masks nothing. Its
// functions for the audiences may be called at any time.
type Redactor struct {
	// OnSecret tells the record of a text to replace, in what it has written too.
	OnSecret func(name, text string)

	mu      sync.Mutex
	hidden  Replacer // the secrets that are taken out of each capture
	secrets Replacer // those, and the plain ones
	persons Replacer
	private map[string]string // each text, with a word of it that no escaping changes
	typed   map[entry]bool
}

// An entry is a text under one of the names of the field that it was typed into.
type entry struct{ field, text string }

// AddSecret adds one that no audience gets.
func (r *Redactor) AddSecret(name, text string) {
	r.AddCode(name, text)
	r.tell(name, text)
}

// AddCode is [Redactor.AddSecret] for a one-time code, which is too new to be in the record.
func (r *Redactor) AddCode(name, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, form := range formsOf(text) {
		r.hidden.Add(form, Placeholder(name))
		r.secrets.Add(form, Placeholder(name))
	}
}

// AddPlainSecret adds one that stays in the page.
func (r *Redactor) AddPlainSecret(name, text string) {
	r.mu.Lock()
	for _, form := range formsOf(text) {
		r.secrets.Add(form, Placeholder(name))
	}
	r.mu.Unlock()
	r.tell(name, text)
}

func (r *Redactor) tell(name, text string) {
	for _, form := range formsOf(text) {
		if r.OnSecret != nil {
			r.OnSecret(name, form)
		}
	}
}

// formsOf leaves out the other cases of a short word, which are the page's own words.
func formsOf(secret string) []string {
	if len(secret) <= shortText && Ordinary(secret) {
		return []string{secret}
	}
	return echoes(secret)
}

var wordOrNumber = regexp.MustCompile(`^(?:\p{L}\p{Ll}{0,15}|\p{Lu}{1,16}|\d{1,8})$`)

// Ordinary reports whether a page may well have a text by chance: a word, a number, or a few characters.
func Ordinary(text string) bool {
	return utf8.RuneCountInString(text) < 6 || wordOrNumber.MatchString(text)
}

// AddPersons adds a text that a person has typed in the browser.
func (r *Redactor) AddPersons(text string) {
	r.mu.Lock()
	r.persons.Add(text, Placeholder(PersonsText))
	r.mu.Unlock()
	if r.OnSecret != nil {
		r.OnSecret(PersonsText, text)
	}
}

// AddTyped notes that a text goes into a field, under whose names a request may carry it.
func (r *Redactor) AddTyped(field *sdk.Node, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.typed == nil {
		r.typed = map[entry]bool{}
	}
	for _, name := range []string{field.Attr("name"), field.Attr("id"), field.Name} {
		if name != "" && text != "" {
			r.typed[entry{strings.ToLower(name), text}] = true
		}
	}
}

func (r *Redactor) wasTyped(field, text string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.typed[entry{strings.ToLower(field), text}]
}

func (r *Redactor) through(text string, replacers ...*Replacer) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, each := range replacers {
		text = each.Text(text)
	}
	return text
}

// ForPerson returns a text for the user, who may read what is private.
func (r *Redactor) ForPerson(text string) string { return r.through(text, &r.hidden) }

// ForPlugin returns a text for a plugin, or for the program that calls the session.
func (r *Redactor) ForPlugin(text string) string { return r.withoutPrivate(r.ForPerson(text)) }

// ForModel returns a text for a model. Private text is left, since by now it can only be the user's own words.
func (r *Redactor) ForModel(text string) string { return r.through(text, &r.secrets) }

// ForMemory returns a text for what is kept from one session to the next.
func (r *Redactor) ForMemory(text string) string {
	return r.withoutPrivate(r.through(text, &r.secrets, &r.persons))
}

var parameter = regexp.MustCompile(`([?&])([^\s?&="]+)=([^\s&#"]+)`)

// ForRecord returns a text for an event, a result or a line of progress, all of which end up in logs.
func (r *Redactor) ForRecord(text string) string {
	return parameter.ReplaceAllStringFunc(r.ForMemory(text), func(pair string) string {
		name, value, _ := strings.Cut(pair[1:], "=")
		field, _ := url.QueryUnescape(name) // what cannot be decoded was not sent by a form
		if typed, _ := url.QueryUnescape(value); r.wasTyped(field, typed) {
			return pair[:1] + name + "=" + TypedText
		}
		return pair
	})
}

// RequestForRecord is [Redactor.ForRecord] for what a page sends.
func (r *Redactor) RequestForRecord(sent guard.Request) guard.Request {
	sent = sent.Masked(r.ForRecord)
	for i, f := range sent.Fields {
		if r.wasTyped(f.Name, f.Value) {
			sent.Fields[i].Value = TypedText
		}
	}
	return sent
}

// ForReview returns a part of a request, to be approved. Every kind of secret has
// the same mark, so that a resumed run's request can be compared with it.
func (r *Redactor) ForReview(text string) string {
	return Placeholders.ReplaceAllLiteralString(r.ForModel(text), guard.Mask)
}

// QuestionForModel is [Redactor.ForModel] for all that a question says.
func (r *Redactor) QuestionForModel(q sdk.Question) sdk.Question {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.secrets.rules) == 0 {
		return q
	}
	q.System, q.Messages = r.secrets.Text(q.System), slices.Clone(q.Messages)
	for i := range q.Messages {
		m := &q.Messages[i]
		m.Text, m.Calls, m.Reasoning = r.secrets.Text(m.Text), r.secrets.inCalls(m.Calls), r.secrets.ifClean(m.Reasoning)
	}
	return q
}

// ReplyForCache returns a model's reply without a secret that it has guessed or pieced together.
func (r *Redactor) ReplyForCache(c sdk.Completion) sdk.Completion {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.secrets.Text(c.Text) != c.Text {
		c.Logprobs = nil // they spell it out
	}
	c.Text, c.Malformed, c.Calls = r.secrets.Text(c.Text), r.secrets.Text(c.Malformed), r.secrets.inCalls(c.Calls)
	c.Reasoning = r.secrets.ifClean(c.Reasoning)
	return c
}

// ifClean drops a model's reasoning that holds a secret, since a provider refuses any that is changed.
func (r *Replacer) ifClean(reasoning string) string {
	if r.Text(reasoning) != reasoning {
		return ""
	}
	return reasoning
}

func (r *Replacer) inCalls(calls []sdk.ToolCall) []sdk.ToolCall {
	calls = slices.Clone(calls)
	for i, call := range calls {
		calls[i].Arguments = r.JSON(call.Arguments)
	}
	return calls
}

// PageForPlugin returns a capture without its secrets, and the indexes of the nodes that had one.
func (r *Redactor) PageForPlugin(p *sdk.Page) (_ *sdk.Page, changed []int) {
	return r.pageThrough(p, &r.hidden)
}

// Showing returns the indexes of the nodes that show a secret, plain or not.
func (r *Redactor) Showing(p *sdk.Page) []int {
	_, changed := r.pageThrough(p, &r.secrets)
	return changed
}

func (r *Redactor) pageThrough(p *sdk.Page, replacer *Replacer) (_ *sdk.Page, changed []int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(replacer.rules) == 0 {
		return p, nil
	}
	clean := *p
	clean.Nodes = slices.Clone(p.Nodes)
	return &clean, replacer.wholePage(&clean)
}

// Secrets counts the texts that are masked as secrets. It only ever grows.
func (r *Redactor) Secrets() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.secrets.rules)
}

// Each returns a copy of the texts, each put through the mask.
func Each(texts []string, mask func(string) string) []string {
	masked := slices.Clone(texts)
	for i, text := range texts {
		masked[i] = mask(text)
	}
	return masked
}

// Private stands where a scanner has found private text.
const Private = "[withheld: private]"

// minEcho is the length under which a text would be found everywhere.
const minEcho = 4

// AddPrivate adds a text that a scanner has found private, to keep it out of
// what no scanner reads: addresses, and the host's own messages.
func (r *Redactor) AddPrivate(text string) {
	if len(text) < minEcho {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.private == nil {
		r.private = map[string]string{}
	}
	r.private[strings.Clone(text)] = strings.Clone(strings.ToLower(anchorOf(text)))
}

// HasPrivate reports whether any text has been found private.
func (r *Redactor) HasPrivate() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.private) > 0
}

// withoutPrivate withholds those texts, also where they are escaped or cut short.
func (r *Redactor) withoutPrivate(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.private) == 0 || text == "" {
		return text
	}
	var likely Replacer
	lower := strings.ToLower(text)
	for private, anchor := range r.private {
		if strings.Contains(lower, anchor) {
			likely.addEchoes(private, Private)
		}
	}
	return likely.Text(text)
}
