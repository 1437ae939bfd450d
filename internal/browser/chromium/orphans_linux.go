package chromium

import (
	"time"

	"golang.org/x/sys/unix"
)

// AdoptOrphans makes this process the parent of a browser's helpers once the
// browser has gone, and returns the function that collects them. Otherwise they
// stay listed until init does, which in a container may be never. It affects
// the whole process, so it is for main to call.
func AdoptOrphans() (collect func()) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	return func() {
		for deadline := time.Now().Add(2 * time.Second); time.Now().Before(deadline); {
			pid, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
			if err != nil {
				return // there are no more
			}
			if pid == 0 {
				time.Sleep(time.Millisecond)
			}
		}
	}
}
