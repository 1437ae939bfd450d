package memory

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// TestMain lets the test program stand in for another user of a database.
func TestMain(m *testing.M) {
	if path := os.Getenv("MEMORY_TEST_WRITER"); path != "" {
		writeNotes(path, os.Args[1], must(strconv.Atoi(os.Args[2])))
		return
	}
	os.Exit(m.Run())
}

// writeNotes starts when its input ends, and prints each note once it is committed.
func writeNotes(path, name string, count int) {
	fmt.Println("ready")
	must(io.ReadAll(os.Stdin))
	ctx := context.Background()
	s := must(Open(ctx, path))
	defer s.Close()
	for i := range count {
		word := fmt.Sprint(name, "n", i)
		must(s.AddNote(ctx, word+strings.Repeat(" padding", 1000)))
		must(s.Search(ctx, Query{Text: word}))
		fmt.Println(word)
	}
}

type writer struct {
	*exec.Cmd
	start io.Closer
	lines *bufio.Scanner
}

func readyWriter(t *testing.T, path, name string, count int) writer {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), name, strconv.Itoa(count))
	cmd.Env, cmd.Stderr = append(os.Environ(), "MEMORY_TEST_WRITER="+path), os.Stderr
	w := writer{cmd, must(cmd.StdinPipe()), bufio.NewScanner(must(cmd.StdoutPipe()))}
	if err := cmd.Start(); err != nil || !w.lines.Scan() {
		t.Fatal("the writer did not start:", err)
	}
	return w
}

func wantIntact(t *testing.T, path string, committed []string) {
	t.Helper()
	s := must(OpenExisting(t.Context(), path))
	defer s.Close()
	var verdict string
	if err := s.db.QueryRow(`PRAGMA integrity_check`).Scan(&verdict); err != nil || verdict != "ok" {
		t.Errorf("the integrity check says %q, %v", verdict, err)
	}
	for _, word := range committed {
		if got := must(s.Search(t.Context(), Query{Text: word})); len(got.Entries) != 1 {
			t.Errorf("%d entries have %s", len(got.Entries), word)
		}
	}
}

func TestProcessesShareANewDatabase(t *testing.T) {
	for range 3 {
		path := filepath.Join(t.TempDir(), "new", "memory.db")
		writers := []writer{readyWriter(t, path, "a", 4), readyWriter(t, path, "b", 4), readyWriter(t, path, "c", 4)}
		for _, w := range writers {
			w.start.Close()
		}
		var committed []string
		for _, w := range writers {
			for w.lines.Scan() {
				committed = append(committed, w.lines.Text())
			}
			if err := w.Wait(); err != nil {
				t.Fatal(err)
			}
		}
		if wantIntact(t, path, committed); len(committed) != 12 {
			t.Errorf("only these were committed: %q", committed)
		}
	}
}

func TestAKillLosesNothingCommitted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memory.db")
	var committed []string
	for _, killAfter := range []int{1, 5, 12} {
		w := readyWriter(t, path, fmt.Sprint("k", killAfter), 1e6)
		w.start.Close()
		for n := 1; w.lines.Scan(); n++ {
			if committed = append(committed, w.lines.Text()); n == killAfter {
				_ = w.Process.Kill()
			}
		}
		if w.Wait() == nil || len(committed) < killAfter {
			t.Fatal("the writer ended by itself")
		}
		wantIntact(t, path, committed)
	}
}
