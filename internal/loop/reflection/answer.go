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
	// malformed is why the item could not be read, or "".
	malformed string
}

// Answer is what a model found in a brief.
type Answer struct {
	Lessons []Lesson
	// shown names the evidence that the model was sent. It is nil when an agent fetched the pages itself.
	shown []string
}

// ParseAnswer reads {"lessons": [...]}, also inside prose or a code fence.
func ParseAnswer(text string) (*Answer, error) {
	found, err := brief.FindAnswer(text, "lessons")
	if err != nil {
		return nil, err
	}
	answer := &Answer{}
	for _, item := range found.List("lessons") {
		var lesson Lesson
		if json.Unmarshal(item, &lesson) != nil {
			lesson = Lesson{malformed: fmt.Sprintf("it is not of the form %s", LessonForm)}
		}
		answer.Lessons = append(answer.Lessons, lesson)
	}
	return answer, nil
}

// LessonForm shows how one lesson is written.
const LessonForm = `{"text": "...", "sources": ["an evidence id"]}`
