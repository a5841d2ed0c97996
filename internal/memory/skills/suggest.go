package skills

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"hone/internal/external/skilldoc"
	"hone/internal/loop/review"
	"hone/internal/memory/procedure"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/store/index"
	"hone/internal/text/strutil"
)

// Search says where to look for skills. Its zero value takes everything from the settings.
type Search struct {
	// Days is how far back to look. Session keeps to one session, however old.
	Days    int
	Session string
	Repeats int
}

// Suggested is what a search for skills came to.
type Suggested struct {
	Proposals []review.ProposalView `json:"proposals"`
	Skipped   []problem.Skip        `json:"skipped"`
	DryRun    bool                  `json:"dry_run,omitempty"`
}

const (
	// mostStreams bounds a search in a very busy workspace to its latest sessions.
	mostStreams = 500
	// mostOffered is how many skills one search offers, those that wait already included.
	mostOffered = 3
	// quiet is how long the cycle waits before it takes a task to be over.
	quiet = 10 * time.Minute
)

type suggester struct {
	tx *review.Tx
	Search
	Suggested
	// unasked is set in the cycle.
	unasked bool
	// offered counts the skills that were proposed, or found waiting.
	offered int
	// later is when there will be more to do even if nothing else happens, or zero.
	later time.Time
}

// Suggest proposes skills for the procedures in the ledger.
func Suggest(tx *review.Tx, search Search) (Suggested, error) {
	s := newSuggester(tx, search)
	if err := tx.W.Editor.Settled(); err != nil {
		return s.Suggested, err
	}
	err := s.run()
	return s.Suggested, err
}

func newSuggester(tx *review.Tx, search Search) *suggester {
	return &suggester{tx: tx, Search: search, Suggested: Suggested{[]review.ProposalView{}, []problem.Skip{}, tx.W.IsDryRun()}}
}

// CatchUp is Suggest for the cycle. It drafts only what the user asked to have kept, does nothing unless something is new, and waits for a task to end.
func CatchUp(tx *review.Tx) (Suggested, error) {
	s := newSuggester(tx, Search{})
	settings := &tx.W.Config
	arrivals, err := tx.W.Index.Arrivals()
	if err != nil {
		return s.Suggested, err
	}
	key := func() index.Key {
		return index.NewKey("skills searched", arrivals, s.waiting(), settings.SkillSteps, settings.SkillRepeats, settings.WindowDays)
	}
	// With the same inputs, another search would find the same, until a task that was going on has ended.
	until, searched := index.Load[time.Time](tx.W.Index, key())
	if searched && (until.IsZero() || until.After(tx.W.Now)) {
		return s.Suggested, nil
	}
	s.unasked = true
	if err = s.run(); err == nil {
		index.Store(tx.W.Index, key(), s.later)
	}
	return s.Suggested, err
}

func (s *suggester) waiting() int {
	return len(s.tx.Records.Where(func(r *change.Record) bool { return r.Kind == change.Skill && r.Open() }))
}

func (s *suggester) skip(source, format string, args ...any) {
	s.Skipped = append(s.Skipped, problem.Skip{Source: source, Reason: fmt.Sprintf(format, args...)})
}

func (s *suggester) run() error {
	w := s.tx.W
	all, err := s.gather()
	if err != nil {
		return err
	}
	skills := onDisk(w)
	if err := noteUses(w, skills, all.tasks); err != nil {
		return err
	}
	repeats := cmp.Or(s.Repeats, w.Config.SkillRepeats)
	found, missed := procedure.Find(all.tasks, procedure.Thresholds{Calls: w.Config.SkillSteps, Repeats: repeats})
	drafts, err := s.draftsOf(found)
	if err != nil {
		return err
	}
	proven, err := practices(s.tx.View, all, repeats)
	if err != nil {
		return err
	}
	settled := map[string]bool{}
	for _, dr := range append(drafts, proven...) {
		if err := s.offer(dr, skills, settled); err != nil {
			return err
		}
	}
	for _, miss := range slices.Backward(missed) {
		source := sourceOf(miss.Task)
		if miss.Task.Request != "" {
			source += " (" + change.Summary(miss.Task.Request) + ")"
		}
		s.skip(source, "%s", miss.Reason)
	}
	return nil
}

// draftsOf leaves out the procedures that are no news, or that a rule serves better.
func (s *suggester) draftsOf(found []procedure.Found) (drafts []*draft, err error) {
	for _, one := range found {
		reason := leftToARule(s.tx.View, one)
		if reason == "" && !one.Named && one.Trigger != procedure.Remembered {
			reason = "nothing says what job it does; `hone reflect` lets your model judge it"
		}
		if one.Trigger == procedure.NewTool {
			known, err := s.tx.W.Index.WorkedBefore(one.Tool, s.from())
			if err != nil {
				return nil, err
			}
			if known {
				reason = "`" + one.Tool + "` has worked before"
			}
		}
		if reason != "" {
			s.skip(sourceOf(one.Tasks[0]), "%s", reason)
			continue
		}
		drafts = append(drafts, draftOf(one))
	}
	return drafts, nil
}

func (s *suggester) from() time.Time {
	if s.Session != "" && s.Days == 0 {
		return time.Unix(0, 0)
	}
	return s.tx.W.Now.AddDate(0, 0, -cmp.Or(s.Days, s.tx.W.Config.WindowDays))
}

func (s *suggester) gather() (all seen, err error) {
	w := s.tx.W
	streams := []string{s.Session}
	if s.Session == "" {
		if streams, err = w.Index.StreamsSince(0, s.from()); err != nil {
			return all, err
		}
	}
	if extra := len(streams) - mostStreams; extra > 0 {
		s.skip(strutil.Plural(extra, "older session"), "only the latest %d are searched; name one with --session", mostStreams)
		streams = streams[extra:]
	}
	for _, stream := range streams {
		if err := all.read(w, stream, s.from()); err != nil {
			return all, err
		}
	}
	if s.Session != "" && len(all.tasks)+len(all.practices) == 0 {
		return all, problem.Failed("the ledger has no tool call of the session %.60q", s.Session).Next("read its transcript with `hone ingest`")
	}
	all.tasks = slices.DeleteFunc(all.tasks, func(task *procedure.Task) bool {
		over := task.End().Add(quiet)
		goesOn := s.unasked && !task.Remember && over.After(w.Now)
		if goesOn && (s.later.IsZero() || over.Before(s.later)) {
			s.later = over
		}
		return goesOn
	})
	return all, nil
}

// offer proposes a draft, unless a skill, a proposal or a decision has dealt with it. Settled holds the skills that this search has seen to.
func (s *suggester) offer(dr *draft, skills []*Skill, settled map[string]bool) error {
	tx := s.tx
	all := places(tx.View, skills, func(r *change.Record) bool { return r.Withdrawn == nil })
	name := cmp.Or(skilldoc.Slug(dr.Name), "procedure")
	similar, hasSimilar := findSimilar(dr, all)
	if !hasSimilar {
		similar.path = freePath(tx.W.SkillFolder(), name, all)
	}
	if settled[similar.path] {
		s.skip(name, "it is the same procedure as %s", similar.name())
		return nil
	}
	settled[similar.path] = true
	record := Pending(tx.View, similar.name())
	if record == nil && s.offered >= mostOffered {
		s.skip(similar.name(), "only the best %d are offered at a time; review those first", mostOffered)
		return nil
	}
	if record != nil {
		s.offered++
	}
	if reason := s.heldBack(dr, similar); reason != "" {
		s.skip(similar.name(), "%s", reason)
		return nil
	}
	p, err := proposal(tx.View, dr, similar.path)
	wasWaiting := record != nil
	isNew := false
	if err == nil && (record == nil || improves(tx.View, p, record)) {
		record, isNew, err = submit(tx, p)
	}
	switch {
	case errors.Is(err, guidance.ErrNoChange):
		s.skip(similar.name(), "the skill covers it")
	case err != nil && problem.ClassOf(err) == problem.Failure:
		return err
	case err != nil:
		s.skip(similar.name(), "%s", problem.Explain(err))
	case isNew:
		s.Proposals = append(s.Proposals, tx.ViewProposal(record))
		if !wasWaiting {
			s.offered++
		}
	default:
		s.skip(similar.name(), "proposal %s is waiting for review", tx.Name(record))
	}
	return nil
}

func (s *suggester) heldBack(dr *draft, similar place) string {
	view := s.tx
	if waiting := Pending(view.View, similar.name()); waiting != nil {
		gain := procedure.Strength(dr.trigger) - procedure.Strength(waiting.Trigger)
		if gain < 0 || (gain == 0 && !dr.latest.After(waiting.Opened.At) && view.ViewProposal(waiting).Stale == "") {
			return "proposal " + view.Name(waiting) + " is waiting for review"
		}
	}
	if s.unasked && dr.trigger != procedure.Remembered {
		return "nobody asked for it to be kept; `hone reflect` has your model write it, and `hone skill suggest` drafts it"
	}
	for _, r := range slices.Backward(view.Records) {
		if r.Kind != change.Skill || r.Target != similar.path {
			continue
		}
		if state, _ := view.ChangeState(r.ID); state.Status == history.Absent && !dr.latest.After(r.Opened.At) {
			return "change " + r.ID + " has it, on a branch that is not merged here"
		}
		if at, fate := declined(view.View, r); fate != "" && !s.outweighs(dr, at) {
			return view.Name(r) + " was " + fate + "; `hone skill new` proposes it again"
		}
	}
	return ""
}

// declined says when and how someone turned a skill down, if they did.
func declined(view *review.View, r *change.Record) (time.Time, string) {
	if r.Rejected != nil {
		return r.Rejected.At, "rejected"
	}
	if s, _ := view.ChangeState(r.ID); s.Status == history.Reverted {
		_, at := r.LedgerRevert(view.Records)
		return cmp.Or(at, view.W.Now), "reverted"
	}
	return time.Time{}, ""
}

// outweighs reports whether enough has happened since a refusal to ask again.
func (s *suggester) outweighs(dr *draft, refused time.Time) bool {
	since := len(slices.DeleteFunc(slices.Clone(dr.runs), func(at time.Time) bool { return !at.After(refused) }))
	return since >= cmp.Or(s.Repeats, s.tx.W.Config.SkillRepeats) || dr.remembered.After(refused)
}
