package host

// Capabilities says what a session's backend can do. To ask for more is an [*sdk.Failure].
type Capabilities struct {
	SchemaVersion int `json:"schema_version"`
	// Runtime is "chromium", "http" or "simulator".
	Runtime string `json:"runtime"`
	// JavaScript reports that pages' own scripts run.
	JavaScript bool `json:"javascript"`
	// Interaction reports that controls take input. Links can always be followed.
	Interaction bool `json:"interaction"`
	// ScopedTargets reports that a ref names one element of one document, and never another.
	ScopedTargets bool `json:"scoped_targets"`
	// NativeURL reports that a page's URL is the backend's word, and not the page's own.
	NativeURL   bool `json:"native_url"`
	Screenshots bool `json:"screenshots"`
	// BackgroundJavaScript reports that scripts go on running between calls.
	BackgroundJavaScript bool `json:"background_javascript"`
	// EnforcingSubresourceNetwork reports that a page can load nothing from a host
	// that the guard refuses. A backend that loads no subresources meets that too.
	EnforcingSubresourceNetwork bool `json:"enforcing_subresource_network"`
}

// The runtimes.
const (
	chromiumRuntime  = "chromium"
	httpRuntime      = "http"
	simulatorRuntime = "simulator"
)

func (s *Session) runtime() string {
	switch {
	case s.opts.Simulation != nil:
		return simulatorRuntime
	case s.config.Browser.Backend == httpRuntime:
		return httpRuntime
	}
	return chromiumRuntime
}

// Capabilities returns those of the session's backend, without starting it.
func (s *Session) Capabilities() Capabilities {
	runtime := s.runtime()
	isBrowser := runtime == chromiumRuntime
	return Capabilities{
		SchemaVersion: 1, Runtime: runtime,
		JavaScript: isBrowser, BackgroundJavaScript: isBrowser, Screenshots: isBrowser,
		Interaction: runtime != httpRuntime, ScopedTargets: true, NativeURL: true, EnforcingSubresourceNetwork: true,
	}
}
