package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReportOfARun(t *testing.T) {
	u, site := newUser(t), restaurant(t)
	u.run(exitUsage, "report", ".").says("no study and no record")
	u.run(exitAwaiting, "run", booking, "--url", site.URL, "--autonomy", "high_autonomy")

	file := strings.TrimSpace(u.run(exitOK, "report", ".harness/runs").stdout)
	output{t: t, stdout: u.read(file)}.says("The Lantern", "Step 4", "needs approval", "awaiting_approval", "data:image/jpeg", "@e")
	if info, err := os.Stat(filepath.Join(u.dir, file)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%s: %v, %v", file, info, err)
	}

	u.write("notes.txt", "mine")
	u.run(exitUsage, "report", filepath.Dir(file), "--out", "notes.txt").says("is not a report")
	u.run(exitOK, "report", filepath.Dir(file), "--out", file)
	if u.read("notes.txt") != "mine" {
		t.Error("a file was written over")
	}
}
