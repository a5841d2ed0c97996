package skills

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/external/skilldoc"
	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/memory/journal"
	"hone/internal/memory/procedure"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
	"hone/internal/text/textfile"
)

// How much of a candidate a brief shows.
const (
	shownRequests  = 4
	shownSteps     = 30
	shownPitfalls  = 4
	shownLineBytes = 220
	shownSkills    = 40
	// mostLogs is how many of the latest daily logs are searched for numbered steps.
	mostLogs = 60
)

// Author gives a reflection its candidates for a skill, and proposes the skills that a model writes from them.
type Author struct{}

// candidate is a procedure on its way into a brief.
type candidate struct {
	reflection.Procedure
	// named means that something says what the job is.
	named bool
}

// Procedures returns the candidates in order, the best being those that have a name and recur.
func (Author) Procedures(view *review.View) ([]reflection.Procedure, []reflection.KnownSkill, error) {
	w := view.W
	streams, err := w.Index.StreamsSince(0, time.Unix(0, 0))
	if err != nil {
		return nil, nil, err
	}
	var all seen
	for _, stream := range streams[max(len(streams)-mostStreams, 0):] {
		if err := all.read(w, stream, time.Unix(0, 0)); err != nil {
			return nil, nil, err
		}
	}
	found, _ := procedure.Find(all.tasks, procedure.Thresholds{Calls: w.Config.SkillSteps, Repeats: w.Config.SkillRepeats})
	proven, err := practices(view, all, w.Config.SkillRepeats)
	candidates := listedInLogs(w)
	for _, job := range byJob(found) {
		candidates = append(candidates, candidateOf(job))
	}
	for _, dr := range proven {
		candidates = append(candidates, candidateOfPractice(dr))
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(b.weight()-a.weight(), b.Runs[len(b.Runs)-1].Compare(a.Runs[len(a.Runs)-1]))
	})
	procedures := make([]reflection.Procedure, len(candidates))
	for i, c := range candidates {
		procedures[i] = c.shortened(w)
	}
	return procedures, knownSkills(view), err
}

func (c candidate) weight() int {
	// What is done in most conversations is everyday work, so more than a few count for no more.
	const enoughSessions = 4
	if c.named {
		return min(c.Sessions, enoughSessions) + enoughSessions - 1
	}
	return min(c.Sessions, enoughSessions)
}

// shortened cuts a candidate to size. It redacts again, since the user may have added a pattern.
func (c candidate) shortened(w *workspace.Workspace) reflection.Procedure {
	shorten := func(lines []string, most int) (kept []string) {
		for _, line := range lines {
			line = sanitize.Line(w.Secrets.Redact(line))
			if len(line) > shownLineBytes {
				line = strutil.ClipBytes(line, shownLineBytes) + "…"
			}
			kept = append(kept, line)
		}
		if kept = slices.Compact(kept); len(kept) > most {
			return slices.Concat(kept[:most/2], []string{"…"}, kept[len(kept)-most/2:])
		}
		return kept
	}
	p := c.Procedure
	p.Requests = shorten(p.Requests[:min(len(p.Requests), shownRequests)], shownRequests)
	p.Loaded = shorten(p.Loaded, shownRequests)
	p.Steps = shorten(p.Steps, shownSteps)
	p.Also = shorten(p.Also, shownSteps/3)
	p.Pitfalls = shorten(p.Pitfalls[:min(len(p.Pitfalls), shownPitfalls)], shownPitfalls)
	if w.Config.Kind == config.Project {
		p.Project = filepath.Base(w.Dir)
	}
	return p
}

func procedureID(parts ...any) string {
	return "p" + strings.ToLower(entry.Code(fmt.Sprintln(parts...), 8))
}

// byJob puts together the procedures that do one job with differing steps. The best of each comes first.
func byJob(found []procedure.Found) (jobs [][]*procedure.Found) {
	for i := range found {
		at := slices.IndexFunc(jobs, func(job []*procedure.Found) bool { return job[0].SameJob(&found[i]) })
		if at < 0 {
			at = len(jobs)
			jobs = append(jobs, nil)
		}
		jobs[at] = append(jobs[at], &found[i])
	}
	return jobs
}

func candidateOf(job []*procedure.Found) candidate {
	const mostSources = 3
	best := job[0]
	c := candidate{named: best.Named || best.Job != "" || best.Trigger == procedure.Remembered}
	c.Project = best.Project
	c.Why = best.Why
	c.Steps = best.Calls
	shown := procedure.Keys(best.Calls)
	var tasks []*procedure.Task
	for _, found := range job {
		tasks = append(tasks, found.Tasks...)
		for _, call := range found.Calls {
			keys := procedure.Keys([]string{call})
			if slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(shown, key) }) {
				c.Also = append(c.Also, call)
				shown = append(shown, keys...)
			}
		}
		for _, pitfall := range found.Pitfalls {
			c.Pitfalls = appendDistinct(c.Pitfalls, renderPitfall(pitfall))
		}
	}
	if len(tasks) > len(best.Tasks) {
		c.Why = fmt.Sprintf("%d tasks did much the same.", len(tasks))
	}
	var sessions []string
	var calls strings.Builder
	for _, task := range tasks {
		sessions = appendDistinct(sessions, task.Session)
		c.Requests = appendDistinct(c.Requests, task.Request)
		c.Runs = append(c.Runs, task.End())
		if len(c.Sources) < mostSources {
			c.Sources = appendDistinct(c.Sources, sourceOf(task))
		}
		calls.WriteString(task.Request + "\n")
		for _, call := range task.Calls {
			calls.WriteString(call.String() + "\n" + call.Symptom + "\n")
			if strings.EqualFold(call.Tool, "skill") {
				c.Loaded = appendDistinct(c.Loaded, call.Input)
			}
		}
	}
	slices.SortFunc(c.Runs, time.Time.Compare)
	first := slices.MinFunc(tasks, func(a, b *procedure.Task) int { return a.Calls[0].At.Compare(b.Calls[0].At) })
	c.ID = procedureID(first.Session, first.Calls[0].At.UnixMilli())
	c.Version = fmt.Sprint(c.ID, "-", len(tasks))
	c.Sessions = len(sessions)
	c.Calls = calls.String() + strings.Join(c.Steps, "\n")
	return c
}

func candidateOfPractice(dr *draft) candidate {
	id := procedureID(dr.wordedBy)
	steps := append(stepLines(dr.Steps), dr.notes...)
	return candidate{named: true, Procedure: reflection.Procedure{
		ID: id, Version: id, Project: dr.Project, Sessions: len(dr.runs), Why: dr.why, Requests: []string{dr.Goal}, Steps: steps,
		Runs: slices.SortedFunc(slices.Values(dr.runs), time.Time.Compare), Sources: []string{"Entry " + dr.wordedBy}, Calls: strings.Join(steps, "\n"),
	}}
}

func stepLines(steps []procedure.Step) (lines []string) {
	for _, step := range steps {
		lines = append(lines, cmp.Or(step.Command, step.Says))
	}
	return lines
}

func appendDistinct(list []string, item string) []string {
	if item == "" || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// listedInLogs finds the numbered steps in the latest daily logs. A log that cannot be read is the dream's to report.
func listedInLogs(w *workspace.Workspace) (candidates []candidate) {
	names, _ := fs.Glob(os.DirFS(w.Dir), journal.Folder+"/[0-9][0-9][0-9][0-9]-??-??*.md") // The pattern is valid.
	seen := map[string]bool{}
	for _, name := range names[max(len(names)-mostLogs, 0):] {
		day, undated := time.ParseInLocation(time.DateOnly, path.Base(name)[:len(time.DateOnly)], w.Now.Location())
		content, unreadable := w.Editor.OnDisk(name)
		if undated != nil || unreadable != nil {
			continue
		}
		for _, listed := range procedure.ListedIn(journal.WithoutDigests(w.Secrets.Redact(textfile.Decode(content)))) {
			text := strings.Join(listed.Lines, "\n")
			id := procedureID(text)
			if seen[id] {
				continue
			}
			seen[id] = true
			source := fmt.Sprintf("%s:%d", name, listed.Line)
			candidates = append(candidates, candidate{named: true, Procedure: reflection.Procedure{
				ID: id, Version: id, Sessions: 1, Why: "Numbered steps at " + source + ".", Steps: append([]string{"# " + listed.Heading}, listed.Lines...),
				Runs: []time.Time{day}, Sources: []string{code(source)}, Calls: text,
			}})
		}
	}
	return candidates
}

// knownSkills lists the skills on disk, then those that wait or were turned down.
func knownSkills(view *review.View) (known []reflection.KnownSkill) {
	const descriptionChars = 120
	add := func(name string, state review.RuleState, description string) {
		isListed := slices.ContainsFunc(known, func(k reflection.KnownSkill) bool { return k.Name == name })
		if !isListed && name != skilldoc.OwnName && len(known) < shownSkills {
			known = append(known, reflection.KnownSkill{Name: name, State: state, Description: sanitize.Clip(description, descriptionChars)})
		}
	}
	for _, skill := range onDisk(view.W) {
		add(skill.Name, review.RuleActive, skill.Description)
	}
	for _, r := range slices.Backward(view.Records.Where(func(r *change.Record) bool { return r.Kind == change.Skill })) {
		_, description, _ := strings.Cut(r.Text, ": ")
		if _, fate := declined(view, r); fate != "" {
			add(NameOf(r), review.RuleState(fate), description)
		} else if r.Open() {
			add(NameOf(r), review.RuleWaiting, description)
		}
	}
	return known
}
