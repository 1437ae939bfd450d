package host

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/internal/passage"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/secrets"
	"github.com/wasmharness/harness/sdk"
)

// A pause is what a run that awaits a person needs to go on in another process.
type pause struct {
	Format int        `json:"format"`
	Number int        `json:"number"`
	Agent  agentState `json:"agent"`

	// Action is the one that waits, if it is still to be done, and Review what was shown of it.
	Action *record.TypedAction `json:"action,omitempty"`
	Review *review             `json:"review,omitempty"`
	// Write is set if what waits is a write, of that action or of an earlier one.
	Write *heldWrite `json:"write,omitempty"`
	// Step is the call that waits, as far as it got.
	Step sdk.Step `json:"step"`
	// Errand is set if that call is a part of a higher tool.
	Errand *errand `json:"errand,omitempty"`

	Trail          trail                `json:"trail"`
	Storage        browser.StorageState `json:"storage"`
	SessionStorage browser.Origin       `json:"session_storage,omitzero"`
	// Folder is the working one, where the settings' relative paths begin.
	Folder string `json:"folder"`
	// ServedPort is that of the served folder, which the page's origin depends on.
	ServedPort int `json:"served_port,omitempty"`
	// Given holds what is known of each text that the record has replaced, by its name.
	Given map[string]secrets.Given `json:"given,omitempty"`
	// TypedSecrets is what earlier versions have in its place: the host of each.
	TypedSecrets map[string]string `json:"typed_secrets,omitempty"`
	needs        []string
	// Person holds the texts of a person's that this file alone has unmasked: see [Session.shownOfPerson].
	Person []string `json:"person,omitempty"`

	Steps    int           `json:"steps"`
	LastRef  sdk.Ref       `json:"last_ref"`
	TimeLeft time.Duration `json:"time_left"`
	// Granted holds the model tokens that each plugin with a grant has used.
	Granted  map[string]int `json:"granted,omitempty"`
	Gathered gathered       `json:"gathered,omitzero"`
}

// gathered is what a run has collected from pages so far, and keeps over a pause.
type gathered struct {
	// Rows and Marks are the output's, and are set only in a pause.
	Rows  extract.Table `json:"rows,omitzero"`
	Marks bool          `json:"marks,omitempty"`
	// Unfinished reports that the latest tool to keep rows did not get all.
	Unfinished bool `json:"unfinished,omitempty"`
	// Pages and Selection are what quotations are held against, and Cited the ones that tools have given.
	Pages     passage.Library `json:"pages,omitempty"`
	Selection string          `json:"selection,omitempty"`
	Cited     []Citation      `json:"cited,omitempty"`
	// Results are those of the latest search.
	Results []extract.Result `json:"results,omitempty"`
}

func (s *Session) gathered() (g gathered, err error) {
	g = s.kept
	g.Marks = s.output.Marks
	g.Rows, err = s.output.Table()
	return g, err
}

func (s *Session) regather(g gathered) error {
	s.kept, s.output.Marks = g, g.Marks
	s.kept.Rows = extract.Table{}
	return s.output.Restore(g.Rows)
}

// snapshotLimit bounds the reading of cookies and storage.
const snapshotLimit = 20 * time.Second

// pause returns the run's state at the move that waits, which is nil if the planner handed off.
func (a *Agent) pause(m *move) (p *pause, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), snapshotLimit)
	defer cancel()
	s := a.session
	if s.sight != nil {
		s.trail.reach(s.sight.page, s.footprint())
	}
	p = &pause{
		Format: record.Format, Number: a.pauses + 1, Agent: a.state, Trail: s.repeatable(),
		Steps: s.steps, LastRef: s.backend.LastRef(), TimeLeft: s.clock.left, Granted: map[string]int{},
	}
	if p.Gathered, err = s.gathered(); err != nil {
		return nil, err
	}
	if p.Folder = a.folder; p.Folder == "" {
		if p.Folder, err = os.Getwd(); err != nil {
			return nil, err
		}
	}
	if m != nil && m.part != nil {
		m, p.Errand = m.part, m.errand
	}
	if m != nil {
		p.Step = m.out.Step
	}
	if m != nil && (m.pending != nil || m.waits) {
		if p.Action = new(typedAction(m)); m.points() != (browser.Points{}) {
			p.Trail.Obstacle = "the action was aimed at a point, where something else may be by now"
		}
	}
	if q := s.asking; q != nil {
		p.Write = &heldWrite{Request: q.Request, Delay: q.Delay, Dispatched: m != nil && m.dispatched, Covered: m != nil && m.covered}
		p.Trail.Obstacle = cmp.Or(p.Trail.Obstacle, s.obstacleToWrite(cmp.Or(m, &move{}), *q))
	}
	if m != nil && m.pending != nil && (p.Write == nil || m.dispatched) {
		p.Review = s.reviewOf(m)
	}
	s.backend.Unstall() // or its storage could not be read
	for g, tokens := range s.tally.spent {
		if g != nil {
			p.Granted[g.table] = max(p.Granted[g.table], tokens)
		}
	}
	if s.site != nil {
		p.ServedPort = s.site.port
	}
	if b := s.chromium(); b != nil {
		if p.SessionStorage, err = b.SessionStorage(ctx); err != nil {
			return nil, err
		}
	}
	p.Storage, err = s.backend.SaveState(ctx)
	p.Person = s.shownOfPerson(p)
	wayBack := []any{p.Trail, p.Action, p.Review, p.Storage, p.SessionStorage, p.Gathered.Rows}
	p.Given, p.needs = s.secrets.Suspend(s.goal+"\n"+s.config.Task.Instructions, wayBack)
	return p, err
}
