package reflection

import (
	"encoding/json"
	"fmt"

	"hone/internal/model/brief"
)

// Lesson is one item of a model's answer. Nothing in it is trusted.
type Lesson struct {
	Text    string        `json:"text"`
	Sources brief.Sources `json:"sources"`
	// Standing means that the user gave it outright as an order for the future.
	Standing bool `json:"standing"`
	// Guard, if given, is a check for the rule. It is read apart, so that a faulty one does not cost the lesson.
	Guard json.RawMessage `json:"guard"`
	// malformed is why the item could not be read, or "".
	malformed string
}

// Repeat says that the user had to ask again for what is written already.
type Repeat struct {
	// Rule is the id of an active rule, or words from a line of an instruction file.
	Rule    string          `json:"rule"`
	Sources brief.Sources   `json:"sources"`
	Guard   json.RawMessage `json:"guard"`
}

// Answer is what a model found in a brief.
type Answer struct {
	Lessons []Lesson
	// Repeats are the known rules that the user had to ask for again.
	Repeats []Repeat
	// Skills are what the model made of the brief's procedures.
	Skills []Skill
	// shown names the evidence that the model was sent. It is nil when an agent fetched the pages itself.
	shown []string
}

// ParseAnswer reads {"lessons": [...]}, also inside prose or a code fence.
func ParseAnswer(text string) (*Answer, error) {
	found, err := brief.FindAnswer(text, "lessons")
	if err != nil {
		return nil, err
	}
	answer := &Answer{Skills: parseSkills(found.List("skills"))}
	for _, item := range found.List("lessons") {
		var lesson Lesson
		if json.Unmarshal(item, &lesson) != nil {
			lesson = Lesson{malformed: fmt.Sprintf("it is not of the form %s", LessonForm)}
		}
		answer.Lessons = append(answer.Lessons, lesson)
	}
	for _, item := range found.List("repeats") {
		var repeat Repeat
		if json.Unmarshal(item, &repeat) != nil {
			repeat = Repeat{} // It is refused for naming no rule.
		}
		answer.Repeats = append(answer.Repeats, repeat)
	}
	return answer, nil
}

// LessonForm shows how one lesson is written.
const LessonForm = `{"text": "...", "sources": ["an evidence id"]}`
