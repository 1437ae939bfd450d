package sdk

import "encoding/json"

// A Question is one request to a model, in no provider's format. Providers
// cache by prefix, in the order tools, system, messages: keep those stable,
// and put what changes last.
type Question struct {
	System   string    `json:"system,omitempty"`
	Tools    []Tool    `json:"tools,omitempty"`
	Messages []Message `json:"messages,omitempty"`
	// MaxTokens limits the reply. Zero is the configured limit.
	MaxTokens int `json:"max_tokens,omitempty"`
	// Model picks one of [Request.Models]. Empty is the role's own.
	Model string `json:"model,omitempty"`
	// Samples is how many replies to draw, each with a seed of its own. Zero is one.
	Samples int `json:"samples,omitempty"`
	// Temperature takes the place of the configured one.
	Temperature *float64 `json:"temperature,omitempty"`
	// Schema is a JSON Schema that the reply's text is held to. Say what the fields mean in the
	// prompt too, since some servers do not show it to the model. It does not go with Tools.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Logprobs asks for [Completion.Logprobs], and TopLogprobs for so many alternatives to each token.
	Logprobs    bool `json:"logprobs,omitempty"`
	TopLogprobs int  `json:"top_logprobs,omitempty"`
}

// An Embed is a request for embeddings.
type Embed struct {
	// Model picks one of [Request.Models]. Empty is the role's own.
	Model string   `json:"model,omitempty"`
	Texts []string `json:"texts,omitempty"`
}

// An Embedding is a text as a model's vector.
type Embedding struct {
	Vector []float64 `json:"vector,omitempty"`
}

// A Speaker is the author of a [Message].
type Speaker string

// The speakers. Each call in an assistant's message must be answered by a
// FromTool message before anyone else speaks.
const (
	FromUser      Speaker = "user"
	FromAssistant Speaker = "assistant"
	FromTool      Speaker = "tool"
)

// A Message is one turn of a conversation with a model.
type Message struct {
	From   Speaker    `json:"from"`
	Text   string     `json:"text,omitempty"`
	Calls  []ToolCall `json:"calls,omitempty"`   // FromAssistant
	CallID string     `json:"call_id,omitempty"` // FromTool: the call that this answers
	Failed bool       `json:"failed,omitempty"`  // FromTool: Text is an error
	Images []string   `json:"images,omitempty"`  // FromUser: handles from [Request.Screenshot]
	// Reasoning is [Completion.Reasoning], on the assistant's message that
	// repeats that reply. It is valid only while all that precedes the message
	// is unchanged: a planner that rewrites its history leaves it out.
	Reasoning string `json:"reasoning,omitempty"`
}

// A Completion is a model's reply. Calls that the model wrote as
// `ToolCall: {...}` text are in Calls, and no longer in Text.
type Completion struct {
	Text  string     `json:"text,omitempty"`
	Calls []ToolCall `json:"calls,omitempty"`
	// Malformed says what was wrong with a tool call that could not be read.
	// That call is not in Calls. Or it says how Text fails to match [Question.Schema].
	Malformed string `json:"malformed,omitempty"`
	// CutOff reports that the reply ended at the token limit.
	CutOff bool `json:"cut_off,omitempty"`
	// Limit is that limit, in tokens. It is set with CutOff.
	Limit int `json:"limit,omitempty"`
	// Reasoning is opaque: what the provider needs back with this reply, such
	// as its thinking blocks. Copy it unchanged to [Message.Reasoning].
	Reasoning string `json:"reasoning,omitempty"`
	// Fallback is set when tool calls went another way than the configured
	// one, or the server lacks something that the question asks for. It says what, and why.
	Fallback string `json:"fallback,omitempty"`
	Usage    Usage  `json:"usage,omitzero"`
	// Model is the model that answered, with its version, as its server names it.
	Model string `json:"model,omitempty"`
	// Logprobs holds the reply's tokens, if the question asks for them and the server gives them.
	Logprobs []Token `json:"logprobs,omitempty"`
}

// A Token is one of a reply's, with the natural logarithm of its probability.
type Token struct {
	Token   string  `json:"token"`
	Logprob float64 `json:"logprob"`
	// TopLogprobs holds the likeliest tokens at its place.
	TopLogprobs []Alternative `json:"top_logprobs,omitempty"`
}

// An Alternative is a token that a model might have chosen.
type Alternative struct {
	Token   string  `json:"token"`
	Logprob float64 `json:"logprob"`
}

// Usage counts a model's tokens.
type Usage struct {
	Input  int `json:"input"`            // the whole prompt
	Cached int `json:"cached,omitempty"` // the part of Input read from the provider's cache
	Output int `json:"output"`
}

// A Tool is something that a planner may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"schema,omitempty"` // JSON Schema of the arguments
}

// A ToolCall is a proposal to use a tool. The host checks it, and the guard
// rules on it, before anything happens.
type ToolCall struct {
	ID        string          `json:"id,omitempty"` // the planner's own; it comes back in the history
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"` // an object
}
