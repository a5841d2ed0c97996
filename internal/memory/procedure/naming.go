package procedure

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hone/internal/text/secret"
	"hone/internal/text/shell"
)

var (
	label = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:--([a-zA-Z][\w-]+)[= ]|\b([A-Za-z_]\w+)=)["']?$`)
	})
	valueShapes = sync.OnceValue(func() []valueShape {
		return []valueShape{
			{"DATE", regexp.MustCompile(`^20\d\d-?[01]\d-?[0-3]\d$`)},
			{"HOST_NAME", regexp.MustCompile(`^\d+(\.\d+){3}$`)},
			{"VERSION", regexp.MustCompile(`^(v\d+|v?\d+(\.\d+)+(-[\w.]+)?)$`)},
			{"NUMBER", regexp.MustCompile(`^\d+$`)},
			{"REVISION", regexp.MustCompile(`^[0-9a-f]{7,40}$`)},
			{"ENVIRONMENT", regexp.MustCompile(`^(prod|production|staging|stage|dev|development|qa|test|uat|preview|canary)$`)},
			{"URL", regexp.MustCompile(`^https?://`)},
			{"FILE", regexp.MustCompile(`\.[a-z]\w{1,3}$`)},
		}
	})
	courtesy = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:(?:hey|hi|ok|okay|alright|now|next|then|so|great|thanks|please|also|just|` +
			`go ahead and|time to|let'?s|help me|(?:can|could|would|will) you|` +
			`(?:i|we)(?:'d like| need| want| have)(?: you)? to)\b[\s,.!]*|(?:请|帮我|帮忙|麻烦你?|现在|好的?)[，,\s]*)+`)
	})
	clauseEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[.!?;:,](?:\s|$)|[，。！？；：\n]| - | — |` +
			` (?:and|then|because|so|but|please|for me|again|now|today)\b`)
	})
)

type valueShape struct {
	name  string
	shape *regexp.Regexp
}

// labelBefore is the name that a long flag or an assignment gives to what follows it, or "".
func labelBefore(before string) string {
	found := label().FindStringSubmatch(before)
	if found == nil {
		return ""
	}
	name := strings.ToUpper(strings.ReplaceAll(found[1]+found[2], "-", "_"))
	// The shell has set these already, so a missing value would go unnoticed.
	if among(name, "PATH HOME USER HOST HOSTNAME SHELL LANG PWD ENV UID TERM NAME") {
		name += "_VALUE"
	}
	return name
}

func nameFor(call *Call, before string, values []string) string {
	if name := labelBefore(before); name != "" {
		return name
	}
	for _, known := range valueShapes() {
		if !slices.ContainsFunc(values, func(value string) bool { return !known.shape.MatchString(value) }) {
			return known.name
		}
	}
	switch program := call.main(); {
	case program.Program == "git" && among(program.Sub, "checkout switch push pull merge rebase branch"):
		return "BRANCH"
	case among(program.Program, "kubectl helm") && strings.HasSuffix(before, "-n "):
		return "NAMESPACE"
	case among(program.Program, "pg_dump pg_restore psql mysql mysqldump createdb mongodump"):
		return "DATABASE"
	case among(program.Program, "ssh scp") && (strings.HasSuffix(before, "@") || strings.HasSuffix(before, "ssh ")):
		return "HOST_NAME"
	case among(program.Program, "docker podman kubectl helm systemctl"):
		return "SERVICE"
	case among(program.Sub, "install add"):
		return "PACKAGE"
	}
	return "TARGET"
}

// jobVerbs start a request that says what the job is. Requests such as "do it" or "fix these" name nothing.
const jobVerbs = "deploy redeploy release publish ship roll rollback install reinstall set setup configure provision " +
	"bootstrap back backup restore " +
	"migrate upgrade update renew rotate restart rebuild build package convert export import generate sync upload " +
	"download create cut " +
	"bump tag seed reset archive compress transcode onboard register enable scale refresh clean prepare push launch spin benchmark"

// everydayVerbs also start most requests for ordinary work, such as "create a branch" or "update the docs".
const everydayVerbs = "create push build bump update prepare clean"

// unknownJob is the verb of a procedure whose commands do not show what it is for.
const unknownJob = "run"

func chineseVerbs() [][2]string {
	return [][2]string{
		{"部署", "deploy"}, {"上线", "deploy"}, {"发布", "release"}, {"安装", "install"}, {"搭建", "set up"}, {"配置", "configure"},
		{"备份", "back up"}, {"恢复", "restore"}, {"迁移", "migrate"}, {"升级", "upgrade"}, {"回滚", "roll back"}, {"重启", "restart"},
		{"打包", "package"}, {"转换", "convert"}, {"导出", "export"}, {"导入", "import"}, {"生成", "generate"}, {"同步", "sync"},
		{"续期", "renew"},
	}
}

// firstClause is a request without its courtesies and afterthoughts.
func firstClause(request string) string {
	clause := courtesy().ReplaceAllString(strings.TrimSpace(request), "")
	if end := clauseEnd().FindStringIndex(clause); end != nil {
		clause = clause[:end[0]]
	}
	return strings.TrimSpace(clause)
}

// requestedVerb is the job that a request asks for, in English, or "".
func requestedVerb(request string) string {
	clause := firstClause(request)
	for _, verb := range chineseVerbs() {
		if strings.Contains(clause, verb[0]) {
			return verb[1]
		}
	}
	if first, _, _ := strings.Cut(strings.ToLower(clause), " "); among(first, jobVerbs) {
		return first
	}
	return ""
}

// goalOf is what a request asks for, without the values of that one run.
func (p *Procedure) goalOf(request string) string {
	const mostWords = 14
	if requestedVerb(request) == "" {
		return ""
	}
	var kept []string
	for word := range strings.FieldsSeq(p.withVariables(firstClause(request))) {
		if !strings.Contains(word, "$") && !strings.Contains(word, secret.MarkerOpen) && !versionShape().MatchString(word) {
			if word != "of" || len(kept) != 1 {
				kept = append(kept, word)
			}
			continue
		}
		for len(kept) > 1 && among(strings.ToLower(kept[len(kept)-1]), "to for on in at as version") {
			kept = kept[:len(kept)-1]
		}
	}
	kept = kept[:min(len(kept), mostWords)]
	for len(kept) > 1 && among(strings.ToLower(kept[len(kept)-1]), "the a an to for of on in it this that") {
		kept = kept[:len(kept)-1]
	}
	return strings.Join(kept, " ")
}

func (p *Procedure) name(typicalRun *run, group []*run) {
	const mostRequests = 3
	const mostWords = 5
	for _, r := range slices.Backward(group) {
		if goal := p.goalOf(r.task.Request); goal != "" && len(p.Requests) < mostRequests {
			p.Requests = distinct(append(p.Requests, goal))
		}
	}
	verb, object := jobByCommands(typicalRun, cmp.Or(p.Project, typicalRun.folder()))
	if verb != unknownJob {
		p.Job = verb
	}
	// One program is weak evidence of a job, so it needs a request or a second run beside it.
	p.Named = p.Job != "" && len(group) > 1
	if len(p.Requests) == 0 {
		p.Goal = strings.TrimSpace(verb + " " + object)
		p.Name = p.Goal
		return
	}
	p.Goal = p.Requests[0]
	verb = requestedVerb(p.Goal)
	requestAgrees := p.Job != "" && strings.Contains(strings.ToLower(p.Goal), p.Job)
	p.Named = p.Named || requestAgrees || !among(verb, everydayVerbs)
	words := slices.DeleteFunc(plainWords(p.Goal), func(word string) bool {
		return word == verb || among(word, "the a an our my this that these it new latest current version of for s")
	})
	if len(words) == 0 || (len(words) == 1 && words[0] == "up") {
		words = append(words, object)
		if strings.EqualFold(p.Goal, verb+" up") || strings.EqualFold(p.Goal, verb) {
			p.Goal += " " + object
		}
	}
	words = words[:min(len(words), mostWords-1)]
	for len(words) > 1 && among(words[len(words)-1], "to on in from with into") {
		words = words[:len(words)-1]
	}
	p.Name = verb + " " + strings.Join(words, " ")
}

// folder names the project of a run that the host gave none for: the folder that its first step goes to.
func (r *run) folder() string {
	if len(r.steps) == 0 || !strings.Contains(r.steps[0].dir, "/") {
		return ""
	}
	return strings.Join(plainWords(shell.BaseName(r.steps[0].dir)), "-")
}

// jobByCommands guesses the job from its most telling step.
func jobByCommands(r *run, project string) (verb, object string) {
	var last *Call
	for _, call := range r.steps {
		if call.acts() && (last == nil || call.role >= last.role) {
			last = call
		}
	}
	// does finds a step that runs one of some programs, subcommands or scripts.
	does := func(signs string) (found shell.Call, ok bool) {
		for _, call := range r.steps {
			for _, program := range call.work {
				if call.role == notable && (among(program.Program, signs) || among(jobOf(program), signs)) {
					return program, true
				}
			}
		}
		return found, false
	}
	for _, job := range []struct{ verb, signs, also string }{
		{"deploy", "deploy kubectl helm fly flyctl vercel netlify wrangler serverless", ""},
		{"deploy", "scp rsync push", "systemctl pm2 supervisorctl service docker nginx caddy"},
		{"release", "release publish twine goreleaser tag", ""}, {"restore", "restore pg_restore", ""},
		{"back up", "backup pg_dump mysqldump mongodump restic borg", ""}, {"migrate", "migrate alembic flyway", ""},
		{"provision", "terraform tofu ansible-playbook pulumi", ""}, {"renew certificates", "certbot", ""},
		{"convert files", "ffmpeg pandoc magick convert", ""}, {"install", "install", ""},
	} {
		program, fits := does(job.signs)
		if _, also := does(job.also); !fits || (job.also != "" && !also) {
			continue
		}
		if operands := program.Operands(); job.verb == "install" && len(operands) > 0 {
			return job.verb, operands[len(operands)-1]
		}
		return job.verb, cmp.Or(project, "with "+stem(program.Program))
	}
	object = last.main().Name()
	if target := last.main().Target(); target != "" {
		object = shell.BaseName(target)
	}
	object = stem(object)
	if project != "" {
		object += " in " + project
	}
	return unknownJob, object
}

func stem(name string) string { return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name) }
