// Package endpoint keeps one client for each table of a model, since a client remembers what its server refuses.
package endpoint

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"weak"

	"github.com/hashicorp/go-hclog"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/model"
)

// clients holds a function that returns each live table's client, by a weak pointer to the table.
var clients sync.Map

// Client returns the table's. The first call checks the settings and reads the key, but does not contact the server.
func Client(table *config.Model, log hclog.Logger) (*model.Client, error) {
	key, copied := weak.Make(table), *table
	get, known := clients.LoadOrStore(key, sync.OnceValues(func() (*model.Client, error) { return newClient(copied, log) }))
	if !known {
		runtime.AddCleanup(table, clients.Delete, any(key))
	}
	return get.(func() (*model.Client, error))()
}

func newClient(table config.Model, log hclog.Logger) (*model.Client, error) {
	c := config.Config{Model: table}
	if err := c.Resolve(); err != nil {
		return nil, err
	}
	opts := model.Options{Model: c.Model, APIKey: os.Getenv(c.Model.APIKeyEnv), Log: log}
	if opts.APIKey == "" && opts.APIKeyEnv != "" {
		opts.Offline = fail.Setup(fmt.Errorf("the model's key is missing; set the environment variable %s, or name another in [model] api_key_env", opts.APIKeyEnv))
		if opts.Cache == "" {
			return nil, opts.Offline
		}
	}
	return model.New(opts)
}
