package payload

import "time"

// SkillUse is the payload of a skill.used event, whose subject is the skill's name.
type SkillUse struct {
	At      time.Time `json:"at,omitzero"`
	Session string    `json:"session,omitempty"`
	Failed  bool      `json:"failed,omitempty"`
	// Observed means that hone saw the agent load the skill, and judged the outcome itself.
	Observed bool `json:"observed,omitempty"`
	// Carried is a count of successes from another system, of which At was the last.
	Carried *int `json:"carried,omitempty"`
}

// Passed is the payload of a dream.passed event: the hashes of what a model was shown of the logs.
type Passed struct {
	// Marks are the passages that hone had picked or doubted.
	Marks []string `json:"marks"`
	// Sections were dealt with. Held ones gave an item that could not be proposed, and are shown again.
	Sections []string `json:"sections,omitempty"`
	Held     []string `json:"held,omitempty"`
}

// Noted is the payload of a dream.noted event: the hashes of the lines that `hone note` added to a daily log.
type Noted struct {
	Lines []string `json:"lines"`
}

// Stretch is the part of a session that a summary covers.
// Its event tells a summary that was deleted from one that was never written.
type Stretch struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// Reading is the payload of a brief.read event: the keys of the sessions whose typed turns a model has read.
type Reading struct {
	Sessions []string `json:"sessions"`
}
