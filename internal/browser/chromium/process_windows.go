package chromium

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// attach hands over the pipes. Windows has no descriptors 3 and 4, so the
// browser inherits the handles and is told their numbers.
func attach(cmd *exec.Cmd, in, out *os.File) {
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in.Fd(), out.Fd()))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags:              syscall.CREATE_NEW_PROCESS_GROUP, // Ctrl-C reaches only us
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())},
	}
}

// kill ends the browser, whose job object takes its helpers with it.
func kill(cmd *exec.Cmd, _ string) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

func alive(pid int) bool {
	process, err := os.FindProcess(pid)
	if err == nil {
		_ = process.Release()
	}
	return err == nil
}
