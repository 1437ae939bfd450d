package har

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/enforce"
	"github.com/wasmharness/harness/internal/redact"
)

// Mask stands for a value that is left out. It needs no escaping anywhere.
const Mask = "REDACTED"

// A Scrubber takes out what could let a reader sign in: cookies, credentials, and the fields whose names say that they are secret.
// A token that it finds in one of those places is then taken out wherever else it is.
type Scrubber struct {
	// Known masks the secrets that the session knows of.
	Known func(string) string
	// Cookies names those whose values stay.
	Cookies []string
	// Headers names more that are credentials.
	Headers []string

	// found holds the tokens until all have been seen, and then tokens replaces them.
	found  map[string]bool
	tokens *strings.Replacer
}

// learn scrubs the exchanges only to see their tokens, since one may be in another place before it is in its own.
func (s *Scrubber) learn(all []*Exchange) {
	s.found = map[string]bool{}
	for _, x := range all {
		_, _ = s.request(x), s.response(x)
	}
	var pairs []string
	for _, token := range slices.SortedFunc(maps.Keys(s.found), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		pairs = append(pairs, token, Mask)
	}
	s.found, s.tokens = nil, strings.NewReplacer(pairs...)
}

// minToken is the length from which a credential is nowhere else by chance.
const minToken = 16

var randomRun = regexp.MustCompile(`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[A-Za-z0-9]{16,}`)

// randomRuns returns the parts of a value that nobody would have written.
func randomRuns(value string) []string {
	return slices.DeleteFunc(randomRun.FindAllString(value, -1), func(run string) bool {
		return !strings.ContainsAny(run, "0123456789") || strings.Trim(run, "0123456789") == ""
	})
}

// mask notes the tokens in a value. All of a credential is one; a cookie may as well hold a product's name.
func (s *Scrubber) mask(value string, credential bool) string {
	if value == "" {
		return ""
	}
	if s.found != nil {
		tokens, whole := randomRuns(value), strings.Trim(value[strings.LastIndex(value, " ")+1:], `"`) // without a scheme, such as Bearer
		if credential && len(whole) >= minToken {
			decoded, _ := url.PathUnescape(whole)
			tokens = append(tokens, whole, cmp.Or(decoded, whole), url.QueryEscape(whole))
		}
		for _, token := range tokens {
			s.found[token] = true
		}
	}
	return Mask
}

func (s *Scrubber) text(text string) string {
	if s.tokens == nil {
		return text
	}
	return s.tokens.Replace(s.Known(text))
}

var (
	login = regexp.MustCompile(`^(\w+://)[^/?#]*@`)
	// parameter finds one in a query, a fragment or a form's body, and a session's id in a path.
	parameter = regexp.MustCompile(`(^|[?&#;])([^?&#;=]+)=([^&#]*)`)
	keyName   = regexp.MustCompile(`(?i)(access|private|signing|license)[-_]?key$`)
	// A field with a vague name is secret only if its value looks it.
	vagueName = regexp.MustCompile(`(?i)(key|code|sid|session|sess(ion)?[-_]?id|jwt|auth|ticket)$`)
)

func isSecret(name, value string) bool {
	if enforce.IsSecret(name, value) || keyName.MatchString(name) {
		return true
	}
	if len(value) < minToken || !vagueName.MatchString(name) {
		return false
	}
	mixed := value != strings.ToLower(value) && value != strings.ToUpper(value) && strings.ContainsAny(value, "0123456789") && !strings.Contains(value, " ")
	return mixed || len(randomRuns(value)) > 0
}

func (s *Scrubber) url(address string) string {
	address = login.ReplaceAllString(address, "$1")
	query := strings.IndexAny(address+"?", "?#")
	inPath := strings.Index(address[:query]+";", ";")
	return s.text(address[:inPath] + s.form(address[inPath:query]) + s.form(address[query:]))
}

func (s *Scrubber) form(fields string) string {
	return parameter.ReplaceAllStringFunc(fields, func(field string) string {
		parts := parameter.FindStringSubmatch(field)
		decoded := enforce.ParseQuery(parts[2] + "=" + parts[3])[0]
		value := parts[3]
		if isSecret(decoded.Name, decoded.Value) {
			value = s.mask(decoded.Value, true)
		} else if inner := s.nested(decoded.Value); inner != decoded.Value {
			value = url.QueryEscape(inner)
		}
		return parts[1] + parts[2] + "=" + value
	})
}

// nested scrubs a value that is itself JSON or an address, as one to return to is.
func (s *Scrubber) nested(value string) string {
	switch {
	case isJSON([]byte(value)):
		return s.json([]byte(value))
	case strings.HasPrefix(value, "/") || strings.HasPrefix(value, "http"):
		return s.url(value)
	}
	return value
}

// credentialName matches that of a header or a cookie.
var credentialName = regexp.MustCompile(`(?i)auth|token|sess|[cx]srf|jwt|remember|(\b|_|api)(key|sid)\b`)

func (s *Scrubber) header(name, value string) string {
	switch {
	case name == "Cookie" || name == "Set-Cookie":
		httpOnly := strings.Contains(strings.ToLower(value), "httponly")
		value = eachCookie(name, value, func(name, value string) string {
			if slices.Contains(s.Cookies, name) {
				return value
			}
			return s.mask(value, httpOnly || credentialName.MatchString(name))
		})
	case credentialName.MatchString(name) || isSecret(name, value) || slices.ContainsFunc(s.Headers, func(h string) bool { return strings.EqualFold(h, name) }):
		return s.mask(value, true)
	default:
		value = s.nested(value)
	}
	return s.text(value)
}

// eachCookie returns a Cookie or Set-Cookie header with each value changed. It reads what browsers take, which is more than net/http does.
func eachCookie(header, line string, change func(name, value string) string) string {
	parts := strings.Split(line, ";")
	for i, part := range parts {
		name, value, named := strings.Cut(part, "=")
		switch {
		case i > 0 && header == "Set-Cookie": // an attribute
		case named:
			parts[i] = name + "=" + change(strings.TrimSpace(name), value)
		default:
			parts[i] = change("", part)
		}
	}
	return strings.Join(parts, ";")
}

var looksLikeForm = regexp.MustCompile(`^[\w.%\[\]+*-]+=\S*$`)

// body goes by what the body is, since pages often declare another type.
func (s *Scrubber) body(contentType string, body []byte) string {
	media, params, _ := mime.ParseMediaType(contentType)
	text := string(body)
	switch {
	case media == "multipart/form-data":
		text = s.parts(body, params["boundary"])
	case isJSON(body):
		text = s.json(body)
	case media == "application/x-www-form-urlencoded" || looksLikeForm.Match(body):
		text = s.form(text)
	default:
		text = labelled.ReplaceAllStringFunc(text, func(field string) string {
			if parts := labelled.FindStringSubmatch(field); isSecret(parts[2], parts[3]) {
				return parts[1] + s.mask(parts[3], true)
			}
			return field
		})
	}
	return s.text(text)
}

// labelled finds a name with its value in any other text, such as XML or lines of JSON.
var labelled = regexp.MustCompile(`(([\w.-]+)["']?\s*[>:=]\s*["']?)([^<>"'{\[,\r\n]*)`)

func isJSON(data []byte) bool {
	data = bytes.TrimSpace(data)
	return len(data) > 0 && (data[0] == '{' || data[0] == '[') && json.Valid(data)
}

// json changes only the values that it masks. A value goes by the nearest key, and all below a password is secret.
func (s *Scrubber) json(data []byte) string {
	type scope struct {
		key                      string
		object, awaitKey, secret bool
	}
	var out strings.Builder
	copied, scopes, d := 0, []scope{{}}, json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	for {
		from := int(d.InputOffset())
		token, err := d.Token()
		if err != nil {
			return out.String() + string(data[copied:])
		}
		in, value := &scopes[len(scopes)-1], ""
		switch token := token.(type) {
		case json.Delim:
			if token == '{' || token == '[' {
				in.awaitKey = in.object
				scopes = append(scopes, scope{in.key, token == '{', token == '{', in.secret || isSecret(in.key, "")})
			} else {
				scopes = scopes[:len(scopes)-1]
			}
			continue
		case string:
			value = token
		case json.Number:
			value = token.String()
		}
		if in.awaitKey {
			in.key, in.awaitKey = value, false
			continue
		}
		in.awaitKey = in.object
		clean := s.text(s.nested(value)) // here it is without its escapes
		if in.secret || isSecret(in.key, value) {
			clean = s.mask(value, true)
		}
		if clean != value {
			start := len(data) - len(bytes.TrimLeft(data[from:], ",: \t\r\n"))
			out.Write(data[copied:start])
			out.Write(redact.JSONString(clean))
			copied = int(d.InputOffset())
		}
	}
}

// parts writes the body anew, without the content of its files. One that is cut short keeps its whole parts.
func (s *Scrubber) parts(body []byte, boundary string) string {
	var out strings.Builder
	r, w := multipart.NewReader(bytes.NewReader(body), boundary), multipart.NewWriter(&out)
	if w.SetBoundary(boundary) != nil {
		return ""
	}
	for {
		part, err := r.NextRawPart()
		if err != nil {
			_ = w.Close() // it writes to memory
			return out.String()
		}
		content, _ := io.ReadAll(part)
		value := s.nested(string(content))
		if part.FileName() != "" {
			value = ""
		} else if isSecret(part.FormName(), value) {
			value = s.mask(value, true)
		}
		to, _ := w.CreatePart(part.Header)
		_, _ = io.WriteString(to, value)
	}
}
