package enforce

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wasmharness/harness/guard"
)

// NewRequest describes a request with the given fields in its body.
func NewRequest(method, address string, body []guard.Field) guard.Request {
	address, _, _ = strings.Cut(address, "#")
	_, query, _ := strings.Cut(address, "?")
	fields := slices.Concat(ParseQuery(query), body)
	for i := range fields {
		f := &fields[i]
		name := wordsOfIdentifier(f.Name)
		token := isToken(*f, name)
		f.Secret = f.Secret || token || name.has("secrets")
		f.Volatile = token || name.has("serials") || isPresentTime(f.Value) || isPresentTime(f.Name)
	}
	return guard.Request{Method: strings.ToUpper(method), URL: address, Fields: fields}
}

// IsSecret reports whether a field of a request holds a password, a card, a code or a token, by its name.
func IsSecret(name, value string) bool {
	words := wordsOfIdentifier(name)
	return words.has("secrets") || isToken(guard.Field{Name: name, Value: value}, words)
}

func isToken(f guard.Field, name words) bool {
	return isAntiForgery(f) || name.has("tokens") && len(f.Value) >= minToken
}

// minToken is the length from which the value of a field called "token" is treated as a secret.
const minToken = 16

// ParseQuery reads URL-encoded fields, and keeps their order.
func ParseQuery(query string) (fields []guard.Field) {
	unescape := func(s string) string {
		if plain, err := url.QueryUnescape(s); err == nil {
			return plain
		}
		return s
	}
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if pair != "" {
			fields = append(fields, guard.Field{Name: unescape(name), Value: unescape(value)})
		}
	}
	return fields
}

func isAntiForgery(f guard.Field) bool {
	return f.Value != "" && pattern("anti-forgery").MatchString(f.Name)
}

// isSet reports whether the field has a value other than those that stand for none.
func isSet(f guard.Field) bool {
	return !pattern("unset").MatchString(strings.ToLower(f.Value))
}

var unixTime = regexp.MustCompile(`^\d{10}(\d{3})?`)

// isPresentTime reports whether a value is a timestamp of the last hour. One in
// the future is something that a person chose.
func isPresentTime(value string) bool {
	at, err := time.Parse(time.RFC3339Nano, value)
	if _, notNumber := strconv.ParseFloat(value, 64); notNumber == nil && unixTime.MatchString(value) {
		seconds, _ := strconv.ParseInt(value[:10], 10, 64)
		at, err = time.Unix(seconds, 0), nil
	}
	age := time.Since(at)
	return err == nil && age > -5*time.Second && age < time.Hour
}

// webURL returns the address, with a WebSocket's scheme as that of its handshake.
func webURL(r guard.Request) string {
	if rest, ok := strings.CutPrefix(r.URL, "ws"); ok {
		return "http" + rest
	}
	return r.URL
}

// A graphQLOperation is a query, a subscription, or one field of a mutation.
type graphQLOperation struct {
	mutates bool
	name    words
}

var (
	// graphQLDocument matches the names of the fields that hold one, in a batch or a socket's message too.
	graphQLDocument = regexp.MustCompile(`^(\[\d+\]\.|payload\.|operations\.)?query$|^body$`)
	graphQLStart    = regexp.MustCompile(`^\s*(#.*\s*)*((query|mutation|subscription|fragment)\b[^{]*\{|\{\s*[A-Za-z_.])`)
	graphQLToken    = regexp.MustCompile(`(?s)""".*?"""|"(\\.|[^"\\])*"|#[^\n]*|[{}()]|[$@]?\w+(\s*:)?`)
)

// graphQLOf returns the operations of all the request's GraphQL documents, or nil if it has none.
func graphQLOf(r guard.Request) (operations []graphQLOperation) {
	for _, f := range r.Fields {
		if graphQLDocument.MatchString(f.Name) && graphQLStart.MatchString(f.Value) {
			operations = append(operations, parseGraphQL(f.Value)...)
		}
	}
	return operations
}

// parseGraphQL lists all of a document's operations, so one with any mutation counts as a write,
// whichever operation the request picks.
func parseGraphQL(document string) (operations []graphQLOperation) {
	depth, mutation := 0, false
	for _, token := range graphQLToken.FindAllString(document, -1) {
		switch {
		case token == "{" && depth == 0 && !mutation:
			operations = append(operations, graphQLOperation{})
			depth++
		case token == "{" || token == "(":
			depth++
		case token == "}" || token == ")":
			depth--
			mutation = mutation && (depth > 0 || token == ")")
		case strings.ContainsAny(token, `"#$@:`):
		case depth == 0 && token == "mutation":
			mutation = true
		case depth == 1 && mutation:
			operations = append(operations, graphQLOperation{true, wordsOfIdentifier(token)})
		}
	}
	return operations
}

// IsGraphQL reports whether the request holds GraphQL, whose answer may have errors whatever its status.
func IsGraphQL(r guard.Request) bool { return graphQLOf(r) != nil }
