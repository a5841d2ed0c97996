package gemini

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"hone/internal/external/hookio"
	"hone/internal/external/transcript"
	"hone/internal/model/step"
)

// transcriptLine is the header or a message. A message is written again each time one of its calls moves on.
type transcriptLine struct {
	SessionID, Kind string

	ID, Type  string
	Timestamp transcript.Timestamp
	Content   hookio.Text
	ToolCalls []toolCall
}

type toolCall struct {
	ID, Name, Status string
	Args             json.RawMessage
	Timestamp        transcript.Timestamp
	Result           []struct {
		FunctionResponse struct {
			Response struct{ Output, Error string }
		}
	}
}

// findProject reads the conversation's folder from the file beside chats/.
// A subagent's transcript is in a folder named after the session that started it.
func findProject(r *transcript.Reader, path string) {
	dir := filepath.Dir(path)
	if filepath.Base(filepath.Dir(dir)) == "chats" {
		r.Session = filepath.Base(dir)
		r.Delegated = true
		dir = filepath.Dir(dir)
	}
	root, _ := os.ReadFile(filepath.Join(filepath.Dir(dir), ".project_root")) // A copied transcript has none.
	r.Dir = strings.TrimSpace(string(root))
}

// withSubagents relies on a transcript's name, which ends with the start of the session's id.
func withSubagents(path string) []string {
	dir, name := filepath.Split(path)
	idStart := strings.TrimSuffix(name[strings.LastIndexByte(name, '-')+1:], ".jsonl")
	subagents, _ := fs.Glob(os.DirFS(dir), idStart+"*/*.jsonl") // A malformed pattern finds none.
	paths := []string{path}
	for _, subagent := range subagents {
		paths = append(paths, filepath.Join(dir, subagent))
	}
	return paths
}

func readLine(r *transcript.Reader, text []byte) error {
	var line transcriptLine
	if err := transcript.Decode(text, &line); err != nil {
		return err
	}
	if line.SessionID != "" && !r.Delegated {
		r.Session = line.SessionID
		r.Delegated = line.Kind == "subagent"
	}
	r.At = cmp.Or(line.Timestamp.Time, r.At)
	switch {
	case line.Type == "user" && line.Content != "":
		r.Prompt(line.ID, withoutAttachments(string(line.Content)), transcript.User)
	case line.Type == "gemini":
		r.Before = cmp.Or(strings.TrimSpace(string(line.Content)), r.Before)
		for _, call := range line.ToolCalls {
			call.read(r)
		}
	}
	return nil
}

func (c toolCall) read(r *transcript.Reader) {
	r.Start(c.ID, step.ActionOf(c.Name, c.Args))
	if c.Status != "success" && c.Status != "error" && c.Status != "cancelled" {
		return
	}
	call, _ := r.Finish(c.ID)
	var output, failure string
	for _, part := range c.Result {
		output += part.FunctionResponse.Response.Output
		failure += part.FunctionResponse.Response.Error
	}
	if setOutcome(&call, output, failure) {
		call.Declined = call.Declined || c.Status == "cancelled"
		r.At = cmp.Or(c.Timestamp.Time, r.At)
		r.Emit(call)
	}
}
