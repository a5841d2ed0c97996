package review

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/lesson"
	"hone/internal/problem"
)

// widenScope lifts the limits whose words a reviewer deleted from the start of a rule.
func widenScope(p *change.Proposal, old *change.Record, text string) {
	was := strings.TrimSuffix(old.Text, old.Lesson())
	now := strings.TrimSuffix(text, p.Text)
	if was == now || was == "" {
		return
	}
	if now == "" || now == (change.Scope{Project: old.Project}).Prefix() {
		p.Package = ""
	}
	namedProject := was != (change.Scope{Package: old.Package}).Prefix()
	if now == "" && namedProject {
		p.Project = ""
	}
}

// redirect changes a proposal's scope as the reviewer asks, and returns where it is to go.
func (v *View) redirect(p *change.Proposal, amendment Amendment) (destination, error) {
	to := destination{target: amendment.Target, topic: lesson.TopicOf(p.Text, nil)}
	if to.target == p.Target && !amendment.Share {
		to.target = ""
	}
	if amendment.Project != "" {
		if err := v.limitTo(p, amendment.Project); err != nil {
			return to, err
		}
	}
	switch {
	case amendment.Share && v.W.Config.Kind == config.Personal:
		p.Shared = true
		p.Project = cmp.Or(p.Project, v.W.CurrentProject())
		if p.Project == "" {
			return to, problem.Refused("the rule belongs to no project").Next("run this inside the repository, or name its file: --target PROJECT:AGENTS.md")
		}
	case amendment.Global && p.Scope() != change.Scope{}:
		p.Shared = false
		p.Project = ""
		p.Package = ""
	case amendment.Project != "":
		p.Shared = false
	case to.target == "":
		return destination{target: p.Target, keepPackage: true}, nil
	case to.target == change.ProjectFile(p.Project): // Any other file of a shared rule is in the repository.
		p.Shared = false
	}
	return to, nil
}

// limitTo gives a rule to a project that hone knows of.
func (v *View) limitTo(p *change.Proposal, project string) error {
	if v.W.Config.Kind != config.Personal {
		return problem.Refused("this workspace belongs to one project, and so do its rules").Next("leave out --project")
	}
	project = v.W.Projects.Name(project)
	_, isHere := v.W.ProjectDir(project)
	known := v.ProjectsFor(&change.Record{Proposal: *p})
	if !isHere && !slices.Contains(known, project) {
		return problem.Usage("hone knows no project %.60q", project).Next("`hone show ID` names the project of an entry")
	}
	if project != p.Project {
		p.Package = ""
	}
	p.Project = project
	return nil
}

// ProjectsFor returns the projects that a reviewer might limit a rule to: those it has had, and those of its evidence.
func (v *View) ProjectsFor(rule *change.Record) (projects []string) {
	if v.W.Config.Kind != config.Personal || !rule.IsRule() {
		return nil
	}
	var stored []string
	for _, version := range versionsOf(v.Records, rule) {
		stored = append(stored, version.Project)
	}
	evidence, _ := Evidence(v.W, rule.Evidence) // Without it there are fewer to choose from.
	for _, record := range evidence {
		stored = append(stored, record.Project)
	}
	for _, project := range stored {
		if name := v.W.Projects.Name(project); name != "" && !slices.Contains(projects, name) {
			projects = append(projects, name)
		}
	}
	return projects
}
