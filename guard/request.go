package guard

// A Request is something that a page is about to send. All of it is page text.
type Request struct {
	// Method is HTTP's, or [Message].
	Method string `json:"method"`
	URL    string `json:"url"`
	// Fields are those of the address's query, and then of the body.
	Fields []Field `json:"fields,omitempty"`
}

// Message is the [Request.Method] of a message on a WebSocket.
const Message = "WS"

// A Field is one value of a request. The name of a nested one is a path, such as "items[0].id".
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
