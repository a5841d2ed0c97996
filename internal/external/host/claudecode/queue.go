package claudecode

import (
	"slices"
	"strings"
	"time"

	"hone/internal/external/transcript"
	"hone/internal/model/step"
)

// mostQueued bounds what a reader remembers of the queue.
const mostQueued = 32

// readQueueOperation follows what the user types while the agent is at work. A prompt that waits for the turn to end
// gets a line of its own later. One that is given to the agent in mid-turn is "removed", and older releases write no more of it.
func readQueueOperation(r *transcript.Reader, line transcriptLine) {
	switch line.Operation {
	case "enqueue":
		if typed := step.Typed(line.Content.Text()); typed != "" && len(r.Queued) < mostQueued {
			r.Queued = append(r.Queued, step.Step{ID: queuedID(line.Timestamp.Time), Text: typed})
		}
	case "popAll": // The user took them back to edit them.
		r.Queued = nil
	case "remove":
		for _, turn := range r.Queued {
			r.Prompt(turn.ID, turn.Text, line.sender(r))
			r.Dequeued = append(r.Dequeued, turn)
		}
		r.Queued = nil
		r.Dequeued = r.Dequeued[max(len(r.Dequeued)-mostQueued, 0):]
	}
}

// queuedID stands in for the id that a queued prompt lacks. It is the same in a fork's copy of the line.
func queuedID(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return "queued-" + at.UTC().Format("2006-01-02T15:04:05.000")
}

// readQueuedPrompt takes the line in which newer releases repeat a prompt that was given in mid-turn.
func readQueuedPrompt(r *transcript.Reader, line transcriptLine) {
	text := line.Attachment.Prompt.Text()
	typed := step.Typed(text)
	if at := slices.IndexFunc(r.Dequeued, func(turn step.Step) bool { return turn.Text == typed }); at >= 0 {
		r.Dequeued = slices.Delete(r.Dequeued, at, at+1)
		return
	}
	unqueue(r, text)
	r.Prompt(line.UUID, text, line.sender(r))
}

// unqueue forgets the queued turns that a prompt holds. One prompt may join several.
func unqueue(r *transcript.Reader, prompt string) {
	if len(r.Queued) == 0 {
		return
	}
	typed := step.Typed(prompt)
	r.Queued = slices.DeleteFunc(r.Queued, func(turn step.Step) bool { return strings.Contains(typed, turn.Text) })
}
