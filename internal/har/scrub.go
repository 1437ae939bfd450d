package har

import (
	"bytes"
	"encoding/json"
	"io"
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

	tokens   map[string]bool
	learning bool
}

// tokenRun is a part of a value that no page has by chance.
var tokenRun = regexp.MustCompile(`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[A-Za-z0-9_]{16,}`)

// learn scrubs an exchange only to see its tokens, since an earlier one may hold them in another place.
func (s *Scrubber) learn(x *Exchange) {
	if s.tokens == nil {
		s.tokens = map[string]bool{}
	}
	s.learning = true
	_, _ = s.request(x), s.response(x)
	s.learning = false
}

func (s *Scrubber) mask(value string) string {
	if value == "" {
		return ""
	}
	for _, run := range tokenRun.FindAllString(value, -1) {
		if s.learning && strings.ContainsAny(run, "0123456789") && strings.Trim(run, "0123456789") != "" {
			s.tokens[run] = true
		}
	}
	return Mask
}

func (s *Scrubber) text(text string) string {
	if s.learning {
		return text
	}
	return s.Known(tokenRun.ReplaceAllStringFunc(text, func(run string) string {
		if s.tokens[run] {
			return Mask
		}
		return run
	}))
}

var (
	login = regexp.MustCompile(`^(\w+://)[^/?#]*@`)
	// parameter finds one in a query, a fragment or a form's body, and a session's id in a path.
	parameter   = regexp.MustCompile(`(^|[?&#;])([^?&#;=]+)=([^&#]*)`)
	sessionName = regexp.MustCompile(`(?i)sess(ion)?[-_]?id$|^(sid|session|jwt)$`)
)

func isSecret(name, value string) bool {
	return enforce.IsSecret(name, value) || sessionName.MatchString(name) && len(value) >= 16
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
			value = s.mask(decoded.Value)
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

var credentialHeader = regexp.MustCompile(`(?i)authorization|(^|-)(auth|key|session|token)($|-)`)

func (s *Scrubber) header(name, value string) string {
	switch {
	case name == "Cookie" || name == "Set-Cookie":
		value = eachCookie(name, value, func(name, value string) string {
			if slices.Contains(s.Cookies, name) {
				return value
			}
			return s.mask(value)
		})
	case credentialHeader.MatchString(name) || isSecret(name, value) || slices.ContainsFunc(s.Headers, func(h string) bool { return strings.EqualFold(h, name) }):
		return s.mask(value)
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
	}
	return s.text(text)
}

func isJSON(data []byte) bool {
	data = bytes.TrimSpace(data)
	return len(data) > 0 && (data[0] == '{' || data[0] == '[') && json.Valid(data)
}

// json changes only the values that it masks. A value goes by the nearest key.
func (s *Scrubber) json(data []byte) string {
	type scope struct {
		key              string
		object, awaitKey bool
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
				scopes = append(scopes, scope{in.key, token == '{', token == '{'})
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
		clean := s.nested(value)
		if isSecret(in.key, value) {
			clean = s.mask(value)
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
			value = s.mask(value)
		}
		to, _ := w.CreatePart(part.Header)
		_, _ = io.WriteString(to, value)
	}
}
