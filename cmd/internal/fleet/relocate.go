package fleet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/sdk"
)

// A pathMapper maps the path of a plugin's file, or of a folder, to its new name. The coordinator
// maps paths to hashes, and a worker maps those to its own paths.
type pathMapper interface {
	module(name string) (string, error)
	folder(name string) (string, error)
}

// relocate returns a job in which every path is mapped or dropped. Both sides call
// it, so that a worker need not trust the coordinator to leave out local paths.
func relocate(job study.Job, to pathMapper) (study.Job, error) {
	if job.Config == nil {
		return job, &config.Error{Message: "the episode has no configuration"}
	}
	if err := checkPortable(job); err != nil {
		return job, err
	}
	var failure error
	move := func(how func(string) (string, error), name string) string {
		if name != "" && failure == nil {
			name, failure = how(name)
		}
		return name
	}
	from := job.Config
	c := config.Config{
		Task: from.Task, Modes: from.Modes, Search: from.Search,
		Guard: from.Guard, Secrets: from.Secrets, Model: from.Model, Models: from.Models, Budget: from.Budget, Browser: from.Browser,
		Sources: map[string]config.Source{}, Plugins: map[sdk.Role]config.Plugin{},
		Record: config.ForEpisode(from.Record), Log: from.Log,
	}
	c.Task.Goal, c.Task.URL, c.Task.Serve, c.Task.Output = "", "", "", ""
	c.Browser.Path, c.Browser.Headed, c.Browser.NoSandbox, c.Browser.SaveStorageState = "", false, false, ""
	if c.Browser.DownloadDir != "" {
		c.Browser.DownloadDir = downloadsDir
	}
	c.Browser.UploadDir = move(to.folder, c.Browser.UploadDir)
	job.Spec.Serve = move(to.folder, job.Spec.Serve)
	for role, plugin := range from.Plugins {
		use := plugin.Entries()
		for i, entry := range use {
			member := from.Member(entry)
			if source, isSource := from.Sources[member.Source]; isSource {
				source.From = move(to.module, source.From)
				c.Sources[member.Source] = source
			}
			if member.Path != "" {
				use[i] = move(to.module, member.Path) + strings.TrimPrefix(entry, member.Path)
			}
		}
		plugin.Use, plugin.Also = use[0], use[1:]
		c.Plugins[role] = plugin
	}
	job.Config = &c
	return job, failure
}

// checkPortable refuses settings that cannot be sent to a worker, and cannot be left out without changing the results.
func checkPortable(job study.Job) error {
	if job.Config.Browser.StorageState != "" || job.Spec.StorageState != "" {
		return &config.Error{
			Message: "storage_state holds logins, which are never sent to a worker",
			Fix:     "sign in with [secrets], which each worker reads from its own environment, or use `harness eval`",
		}
	}
	var variables []string
	for name, secret := range job.Config.Secrets {
		variables = append(variables, cmp.Or(secret.Env, name))
	}
	for _, m := range append(slices.Collect(maps.Values(job.Config.Models)), job.Config.Model, *cmp.Or(job.Grader, &config.Model{})) {
		if m.Cache != "" {
			return &config.Error{
				Message: "the model " + sdk.Quote(m.Name) + " has a cache, which is a folder that workers cannot share",
				Fix:     "remove the line with cache, or use `harness eval`",
			}
		}
		variables = append(variables, m.APIKeyEnv)
	}
	for _, name := range variables {
		if strings.HasPrefix(strings.ToUpper(strings.TrimSpace(name)), "TEMPORAL_") {
			return &config.Error{Message: "a study cannot read " + sdk.Quote(name) + ", which is the worker's own", Fix: "name another variable"}
		}
	}
	return nil
}
