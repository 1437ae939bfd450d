package study

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wasmharness/harness/cmd/internal/study/miniwob"
	"github.com/wasmharness/harness/cmd/internal/study/webarena"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/sdk"
)

// mistakeAt puts an error on the line of a key under [study].
func mistakeAt(c *config.Config, key string, err error) error {
	if err == nil {
		return nil
	}
	file, line := c.Locate("study", key)
	return &config.Error{File: file, Line: line, Message: err.Error()}
}

func addMiniWoB(ctx context.Context, c *config.Config, d *config.Design) error {
	if len(d.MiniWoB) == 0 {
		return nil
	}
	tasks, err := miniwob.Tasks(ctx, d.MiniWoBDir)
	if err == nil {
		tasks, err = matching(tasks, d.MiniWoB, "MiniWoB++ task", miniwob.Name)
	}
	for _, t := range d.Tasks {
		if slices.ContainsFunc(tasks, func(other config.StudyTask) bool { return other.ID == t.ID }) {
			err = fmt.Errorf("the id %s is also that of a task of your own; rename yours", sdk.Quote(t.ID))
		}
	}
	d.Tasks = append(d.Tasks, tasks...)
	return mistakeAt(c, "miniwob", err)
}

// addWebArena gives the design its tasks and its checker. It returns the sites, which the tasks that are chosen must have.
func addWebArena(ctx context.Context, c *config.Config, d *config.Design) (webarena.Sites, error) {
	if len(d.WebArena) == 0 {
		return nil, nil
	}
	if len(d.Tasks) > 0 || len(d.Checker) > 0 {
		return nil, mistakeAt(c, "webarena", errors.New("WebArena's evaluator is the study's checker, so it can have no other, and no other tasks; put those in a study of their own"))
	}
	sites, err := webarena.SitesOf(d.WebArenaSites)
	if err != nil {
		return nil, mistakeAt(c, "webarena_sites", err)
	}
	b := webarena.Benchmark{Python: d.WebArenaPython, Sites: sites, SignedIn: c.Browser.StorageState != ""}
	if d.Tasks, err = b.Tasks(ctx); err == nil {
		d.Tasks, err = matching(d.Tasks, webarena.IDs(d.WebArena), "WebArena task", func(t config.StudyTask) string { return t.ID })
	}
	d.Checker = b.Checker()
	for _, arm := range d.Arms {
		webarena.Record(&arm.Config.Record)
	}
	return sites, mistakeAt(c, "webarena", err)
}
