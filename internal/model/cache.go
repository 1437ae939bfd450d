package model

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wasmharness/harness/sdk"
)

// cacheFormat goes up when an entry's fields, or the way that a question is sent, change.
const cacheFormat = 2

// An entry is one file of the cache. It holds nothing of the question.
type entry struct {
	Format int             `json:"format"`
	Ports  ports           `json:"ports,omitempty"`
	Reply  *sdk.Completion `json:"reply,omitempty"`
	// NoRoom stands in for a reply to a question that was too long. The context
	// may grow, so it is used only while the server cannot be asked.
	NoRoom bool `json:"no_room,omitempty"`
	// Context is the size that the server gave, in the one entry that is for no question.
	Context int `json:"context,omitempty"`
	// Embeddings and Usage are those of some texts, in place of a reply.
	Embeddings []sdk.Embedding `json:"embeddings,omitempty"`
	Usage      sdk.Usage       `json:"usage,omitzero"`
}

type maskKey struct{}

// WithMask returns a context in which each reply is passed through mask before it is cached.
func WithMask(ctx context.Context, mask func(sdk.Completion) sdk.Completion) context.Context {
	return context.WithValue(ctx, maskKey{}, mask)
}

// askCached gives the stored reply to a question, or else asks and stores it.
func (c *Client) askCached(ctx context.Context, q sdk.Question, images map[string][]byte) (sdk.Completion, error) {
	file, now, err := c.cacheFile(q, images, repeatOf(ctx))
	if err != nil {
		return sdk.Completion{}, c.errorf("%w", err)
	}
	stored := readEntry(file)
	if stored.Reply != nil {
		return stored.Ports.translate(now, *stored.Reply), nil
	}
	reply, err := c.ask(ctx, q, images)
	if mask, has := ctx.Value(maskKey{}).(func(sdk.Completion) sdk.Completion); has {
		reply = mask(reply)
	}
	fresh := entry{Format: cacheFormat, Ports: now, Reply: &reply}
	switch {
	case errors.Is(err, ErrNoRoom):
		fresh = entry{Format: cacheFormat, NoRoom: true}
	case err != nil && ctx.Err() != nil:
		return reply, err
	case err != nil && stored.NoRoom && !c.reached.Load():
		return reply, c.errorf("%w, as the cache has it, %s", ErrNoRoom, noRoomFix)
	case err != nil:
		return reply, fmt.Errorf("%w (the cache has no reply to this question)", err)
	}
	stored, failure := storeEntry(file, fresh)
	if failure != nil {
		return sdk.Completion{}, c.errorf("the reply cannot be kept (%w); set cache to a folder that can be written to", failure)
	}
	if stored.Reply == nil {
		return reply, err
	}
	return stored.Ports.translate(now, *stored.Reply), nil
}

// cacheFile names an entry by all that determines the reply, and returns the question's ports too.
func (c *Client) cacheFile(q sdk.Question, images map[string][]byte, repeat int) (string, ports, error) {
	question, err := canonical(q, images)
	if err != nil {
		return "", nil, err
	}
	question, found := withoutPorts(question)
	if repeat > 0 {
		question = fmt.Append(question, repeat)
	}
	return c.entryFile(question), found, nil
}

// canonical encodes a question so that it is the same whenever it is asked.
func canonical(q sdk.Question, images map[string][]byte) ([]byte, error) {
	q.Samples = 0           // the first of four is the same as the only one
	q = withoutReasoning(q) // it follows from the rest, and may name an earlier run's ports
	for i, m := range q.Messages {
		q.Messages[i].Images = nil
		for _, handle := range m.Images {
			q.Messages[i].Images = append(q.Messages[i].Images, fmt.Sprintf("%x", sha256.Sum256(images[handle])))
		}
	}
	return json.Marshal(q)
}

func (c *Client) entryFile(question []byte) string {
	o := c.opts
	return c.fileFor([]any{cacheFormat, o.Provider, o.BaseURL, o.Name, o.Temperature, o.TopP, o.Seed, o.Effort, o.ToolCalls, o.Context}, question)
}

func (c *Client) fileFor(settings []any, question []byte) string {
	key, _ := json.Marshal(settings) // they have been checked
	name := fmt.Sprintf("%x", sha256.Sum256(append(key, question...)))
	return filepath.Join(c.opts.Cache, name[:2], name[2:]+".json")
}

// readEntry returns the zero entry for a file that is missing, damaged or of another format.
func readEntry(file string) (e entry) {
	data, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(data, &e) != nil || e.Format != cacheFormat {
		return entry{}
	}
	return e
}

// storeEntry writes an entry atomically, and returns the one that the file then holds. If several
// processes ask the same question at once, all use the first reply, so that their runs can be repeated.
func storeEntry(file string, e entry) (entry, error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return e, err
	}
	temp, err := os.CreateTemp(filepath.Dir(file), ".draft-*")
	if err != nil {
		return e, err
	}
	defer os.Remove(temp.Name())
	encoder := json.NewEncoder(temp)
	encoder.SetEscapeHTML(false) // a call's arguments must come back byte for byte
	if err := errors.Join(encoder.Encode(e), temp.Sync(), temp.Close()); err != nil {
		return e, err
	}
	err = os.Link(temp.Name(), file)
	if errors.Is(err, fs.ErrExist) {
		if first := readEntry(file); first.Reply != nil {
			return first, nil
		}
	}
	if err != nil { // the file holds no reply, or the file system has no links
		err = os.Rename(temp.Name(), file)
	}
	return e, err
}
