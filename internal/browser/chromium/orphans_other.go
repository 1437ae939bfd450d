//go:build !linux

package chromium

// AdoptOrphans does nothing here: the system collects a browser's helpers at once.
func AdoptOrphans() (collect func()) { return func() {} }
