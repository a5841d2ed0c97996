package compat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hone/internal/external/legacy"
	"hone/internal/model/config"
	"hone/internal/model/entry"
)

// llmScripts are those of self-improvement-llm.
func llmScripts() []script {
	one := arity{1, 1}
	return []script{
		learn(),
		{name: "reflect.py",
			usage:     "--detect TEXT | --log TASK [OUTCOME [ERROR...]] | --collect [recent|failed|all] [--hours N]",
			translate: reflection,
			options:   map[string]arity{"--detect": one, "--log": {1, many}, "--collect": {0, 1}, "--hours": one}},
		{name: "dream.py", usage: "--run | --dry-run | --report [--days N]", translate: dream,
			options: map[string]arity{"--run": {}, "--dry-run": {}, "--report": {}, "--days": one}},
		{name: "skillgen.py",
			usage:     "--scan | --generate [ID] | --auto | --list | --approve NAME | --status [--min-recurrence N] [--days N]",
			translate: skillgen,
			options: map[string]arity{
				"--scan":           {},
				"--generate":       {0, 1},
				"--auto":           {},
				"--list":           {},
				"--approve":        one,
				"--status":         {},
				"--min-recurrence": one,
				"--days":           one,
			}},
		{
			name:      "sync.py",
			usage:     "export [PATH] | import ZIP [--overwrite] | status",
			translate: backups,
			operands:  2,
			options:   map[string]arity{"--overwrite": {}},
		},
		{name: "migrate.py", usage: "[--migrate]", translate: migrate, options: map[string]arity{"--migrate": {}}},
	}
}

// learnAction is one of the things that learn.py does. Its values, as in "ID [NOTE]", fix how many there may be.
type learnAction struct {
	flag, values string
	steps        func(l *commandLine, values []string) []Step
}

// learnActions is in the old order: of several that are given, the first runs.
func learnActions() []learnAction {
	command := func(name string) func(*commandLine, []string) []Step {
		return func(_ *commandLine, values []string) []Step { return hone(name, nil, values...) }
	}
	action := func(action Action, fixed ...string) func(*commandLine, []string) []Step {
		return func(_ *commandLine, values []string) []Step { return act(action, slices.Concat(fixed, values)...) }
	}
	flagged := func(name, flag string) func(*commandLine, []string) []Step {
		return func(_ *commandLine, values []string) []Step {
			return hone(name, []string{flag, strings.Join(values, "")})
		}
	}
	return []learnAction{
		{"--cycle", "", command("cycle")},
		{"--verify", "", command("verify")},
		{"--status", "", command("status")},
		{"--trail", "", action(PrintTrail)},
		{"--promote", "", action(CycleSteps, "drain", "import", "propose", "apply")},
		{"--log", "TYPE SUMMARY", logLearning},
		{"--add-change", "TARGET CHANGE HYPOTHESIS", action(RecordChange)},
		{"--record-change", "TARGET CHANGE HYPOTHESIS", action(RecordChange)},
		{"--add-principle", "TEXT", action(AddPrinciple)},
		{"--log-daily", "TEXT", command("note")},
		{"--search-memory", "TEXT", command("recall")},
		{"--retention", "", action(CycleSteps, "age")},
		{"--propose", "", func(*commandLine, []string) []Step {
			return append(act(CycleSteps, "drain", "import", "verify", "propose"), hone("proposals", nil)...)
		}},
		{"--score", "ACCURACY USEFULNESS EFFICIENCY TONE PROACTIVENESS [NOTE]", command("score")},
		{"--trends", "[DAYS]", command("trends")},
		{"--build-index", "", action(BuildIndex)},
		{"--query-memory", "TOPIC", queryMemory},
		{"--graph-node", "TYPE CONTENT [SOURCE]", command("graph add")},
		{"--graph-edge", "FROM TO [TYPE]", command("graph link")},
		{"--graph-query", "[SELECTOR]", command("graph query")},
		{"--graph-auto-link", "ID [CONTENT]", command("graph auto-link")},
		{"--graph-rank", "TEXT", command("graph related")},
		{"--merge-nodes", "ID ID", command("graph merge")},
		{"--graph-dedup", "[THRESHOLD]", flagged("graph duplicates", "threshold")},
	}
}

func learn() script {
	s := script{
		name:    "learn.py",
		options: map[string]arity{"--area": {1, 1}, "--priority": {1, 1}, "--pattern-key": {1, 1}, "--source": {1, 1}},
	}
	s.usage = "ACTION, one of:"
	for _, action := range learnActions() {
		most := len(strings.Fields(action.values))
		s.options[action.flag] = arity{most - strings.Count(action.values, "["), most}
		s.usage += "\n  " + strings.TrimSpace(action.flag+" "+action.values)
	}
	s.usage += "\nWith --log: [--area AREA] [--priority PRIORITY] [--pattern-key KEY] [--source SOURCE]"
	s.translate = func(l *commandLine) ([]Step, error) {
		for _, action := range learnActions() {
			if l.has(action.flag) {
				return action.steps(l, l.values[action.flag]), nil
			}
		}
		return hone("status", nil), nil
	}
	return s
}

// queryMemory searches for a topic and, if it is one of the old script's, for its keywords. Those are hone's default topics.
func queryMemory(_ *commandLine, values []string) []Step {
	words := values
	topics, _ := config.ParseTopics(config.Default().Topics) // The defaults are well formed.
	for _, topic := range topics {
		if strings.EqualFold(topic.Name, values[0]) {
			words = slices.Concat(values, topic.Keywords)
		}
	}
	return hone("recall", []string{"kind", "entry,memory"}, words...)
}

func logLearning(l *commandLine, values []string) []Step {
	e := entry.Entry{
		Kind:       legacy.KindOf(values[0]),
		Text:       values[1],
		Area:       cmp.Or(l.value("--area"), "tooling"),
		Source:     cmp.Or(l.value("--source"), "self_discovery"),
		Priority:   entry.Priority(l.value("--priority")),
		PatternKey: l.value("--pattern-key"),
	}
	if e.Kind == entry.Error {
		e.Fix = legacy.FixIn(e.Text)
	} else if e.Kind == entry.Learning && !strings.EqualFold(values[0], string(e.Kind)) {
		e.Tags = values[:1] // The old script takes any word as a type.
	}
	return log(e)
}

// logTask is reflect.py's --log TASK [OUTCOME [ERROR...]].
func logTask(values []string) []Step {
	task := values[0]
	outcome := "success"
	var remarks []string
	if len(values) > 1 {
		outcome = values[1]
		remarks = values[2:]
	}
	if outcome == "success" {
		return hone("note", nil, strings.Join(append([]string{task}, remarks...), "\n"))
	}
	// The old cycle made an entry of each failure in the day's log.
	message := cmp.Or(strings.Join(remarks, " "), outcome)
	failure := entry.Entry{Kind: entry.Error, Text: task + ": " + message, Output: message}
	return append(hone("note", []string{"title", "Failed: " + task}, "Error: "+message), log(failure)...)
}

func reflection(l *commandLine) ([]Step, error) {
	switch {
	case l.has("--detect"):
		return hone("detect", nil, l.value("--detect")), nil
	case l.has("--log"):
		return logTask(l.values["--log"]), nil
	}
	which := cmp.Or(l.value("--collect"), "recent")
	hours := cmp.Or(l.value("--hours"), "48")
	if !slices.Contains([]string{"recent", "failed", "all"}, which) {
		return nil, fmt.Errorf("--collect takes recent, failed or all, not %.40q", which)
	}
	const mostHours = 100000
	if count, err := strconv.Atoi(hours); err != nil || count < 1 || count > mostHours {
		return nil, fmt.Errorf("--hours must be a whole number from 1 to %d, not %.40q", mostHours, hours)
	}
	return act(Collect, which, hours), nil
}

func dream(l *commandLine) ([]Step, error) {
	switch {
	case l.has("--report"):
		return hone("dream --report", nil), nil
	case l.has("--run") || l.has("--dry-run"):
		return hone("dream", []string{"days", l.value("--days")}), nil
	}
	return nil, errors.New("give --run, --dry-run or --report")
}

func skillgen(l *commandLine) ([]Step, error) {
	bounds := []string{"repeats", l.value("--min-recurrence"), "days", l.value("--days")}
	switch {
	case l.value("--generate") != "":
		return hone("skill new", []string{"from", l.value("--generate")}), nil
	case l.has("--generate") || l.has("--auto"):
		return hone("skill suggest", bounds), nil
	case l.has("--approve"):
		return act(ApproveSkill, l.value("--approve")), nil
	case l.has("--list") || l.has("--status"):
		return hone("skill list", nil), nil
	}
	return hone("skill suggest --dry-run", bounds), nil
}

func backups(l *commandLine) ([]Step, error) {
	switch words := slices.Concat(l.operands, []string{"", ""}); {
	case words[0] == "export":
		return hone("export", []string{"format", "zip"},
			cmp.Or(words[1], l.now.Format("self-improvement-backup-20060102_150405")+".zip")), nil
	case words[0] == "import" && words[1] != "":
		return hone("import", []string{"overwrite", strconv.FormatBool(l.has("--overwrite"))}, words[1]), nil
	case words[0] == "status":
		return act(BackupStatus), nil
	}
	return nil, errors.New("give export [PATH], import ZIP or status")
}

func migrate(l *commandLine) ([]Step, error) {
	if l.has("--migrate") {
		return append(act(ImportOwn), hone("migrate", nil)...), nil
	}
	return append(act(ImportOwn, "check"), hone("migrate", nil)...), nil
}
