package mcp

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/memory/preference"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/recall/briefing"
	"hone/internal/recall/check"
	"hone/internal/recall/search"
	"hone/internal/store/workspace"
)

func (s *server) addTools() {
	addTool(s, "log",
		"Record a correction, an error with its fix, or something learned. A repeated lesson becomes a proposed rule.", records,
		s.log)
	addTool(s, "recall", "Search past lessons, rules, preferences, skills and notes, best match first.", reads,
		withView(recallTool))
	addTool(s, "check",
		"Get the lessons about a shell command before running it. No lessons means that nothing is known against it.", reads,
		checkTool)
	addTool(s, "context", "Get what to know now: urgent entries, what is due, waiting proposals, and memories for a topic.",
		reads, withView(contextTool))
	// A preference that is replaced or unset stays in git, and `hone revert` brings it back.
	addTool(s, "preferences",
		"List the user's preferences, or get, set or unset one. Set only what the user has just told you: it is "+
			"committed to USER.md at once.", records, preferencesTool)
	addTool(s, "promote",
		"Propose a logged lesson as a standing rule. Show the user the diff; nothing changes until they approve it.", records,
		withTx(promoteTool))
	addTool(s, "proposals", "List the changes that wait for the user's decision, each with its number and diff. "+
		"Show them to the user: listing a proposed revert starts the days after which it applies by itself.", records,
		withView(proposalsTool))
}

func (s *server) addApprove() {
	addTool(s, "approve",
		"Commit a proposal. Call it only after the user has seen this revision's diff and told you to approve it.", commits,
		withTx(approveTool))
}

func withView[In any](tool func(*review.View, In) (any, error)) func(*workspace.Workspace, In) (any, error) {
	return func(w *workspace.Workspace, input In) (any, error) {
		view, err := review.Open(w)
		if err != nil {
			return nil, err
		}
		return tool(view, input)
	}
}

func withTx[In any](tool func(*review.Tx, In) (any, error)) func(*workspace.Workspace, In) (any, error) {
	return func(w *workspace.Workspace, input In) (answer any, err error) {
		err = review.Update(w, func(tx *review.Tx) (err error) {
			answer, err = tool(tx, input)
			return err
		})
		return answer, err
	}
}

func project(w *workspace.Workspace, named string) string {
	return cmp.Or(named, w.CurrentProject())
}

func atLeastOne(name string, given, usual int) (int, error) {
	if given < 0 {
		return 0, problem.Usage("%s must be at least 1", name).Next("leave it out for %d", usual)
	}
	return cmp.Or(given, usual), nil
}

type logInput struct {
	Kind       string   `json:"kind" jsonschema:"error, correction, learning, insight, knowledge_gap, best_practice, recovery or feature"`
	Text       string   `json:"text" jsonschema:"what happened, in a sentence"`
	Fix        string   `json:"fix,omitempty" jsonschema:"what to do next time; a rule is worded from this"`
	Command    string   `json:"command,omitempty" jsonschema:"the shell command that was run"`
	Tool       string   `json:"tool,omitempty" jsonschema:"the tool that was called, if it was no shell command"`
	Output     string   `json:"output,omitempty" jsonschema:"what it printed"`
	Details    string   `json:"details,omitempty"`
	Cause      string   `json:"cause,omitempty" jsonschema:"the root cause"`
	Priority   string   `json:"priority,omitempty" jsonschema:"low, medium, high or critical"`
	Area       string   `json:"area,omitempty" jsonschema:"such as backend, tests or behavior"`
	PatternKey string   `json:"pattern_key,omitempty" jsonschema:"entries with one key are one pattern; usually leave it out"`
	Project    string   `json:"project,omitempty" jsonschema:"default: the project that the server was started in"`
	Session    string   `json:"session,omitempty" jsonschema:"the conversation's id; default: the host's own, else the day"`
	Tags       []string `json:"tags,omitempty"`
	Files      []string `json:"files,omitempty" jsonschema:"related files"`
}

func (s *server) log(w *workspace.Workspace, in logInput) (any, error) {
	return capture.Log(w, capture.Note{
		Kind:       in.Kind,
		Text:       in.Text,
		Fix:        in.Fix,
		Command:    in.Command,
		Tool:       in.Tool,
		Output:     in.Output,
		Details:    in.Details,
		Cause:      in.Cause,
		Priority:   in.Priority,
		Area:       in.Area,
		PatternKey: in.PatternKey,
		Project:    project(w, in.Project),
		Session:    capture.Word(cmp.Or(in.Session, s.Session)),
		Tags:       in.Tags,
		Files:      in.Files,
	})
}

type recallInput struct {
	Query   string   `json:"query" jsonschema:"a few words, in any language"`
	Limit   int      `json:"limit,omitempty" jsonschema:"at most so many results; default 10"`
	Kinds   []string `json:"kinds,omitempty" jsonschema:"only these, such as error, correction, rule, preference or skill"`
	Project string   `json:"project,omitempty" jsonschema:"only this project"`
}

func recallTool(view *review.View, in recallInput) (_ any, err error) {
	query := search.Query{Text: in.Query, ForReader: true, Filter: search.Filter{Project: in.Project}}
	if query.Limit, err = atLeastOne("limit", in.Limit, search.DefaultLimit); err != nil {
		return nil, err
	}
	if query.Kinds, err = problem.ChooseEach("kind", in.Kinds, search.Kinds()); err != nil {
		return nil, err
	}
	answer, err := search.Search(view, query)
	return struct {
		Results []search.Result `json:"results"`
		Matches int             `json:"matches"`
		Skipped []problem.Skip  `json:"skipped,omitempty"`
	}{answer.Results, answer.Matches, answer.Skipped[:min(len(answer.Skipped), search.DefaultLimit)]}, err
}

type checkInput struct {
	Command string `json:"command" jsonschema:"the whole command line"`
	Project string `json:"project,omitempty" jsonschema:"default: the project that the server was started in"`
}

func checkTool(w *workspace.Workspace, in checkInput) (any, error) {
	lessons, more, err := check.Ask(w, check.Query{Command: in.Command, Project: project(w, in.Project), Limit: check.DefaultLimit})
	return struct {
		Lessons []check.Advice `json:"lessons"`
		More    bool           `json:"more"`
	}{lessons, more}, err
}

type contextInput struct {
	Topic   string `json:"topic,omitempty" jsonschema:"what the task is about"`
	Budget  int    `json:"budget,omitempty" jsonschema:"at most so many characters; default 4000"`
	Project string `json:"project,omitempty" jsonschema:"default: the project that the server was started in"`
}

func contextTool(view *review.View, in contextInput) (any, error) {
	budget, err := atLeastOne("budget", in.Budget, briefing.DefaultBudget)
	if err != nil {
		return nil, err
	}
	whole, err := briefing.Gather(view, briefing.Request{Topic: strings.TrimSpace(in.Topic), Project: project(view.W, in.Project)})
	if err != nil {
		return nil, err
	}
	return whole.Fit(budget, longerForm)
}

// longerForm measures a briefing as text and as structured content. A client may show the model either.
func longerForm(b *briefing.Briefing) int {
	structured, _ := json.Marshal(b) // It holds only strings and numbers.
	return max(utf8.RuneCountInString(b.String()), utf8.RuneCount(structured))
}

type preferencesInput struct {
	Action string `json:"action,omitempty" jsonschema:"list, get, set or unset; default: set with a value, get with only a key, else list"`
	Key    string `json:"key,omitempty" jsonschema:"such as language or package_manager"`
	Value  string `json:"value,omitempty"`
}

func preferencesTool(w *workspace.Workspace, in preferencesInput) (any, error) {
	action, err := problem.Choose("action", in.Action, []string{"list", "get", "set", "unset"})
	if err != nil {
		return nil, err
	}
	request := preference.Request{Key: in.Key, Value: in.Value, Via: change.ByChat}
	switch {
	case action == "unset":
		return withTx(func(tx *review.Tx, request preference.Request) (any, error) {
			return preference.Unset(tx, request)
		})(w, request)
	case action == "set" || (action == "" && in.Value != ""):
		return withTx(func(tx *review.Tx, request preference.Request) (any, error) {
			return preference.Set(tx, request)
		})(w, request)
	}
	view, err := review.Open(w)
	if err != nil {
		return nil, err
	}
	if action == "get" || (action == "" && in.Key != "") {
		return preference.Get(view, in.Key, "")
	}
	return struct {
		Preferences []preference.Preference `json:"preferences"`
	}{preference.List(view, "")}, nil
}

type promoteInput struct {
	ID     string `json:"id" jsonschema:"the id of an entry or a pattern"`
	Text   string `json:"text,omitempty" jsonschema:"the rule: the situation and the action, in a sentence or two"`
	Target string `json:"target,omitempty" jsonschema:"the guidance file; usually leave it out"`
	Global bool   `json:"global,omitempty" jsonschema:"do not limit it to the project where it was learned"`
}

func promoteTool(tx *review.Tx, in promoteInput) (any, error) {
	record, err := tx.Promote(review.Promotion{ID: in.ID, Text: in.Text, Target: in.Target, Global: in.Global})
	if err != nil {
		return nil, err
	}
	views, err := tx.Show(record)
	if err != nil {
		return nil, err
	}
	return views[0], nil
}

func proposalsTool(view *review.View, _ struct{}) (any, error) {
	views, err := view.Show(view.Waiting()...)
	return struct {
		Proposals []review.ProposalView `json:"proposals"`
	}{views}, err
}

type approveInput struct {
	ID       string `json:"id" jsonschema:"the proposal's id or number"`
	Revision string `json:"revision,omitempty" jsonschema:"the revision that the user saw; a proposal that has changed since is refused"`
}

func approveTool(tx *review.Tx, in approveInput) (any, error) {
	if !tx.W.Config.MCPApprove {
		return nil, problem.Refused("mcp.approve has been switched off").Next("ask the user to run `hone review`")
	}
	return tx.ApproveAs(in.ID, review.Amendment{Revision: in.Revision, Via: change.ByChat})
}
