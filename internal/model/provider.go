package model

import (
	"context"
	"encoding/base64"
	"errors"
	"net/url"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// Providers holds each provider by its name in harness.toml.
var Providers = map[string]Provider{
	"anthropic": anthropicProvider,
	"openai":    openAIProvider,
}

// A Provider is a kind of model server.
type Provider struct {
	// URL is its own server, and KeyEnv the usual variable for that server's key, if it needs one.
	URL, KeyEnv string
	// MaxTemperature is that of the range from 0.
	MaxTemperature float64
	// NoSampling says that its API has no temperature and no top_p.
	NoSampling bool
	// HasSchemas says that it can hold a reply to a JSON Schema, as tool_calls = "schema" needs.
	HasSchemas bool

	// basePath turns the path of a base_url, which may be an endpoint's, into the one that the sender adds to.
	basePath func(*url.URL) string
	// connect may ask the server about itself, but puts no question to the model.
	connect func(context.Context, Options) (server, error)
	// embed makes one attempt at the embeddings of some texts. It is nil if the provider has none.
	embed func(context.Context, Options, []string) ([]sdk.Embedding, sdk.Usage, error)
}

// A sender makes one attempt, in its provider's wire format and through [newTransport]. The
// calls that it returns are as the model gave them, less any that the token limit cut off.
type sender interface {
	send(ctx context.Context, q request, images map[string][]byte) (sdk.Completion, error)
}

// imageType is the media type of every image.
const imageType = "image/jpeg"

func dataURL(image []byte) string {
	return "data:" + imageType + ";base64," + base64.StdEncoding.EncodeToString(image)
}

// noEffort is the effort that turns thinking off.
const noEffort = "none"

// apiVersion is the one parameter that a base_url may have, for Azure.
const apiVersion = "api-version"

// A request is a question as it is sent.
type request struct {
	sdk.Question
	// callsBySchema says that its Schema is ours, and stands for its tools.
	callsBySchema bool
}

// baseURL returns the URL that requests go to. Its error does not repeat the URL, which may hold a secret.
func (p Provider) baseURL(given string) (string, error) {
	if given == "" {
		return p.URL, nil
	}
	u, err := url.Parse(given)
	if err != nil || u.User != nil || u.Fragment != "" || u.RawQuery != "" && (len(u.Query()) > 1 || !u.Query().Has(apiVersion)) {
		return "", errors.New("base_url cannot have a user, a fragment, or a query other than Azure's api-version; give a key through api_key_env")
	}
	u.Path = strings.TrimRight(u.Path, "/")
	u.Path = p.basePath(u)
	return u.String(), nil
}
