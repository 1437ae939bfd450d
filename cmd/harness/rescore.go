package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wasmharness/harness/cmd/internal/options"
	"github.com/wasmharness/harness/cmd/internal/rescore"
	"github.com/wasmharness/harness/cmd/internal/terminal"
	"github.com/wasmharness/harness/internal/atomicfile"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/plugin"
	"github.com/wasmharness/harness/internal/suggest"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

type rescoreFlags struct {
	settings
	candidates, set []string
	only            rescore.Filter
	table           string
	budgets         []int
	all, asJSON     bool
}

func rescoreCommand() *cobra.Command {
	var f rescoreFlags
	cmd := &cobra.Command{
		Use:   "rescore DIR... --plugin ROLE=PLUGIN",
		Short: "Measure another plugin on recorded runs, with no browser",
		Long: `Have another plugin make the decisions of recorded runs, with no browser, and no
model unless the plugin asks for one. Each DIR is a study, a run, a folder of runs, or
a JSON Lines file of labelled pages.

A distiller is measured by its tokens, and by recall: how often the element that a
successful run used next is in its view. Any other, by how often it agrees with the run.
Each plugin is tested against the first of its role.

` + pluginArgument,
		Example: "  harness rescore results --plugin distill=compact --plugin distill=./mine --budget 1000",
		Args:    cobra.MinimumNArgs(1),
		RunE:    f.withConfig(f.run),
	}
	flags := cmd.Flags()
	f.addConfigFlag(flags)
	flags.StringArrayVar(&f.candidates, "plugin", nil, "measure this one, as `ROLE=PLUGIN`; repeatable")
	flags.StringArrayVar(&f.set, "set", nil, "change a setting of the plugins that have it, as `KEY=VALUE`; repeat a key to measure each value")
	addEpisodeFlags(flags, &f.only)
	flags.StringVar(&f.table, "decisions", "", "write a row for each decision to this .csv or .jsonl `FILE`")
	flags.IntSliceVar(&f.budgets, "budget", nil, "give each view this many `TOKENS`, in place of the run's; 0 is no limit; repeat it to measure each")
	flags.BoolVar(&f.all, "all", false, "hold a distiller or planner to the runs that did not succeed, too")
	flags.BoolVar(&f.asJSON, "json", false, "print {results: [{role, plugin, decisions, recall, tokens, agreement, ...}], comparisons}")
	return cmd
}

func (f *rescoreFlags) run(cmd *cobra.Command, c *config.Config, dirs []string) error {
	switch {
	case len(f.candidates) == 0:
		return usageError("say what to measure, as in: --plugin distill=salient")
	case slices.ContainsFunc(f.budgets, func(budget int) bool { return budget < 0 }):
		return usageError("--budget cannot be negative")
	case f.table != "" && !slices.Contains([]string{".csv", ".jsonl"}, strings.ToLower(filepath.Ext(f.table))):
		return usageError("--decisions %s: name a .csv or a .jsonl file", f.table)
	case f.table != "" && (isAmong(f.table, dirs) || !exists(filepath.Dir(f.table))):
		return usageError("--decisions %s: that is an input, or its folder is missing; name another file", f.table)
	}
	runs, err := rescore.Find(dirs, f.only)
	if err != nil {
		return usageError("%v", err)
	}
	var candidates []rescore.Candidate
	for _, flag := range f.candidates {
		role, name, _ := strings.Cut(flag, "=")
		if role == "" || name == "" {
			return usageError("--plugin %s: write ROLE=NAME or ROLE=PATH, as in distill=full", flag)
		}
		picked, err := openPlugin(cmd, c, name)
		if err != nil {
			return err
		}
		defer picked.Close()
		variants, err := f.variants(c, role, name, picked)
		if err != nil {
			return err
		}
		candidates = append(candidates, variants...)
	}
	if err := f.checkAllApply(candidates); err != nil {
		return err
	}
	return f.score(cmd, c, candidates, runs)
}

// checkAllApply refuses a flag that would change nothing.
func (f *rescoreFlags) checkAllApply(candidates []rescore.Candidate) error {
	if len(f.budgets) > 0 && !slices.ContainsFunc(candidates, func(c rescore.Candidate) bool { return c.Plugin.Role == sdk.Distill }) {
		return usageError("--budget is for distillers, and none is being measured")
	}
	var keys []string
	for _, c := range candidates {
		keys = append(keys, settingKeys(c.Plugin)...)
	}
	slices.Sort(keys)
	for _, flag := range f.set {
		if key, _, _ := strings.Cut(flag, "="); !slices.Contains(keys, key) {
			return usageError("--set: none of these plugins has the setting %q; %s", key, suggest.Choices(key, slices.Compact(keys)))
		}
	}
	return nil
}

func (f *rescoreFlags) score(cmd *cobra.Command, c *config.Config, candidates []rescore.Candidate, runs []rescore.Source) error {
	shared := rescore.Options{Config: c, Models: map[string]plugin.Model{}, All: f.all}
	_, given := options.From(c)
	shared.Models[""] = given.Model
	for name, m := range given.Models {
		shared.Models[name] = m
	}
	var results []*rescore.Result
	for _, candidate := range candidates {
		for _, opts := range f.options(shared, candidate.Plugin.Role) {
			result, err := rescore.Score(cmd.Context(), candidate, runs, opts)
			if err != nil {
				return err
			}
			results = append(results, result)
			if !f.asJSON {
				result.Print(cmd.OutOrStdout())
			}
			if result.Decisions == 0 {
				defer fmt.Fprintf(cmd.ErrOrStderr(), "These runs gave %s nothing to decide.\n", result.Role)
			}
		}
	}
	if f.table != "" {
		write := func(out io.Writer) error {
			return rescore.WriteDecisions(out, results, strings.EqualFold(filepath.Ext(f.table), ".csv"))
		}
		if err := atomicfile.Stream(f.table, 0o600, write); err != nil {
			return err
		}
	}
	comparisons := rescore.Compare(results)
	if f.asJSON {
		return terminal.JSON(cmd.OutOrStdout(), map[string]any{"results": results, "comparisons": comparisons})
	}
	for _, c := range comparisons {
		fmt.Fprintln(cmd.OutOrStdout(), terminal.Safe(c.String()))
	}
	return nil
}

// options returns one for each budget, if the role has a view.
func (f *rescoreFlags) options(opts rescore.Options, role sdk.Role) (all []rescore.Options) {
	if role != sdk.Distill || len(f.budgets) == 0 {
		return []rescore.Options{opts}
	}
	for _, budget := range f.budgets {
		opts.Budget = &budget
		all = append(all, opts)
	}
	return all
}

// variants sets a plugin up once for each combination of the values that --set gives its settings.
func (f *rescoreFlags) variants(c *config.Config, role, name string, picked pickedModule) (all []rescore.Candidate, _ error) {
	plain, err := (&strategyFlags{role: role}).onePlugin(c, picked)
	if err != nil {
		return nil, err
	}
	candidate := rescore.Candidate{Name: name}
	if source, isSource := c.Sources[picked.Name]; isSource {
		candidate.Grant, candidate.GrantedIn = source.ModelTokens, "[sources."+picked.Name+"]"
	} else if picked.Name != config.BuiltIn {
		candidate.Grant, candidate.GrantedIn = c.Plugins[plain.Role].ModelTokens, "[plugins."+string(plain.Role)+"]"
	}
	for _, candidate.Set = range combinations(settingKeys(plain), f.set) {
		if candidate.Plugin, err = (&strategyFlags{role, candidate.Set}).onePlugin(c, picked); err != nil {
			return nil, err
		}
		all = append(all, candidate)
	}
	return all, nil
}

func settingKeys(p *wasm.Plugin) []string { return slices.Sorted(maps.Keys(defaultsOf(p.Strategy))) }

// combinations returns each way to pick one of the flags, which are KEY=VALUE, for every key that has any.
func combinations(keys, flags []string) [][]string {
	all := [][]string{nil}
	for _, key := range keys {
		var longer [][]string
		for _, start := range all {
			for _, flag := range flags {
				if given, _, _ := strings.Cut(flag, "="); given == key {
					longer = append(longer, append(slices.Clip(start), flag))
				}
			}
		}
		if longer != nil {
			all = longer
		}
	}
	return all
}

// isAmong reports whether one of the paths leads to the file.
func isAmong(file string, paths []string) bool {
	want, err := os.Stat(file)
	return err == nil && slices.ContainsFunc(paths, func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && os.SameFile(want, other)
	})
}
