package mcp

import (
	"cmp"
	"encoding/json"

	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/memory/skills"
	"hone/internal/problem"
)

func (s *server) addReflectTools() {
	addTool(s, "reflect", "Get a page of a brief of the user's recent history, to find lessons in. Use it when the user says "+
		"\"reflect\" or \"improve yourself\". Follow the instructions on page 1, read every page, then call reflect_answer.",
		reads, withView(reflectTool))
	addTool(s, "reflect_answer", "Turn the lessons that you found in the brief into proposals, and mark the brief as read. "+
		"Show the user each proposal; nothing changes until they approve it.", records, withTx(reflectAnswerTool))
}

type reflectInput struct {
	Page    int    `json:"page,omitempty" jsonschema:"default 1"`
	Days    *int   `json:"days,omitempty" jsonschema:"read so many days again, or 0 for everything; default: only what is new"`
	Project string `json:"project,omitempty" jsonschema:"only this project"`
}

func reflectTool(view *review.View, in reflectInput) (any, error) {
	if in.Days != nil && *in.Days < 0 {
		return nil, problem.Usage("days cannot be negative").Next("leave it out for what is new")
	}
	request := reflection.Request{Days: in.Days, Project: in.Project, Skills: skills.Author{}}
	page, err := reflection.Prepare(view, request, cmp.Or(in.Page, 1))
	if err != nil {
		return nil, err
	}
	return json.RawMessage(page.JSON()), nil
}

type lessonInput struct {
	Text     string   `json:"text,omitempty" jsonschema:"the rule"`
	Sources  []string `json:"sources,omitempty" jsonschema:"the ids of its evidence"`
	Standing bool     `json:"standing,omitempty" jsonschema:"the user gave it outright as an order for the future"`
}

type reflectAnswerInput struct {
	Lessons []lessonInput `json:"lessons" jsonschema:"best first; empty if there is none"`
	Repeats []repeatInput `json:"repeats,omitempty" jsonschema:"written rules that the user had to ask for again"`
	Skills  []skillInput  `json:"skills,omitempty" jsonschema:"skills written from the brief's procedures"`
}

type skillInput struct {
	Name        string   `json:"name,omitempty"`
	Description string   `json:"description,omitempty" jsonschema:"what it does, and when to use it"`
	Steps       []string `json:"steps,omitempty"`
	Pitfalls    []string `json:"pitfalls,omitempty"`
	Checks      []string `json:"checks,omitempty"`
	Sources     []string `json:"sources,omitempty" jsonschema:"the ids of its procedures"`
}

type repeatInput struct {
	Rule    string   `json:"rule,omitempty" jsonschema:"the rule's id, or a few exact words of its line"`
	Sources []string `json:"sources,omitempty" jsonschema:"the ids of the turns"`
}

func reflectAnswerTool(tx *review.Tx, in reflectAnswerInput) (any, error) {
	answer := &reflection.Answer{}
	for _, lesson := range in.Lessons {
		answer.Lessons = append(answer.Lessons, reflection.Lesson{Text: lesson.Text, Sources: lesson.Sources, Standing: lesson.Standing})
	}
	for _, repeat := range in.Repeats {
		answer.Repeats = append(answer.Repeats, reflection.Repeat{Rule: repeat.Rule, Sources: repeat.Sources})
	}
	for _, s := range in.Skills {
		answer.Skills = append(answer.Skills, reflection.Skill{
			Name: s.Name, Description: s.Description, Steps: s.Steps, Pitfalls: s.Pitfalls, Checks: s.Checks, Sources: s.Sources,
		})
	}
	return reflection.Propose(tx, answer, skills.Author{})
}
