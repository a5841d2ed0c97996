package lesson

import (
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/text/shell"
)

// Topic says what a lesson is about, which decides the file it goes in.
type Topic string

// The topics.
const (
	Behaviour  Topic = "behaviour"   // tone and style of replies
	Workflow   Topic = "workflow"    // how work is done here
	ToolGotcha Topic = "tool_gotcha" // how a command or tool goes wrong
	Preference Topic = "preference"  // what the user says they like
	Principle  Topic = "principle"   // a fact or an insight
)

const (
	likes = `i prefer|id prefer|i like|i dont like|i dislike|i hate|i love|id rather|my preference|user prefers|user likes|
		user dislikes|user hates|user preference|users preference|我喜欢|我更喜欢|我不喜欢|我偏好|我习惯|我讨厌|用户喜欢|用户偏好`
	manner = `tone|apologize|apologizing|apologise|apologising|apologies|sorry|polite|sycophantic|flattery|flatter|chatty|
		preamble|filler|small talk|be concise|be brief|be direct|be honest|be terse|be blunt|more concise|less verbose|so verbose|
		too verbose|call me|jargon|啰嗦|废话|语气|道歉|客套|奉承|叫我`
	replies = `reply|replies|replying|answer|answers|answering|respond|responses|response|speak|talk|explanations|chat|
		回答|回复|说话|交流`
	styles = `concise|brief|short|shorter|long|verbose|emoji|emojis|bullet|bullets|formal|casual|friendly|plain|language|
		english|chinese|japanese|spanish|french|german|summary|markdown|简洁|简短|短|中文|英文|表情`
	artefacts = `commit|commits|code|comment|comments|api|http|json|server|log|logs|readme|docs|pr|file|files|提交|代码|注释|接口|文档`
	process   = `before|after|always run|first|every time|each time|whenever|之前|之后|前先|先|每次`
	pitfalls  = `fails|fail|hangs|crashes|flag|silently|exits|times out|失败|报错`
)

// TopicOf classifies a wording for the pattern that the entries make up.
func TopicOf(text string, entries []*entry.Entry) Topic {
	p := Read(text)
	switch {
	case p.Has(likes):
		return Preference
	case mostly(entries, entry.Error, entry.Recovery):
		return ToolGotcha
	case !p.Has(artefacts) && (p.Has(manner) || (p.Has(replies) && p.Has(styles)) || p.Has("emoji|emojis")):
		return Behaviour
	}
	instructs := statementOf(text).mood == instruction || p.Starts("no|we use") || (p.Has("not|instead of|rather than") && !p.Has("is|are|does"))
	switch {
	case instructs && p.Has(process):
		return Workflow
	case namesCommand(text) && (p.Has(pitfalls) || !mostly(entries, entry.Correction)):
		return ToolGotcha
	case instructs && !mostly(entries, entry.Insight):
		return Workflow
	case mostly(entries, entry.Correction) && !p.Has("is|are|was|lives|runs on|是|在"):
		return Workflow
	default:
		return Principle
	}
}

// mostly reports whether more than half of the entries are of the given kinds.
func mostly(entries []*entry.Entry, kinds ...entry.Kind) bool {
	n := 0
	for _, e := range entries {
		if slices.Contains(kinds, e.Kind) {
			n++
		}
	}
	return 2*n > len(entries)
}

// namesCommand reports whether text holds a flag, or a command in a code span.
func namesCommand(text string) bool {
	for i, part := range strings.Split(text, "`") {
		if (strings.Contains(" "+part, " --") && !strings.Contains(part, " -- ")) || (i%2 == 1 && shell.LooksLikeCommand(part)) {
			return true
		}
	}
	return false
}
