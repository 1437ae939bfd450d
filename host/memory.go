package host

import (
	"context"

	"github.com/wasmharness/harness/internal/config"
)

type memories struct{}

func openMemories(context.Context, config.Memory) (*memories, error) { return nil, nil }

func (*memories) close() {}

func (s *Session) searchMemory(context.Context, *move) (string, error) { return "", nil }

func (s *Session) inspectActivePage(context.Context, *move) (string, error) { return "", nil }
