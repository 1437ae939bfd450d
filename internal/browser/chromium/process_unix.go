//go:build unix

package chromium

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// attach hands over the pipes, and gives the browser a process group of its
// own: Ctrl-C then reaches only us, and one signal ends all of its helpers.
func attach(cmd *exec.Cmd, in, out *os.File) {
	cmd.ExtraFiles = []*os.File{in, out}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}

func kill(cmd *exec.Cmd, scratch string) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	_ = cmd.Wait()
	for deadline := time.Now().Add(2 * time.Second); killHelpers(scratch) && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
}

// killHelpers ends the processes that were given a path in this browser's
// scratch folder, and reports whether there were any. The crash handler leaves
// the group, and the rest take a moment to die. It finds none without /proc;
// there they exit soon after the browser.
func killHelpers(scratch string) (found bool) {
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range commands {
		command, _ := os.ReadFile(file)
		if bytes.Contains(command, []byte("--user-data-dir="+scratch)) || bytes.Contains(command, []byte("--database="+scratch)) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			found = syscall.Kill(pid, syscall.SIGKILL) == nil || found
		}
	}
	return found
}

func alive(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
