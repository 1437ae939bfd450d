package host

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/suggest"
	"github.com/wasmharness/harness/internal/totp"
	"github.com/wasmharness/harness/sdk"
)

var placeholder = regexp.MustCompile(`\{\{\s*secret:\s*(\w+)\s*\}\}`)

// secrets holds what a session may type and nobody may read. Outside this type
// and the backend that it wraps, a secret is only ever its placeholder.
type secrets struct {
	config map[string]config.Secret
	values map[string]string

	mu       sync.Mutex // blocked hosts are read at any time
	scrubber record.Scrubber
	typed    record.Scrubber // what has gone into sensitive fields without being a secret
}

func readSecrets(c map[string]config.Secret, r *record.Record) *secrets {
	s := &secrets{config: c, values: map[string]string{}}
	for name, secret := range c {
		s.values[name] = strings.TrimRight(os.Getenv(secret.Env), "\r\n") // as read from a file
		s.scrubber.Add(name, s.values[name])
		r.Secret(name, s.values[name]) // in case the user has written it out too
	}
	return s
}

// checkDeclared refuses a goal that would fail halfway for want of a secret.
func checkDeclared(goal string, declared map[string]config.Secret) error {
	for _, found := range placeholder.FindAllStringSubmatch(goal, -1) {
		if _, known := declared[found[1]]; !known {
			return unknownSecret(found[1], declared)
		}
	}
	return nil
}

func unknownSecret(name string, declared map[string]config.Secret) error {
	return fail(sdk.BadCall, "there is no secret %s, which takes a [secrets.%[1]s] table in harness.toml; of secrets, %s",
		name, suggest.Choices(name, slices.Sorted(maps.Keys(declared))))
}

// ready returns why a secret that the goal names could be typed nowhere, if so.
func (s *secrets) ready(goal string) error {
	if err := checkDeclared(goal, s.config); err != nil {
		return err
	}
	for _, found := range placeholder.FindAllStringSubmatch(goal, -1) {
		if _, err := s.value(found[1]); err != nil {
			return err
		}
	}
	return nil
}

// check returns why the secrets in a text cannot be typed into a document, if they cannot.
func (s *secrets) check(text, documentURL string) error {
	for _, found := range placeholder.FindAllStringSubmatch(text, -1) {
		name := found[1]
		secret, known := s.config[name]
		if !known {
			return unknownSecret(name, s.config)
		}
		if !boundTo(secret, documentURL) {
			return fail(sdk.Blocked, "the secret %s may be typed only on %s, and the field is at %s",
				name, strings.Join(secret.Hosts, ", "), sdk.Quote(clip(documentURL, 120)))
		}
		if _, err := s.value(name); err != nil {
			return err
		}
	}
	return nil
}

func boundTo(secret config.Secret, documentURL string) bool {
	// A blank or written frame has no host of its own to go by.
	bound, err := guard.New(guard.Policy{Allow: secret.Hosts}, guard.Options{})
	return err == nil && strings.HasPrefix(documentURL, "http") && bound.CheckPage(documentURL) == nil
}

// cover reports whether any secret may be typed into a document.
func (s *secrets) cover(documentURL string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.config)), func(secret config.Secret) bool { return boundTo(secret, documentURL) })
}

func (s *secrets) value(name string) (string, error) {
	secret, value := s.config[name], s.values[name]
	switch {
	case value == "":
		return "", fail(sdk.NotFound, "the secret %s has no value; set the environment variable %s", name, secret.Env)
	case !secret.TOTP && strings.ContainsAny(value, "\r\n"):
		// Typed, that would be an Enter which the guard has not seen.
		return "", fail(sdk.Rejected, "the secret %s has more than one line", name)
	case !secret.TOTP:
		return value, nil
	}
	code, err := totp.Code(value, time.Now())
	if err != nil {
		return "", fail(sdk.Rejected, "the secret %s: %v", name, err)
	}
	return code, nil
}

// fillIn returns a text that has passed check with its secrets in place.
func (s *secrets) fillIn(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		name := placeholder.FindStringSubmatch(found)[1]
		value, _ := s.value(name)
		s.scrubber.Add(name, value) // a one-time code is new
		return value
	})
}

func (s *secrets) scrub(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scrubber.Text(text)
}

func (s *secrets) noteTyped(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.typed.Replace(text, guard.Mask)
}

// mask is scrub for what a page sends. It gives a typed password the same mark
// as a secret, since it is one by the time that a run is resumed.
func (s *secrets) mask(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return placeholder.ReplaceAllLiteralString(s.typed.Text(s.scrubber.Text(text)), guard.Mask)
}

// instructions tells a model which secrets there are.
func (s *secrets) instructions() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.config)) {
		text.WriteString("\nOn " + strings.Join(s.config[name].Hosts, ", ") + " you may enter the text {{secret:" + name + "}}, which the browser replaces with the real value.")
	}
	return text.String()
}
