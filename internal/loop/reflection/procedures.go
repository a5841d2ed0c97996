package reflection

import (
	"slices"
	"strings"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/brief"
	"hone/internal/text/strutil"
	"hone/templates"
)

// The lists that a page has for skills.
const (
	skillsList     = "skills"
	proceduresList = "procedures"
)

const (
	// maxProcedures is how many candidates one brief shows.
	maxProcedures = 8
	// maxProceduresRead bounds the list of candidates that an answer has covered.
	maxProceduresRead = 2000
	// procedurePrefix tells the key of a candidate from that of a turn or an entry.
	procedurePrefix = "procedure:"
)

// Skills finds the candidates for a skill, and proposes what a model makes of them. Package skills implements it.
type Skills interface {
	// Procedures returns every candidate, best first, and the skills that exist or were proposed.
	Procedures(view *review.View) ([]Procedure, []KnownSkill, error)
	// Propose opens a proposal for a skill that passed the checks here, or else says why there is none.
	Propose(tx *review.Tx, skill Skill, cited []Procedure, warnings []string) (id, refusal string, err error)
}

// Procedure is a candidate for a skill, as a brief shows it.
type Procedure struct {
	ID       string `json:"id"`
	Project  string `json:"project"`
	Sessions int    `json:"sessions"`
	Why      string `json:"why"`
	// Requests are what the user asked for, and Loaded the skills that the agent followed.
	Requests []string `json:"requests,omitempty"`
	Loaded   []string `json:"loaded,omitempty"`
	Steps    []string `json:"steps"`
	// Also holds the steps that only other runs had.
	Also     []string `json:"also,omitempty"`
	Pitfalls []string `json:"pitfalls,omitempty"`

	// Version changes when the procedure is carried out again, which makes it new to a brief.
	Version string `json:"-"`
	// Runs holds when it was carried out, oldest first.
	Runs []time.Time `json:"-"`
	// Sources is how a skill cites it.
	Sources []string `json:"-"`
	// Calls is the text of all that its runs did. A skill's commands are checked against it.
	Calls string `json:"-"`
}

func (p Procedure) key() string { return procedurePrefix + p.Version }

// KnownSkill is a skill that exists, waits or was turned down.
type KnownSkill struct {
	Name        string           `json:"name"`
	State       review.RuleState `json:"state"`
	Description string           `json:"description"`
}

// layoutFor asks for skills only in a brief that has candidates.
func layoutFor(lines []brief.Line) brief.Layout {
	l := layout()
	if slices.ContainsFunc(lines, func(line brief.Line) bool { return line.List == proceduresList }) {
		l.Lists = append(l.Lists, skillsList, proceduresList)
		l.Instructions += "\n" + templates.ReflectSkills
	}
	return l
}

// procedureLines returns what a brief has for skills, in the room that its evidence leaves. Candidates that do not fit
// stay unread. Those below the best few count as read, or each would call for a brief of its own.
func (b *builder) procedureLines(view *review.View, evidence []brief.Line, budget int) ([]brief.Line, error) {
	const noticeBytes = 300
	if b.Skills == nil {
		return nil, nil
	}
	all, known, err := b.Skills.Procedures(view)
	fresh := slices.DeleteFunc(all, func(p Procedure) bool { return !b.isFresh(p) })
	if err != nil || len(fresh) == 0 {
		return nil, err
	}
	best := fresh[:min(len(fresh), maxProcedures)]
	var lines []brief.Line
	if len(evidence) == 0 {
		lines = b.writtenFor(best, budget)
	}
	for _, skill := range known {
		lines = append(lines, brief.NewLine(skillsList, skill))
	}
	frame := layoutFor([]brief.Line{{List: proceduresList}}).Whole(nil)
	room := budget - noticeBytes - len(frame.JSON()) - brief.Size(evidence...) - brief.Size(lines...)
	shown := 0
	for _, p := range best {
		line := brief.NewLine(proceduresList, p, p.key())
		if room -= brief.Size(line); room < 0 {
			break
		}
		lines = append(lines, line)
		shown++
	}
	if shown == 0 {
		lines = nil
	}
	if waiting := len(best) - shown; waiting > 0 && len(evidence)+shown > 0 {
		return append(lines, leftOut("", strutil.Plural(waiting, "procedure"), "there is no room; the next brief has them")), nil
	}
	if rest := fresh[len(best):]; len(rest) > 0 && shown > 0 {
		notice := leftOut("", strutil.Plural(len(rest), "weaker procedure"), "each comes back if it is carried out again")
		for _, p := range rest {
			notice.Keys = append(notice.Keys, p.key())
		}
		lines = append(lines, notice)
	}
	return lines, nil
}

func (b *builder) isFresh(p Procedure) bool {
	switch {
	case b.Project != "" && !strings.EqualFold(p.Project, b.Project):
		return false
	case b.Days != nil:
		return *b.Days == 0 || !p.Runs[len(p.Runs)-1].Before(b.w.Now.AddDate(0, 0, -*b.Days))
	}
	return !b.read[p.key()]
}

// writtenFor shows the instruction files of some candidates' projects, in a brief that has nothing else.
func (b *builder) writtenFor(procedures []Procedure, budget int) (lines []brief.Line) {
	projects := []string{""}
	for _, p := range procedures {
		if !slices.Contains(projects, p.Project) {
			projects = append(projects, p.Project)
		}
	}
	for _, project := range projects {
		lines = append(lines, b.knownLines(project, detail{written: budget / 3 / len(projects)})...)
	}
	return lines
}

// proceduresRead adds the candidates among some keys to those that were read before, and keeps the latest.
func proceduresRead(before, covered []string) []string {
	read := slices.Clone(before)
	for _, key := range covered {
		if strings.HasPrefix(key, procedurePrefix) && !slices.Contains(read, key) {
			read = append(read, key)
		}
	}
	return read[max(len(read)-maxProceduresRead, 0):]
}
