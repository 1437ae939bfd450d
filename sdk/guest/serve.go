package guest

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/wasmharness/harness/sdk"
)

var registered []Strategy

// Register adds strategies to the module. Call it from init.
func Register(strategies ...Strategy) {
	registered = append(registered, strategies...)
}

func manifest() ([]byte, error) {
	m := sdk.Manifest{Contract: sdk.Contract, Encoding: sdk.Packed}
	for _, s := range registered {
		settings, err := encode(s.defaults)
		if err != nil {
			return nil, fmt.Errorf("settings of %s: %w", s.about.Name, err)
		}
		s.about.Settings = settings
		m.Strategies = append(m.Strategies, s.about)
	}
	return encode(m)
}

// serve answers one frame, which it decodes into req.
func serve(role sdk.Role, req request, frame string) ([]byte, error) {
	reply, err := dispatch(role, req, frame)
	if err != nil {
		reply = sdk.Reply{Error: err.Error()}
	}
	return encode(reply)
}

func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	err := enc.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

func dispatch(role sdk.Role, req request, frame string) (any, error) {
	head, page, before, err := sdk.ReadFrame(frame)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(head), req); err != nil {
		return nil, fmt.Errorf("request: %w", err)
	}
	shared := req.Envelope()
	shared.Page, shared.Before = page, before
	for _, s := range registered {
		if s.about.Role == role && s.about.Name == shared.Strategy {
			return s.run(req)
		}
	}
	return nil, fmt.Errorf("no %s strategy is named %q", role, shared.Strategy)
}
