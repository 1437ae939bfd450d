package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wasmharness/harness/internal/lines"
)

const maxLine = 16 << 20

// Stdio is the transport on standard input and output. It answers a line that is
// no message with an error. The SDK's own would end the session, tabs and all.
func Stdio() mcp.Transport {
	s := &stdio{in: bufio.NewReader(os.Stdin), out: os.Stdout}
	return &mcp.IOTransport{Reader: s, Writer: s, MaxLineLength: -1}
}

// A stdio shows the SDK only the lines that it can decode.
type stdio struct {
	in     *bufio.Reader
	unread []byte

	writing sync.Mutex // the SDK writes each message in one call
	out     io.Writer
}

func (s *stdio) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		line, err := lines.Next(s.in, maxLine)
		line = bytes.TrimPrefix(line, []byte("\uFEFF")) // as Windows pipes may begin
		switch {
		case errors.Is(err, lines.ErrTooLong):
			s.refuse(nil, jsonrpc.CodeInvalidRequest, err.Error())
		case err != nil:
			return 0, err
		case !json.Valid(line):
			s.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON; send each message on one line")
		default:
			if err := checkMessages(line); err != nil {
				s.refuse(requestID(line), jsonrpc.CodeInvalidRequest, "the line is no JSON-RPC 2.0 message: "+err.Error())
			} else {
				s.unread = slices.Concat(line, []byte("\n"))
			}
		}
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *stdio) Write(p []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.out.Write(p)
}

func (*stdio) Close() error { return nil }

func (s *stdio) refuse(id json.RawMessage, code int64, message string) {
	// If the client has gone, the next read says so.
	_ = json.NewEncoder(s).Encode(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: message}})
}

// checkMessages takes one message, or a batch of them.
func checkMessages(line []byte) error {
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{line}
	}
	for _, message := range batch {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return err
		}
	}
	return nil
}

// requestID returns the id by which a client waits for the answer, or nil.
func requestID(line []byte) json.RawMessage {
	var request struct{ ID, Method json.RawMessage }
	if json.Unmarshal(line, &request) != nil || request.Method == nil || bytes.IndexAny(request.ID, `"-0123456789`) != 0 {
		return nil
	}
	return request.ID
}
