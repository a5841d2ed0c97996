package procedure

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"hone/internal/model/step"
	"hone/internal/text/shell"
)

// role is the part that a call plays in a task, from least to most important. A line has the highest role of its
// programs.
type role int

const (
	readOnly   role = iota // reading, planning, throwaway code
	setting                // cd, export, source
	probe                  // asks about the state of something, and so can verify it
	codeEdit               // changes source or prose, which is different every time
	testOrLint             // a test or a linter
	everyday               // changes something in a way that any agent knows
	notable                // changes something in a way that is worth writing down
)

// longestCommand is where a command stops being something to type, and is a program of its own.
const longestCommand = 1500

func (c *Call) classify() {
	if c.Command == "" {
		c.role = toolRole(c.Action)
		return
	}
	c.dir, c.line = splitCommand(c.Command)
	all := programs(withoutMessage(c.line))
	for _, program := range all {
		switch role := programRole(program); {
		case role > c.role:
			c.role = role
			c.work = []shell.Call{program}
		case role == c.role:
			c.work = append(c.work, program)
		}
	}
	if c.role == setting && len(c.work) < len(all) {
		c.role = readOnly // The setting only served a look.
	}
	if file := writtenFile(c.line); file != "" && c.role < testOrLint {
		c.role = fileRole(file)
	}
	if len(withoutMessage(c.line)) > longestCommand {
		c.role = min(c.role, codeEdit)
	}
}

// programs returns what a line runs, here or through ssh.
func programs(line string) (all []shell.Call) {
	for _, program := range shell.Calls(line) {
		if remote := shell.Calls(remoteCommand(program)); len(remote) > 0 {
			all = append(all, remote...)
		} else {
			all = append(all, program.Direct())
		}
	}
	return all
}

func remoteCommand(c shell.Call) string {
	for i := 0; c.Program == "ssh" && i < len(c.Args); i++ {
		if among(c.Args[i], "-i -p -o -l -J -F -L -R") {
			i++
		} else if !strings.HasPrefix(c.Args[i], "-") {
			return strings.Join(c.Args[i+1:], " ")
		}
	}
	return ""
}

func toolRole(action step.Action) role {
	name := strings.ToLower(action.Tool)
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	switch {
	case action.Edits():
		return fileRole(action.Input)
	case among(name,
		"todowrite todoread task agent skill bashoutput killshell killbash exitplanmode enterplanmode askuserquestion "+
			"websearch webfetch toolsearch slashcommand taskoutput taskcreate taskupdate tasklist taskget update_plan "+
			"write_stdin process image wait exec exec_command lsp sendmessage teamcreate teamdelete taskstop web__run"),
		slices.ContainsFunc(words, func(word string) bool {
			return among(word, "read get list ls search grep glob find fetch view show status history query snapshot screenshot "+
				"hone memory sessions subagents think thinking resolve getdiagnostics")
		}):
		return readOnly
	}
	return notable
}

// fileRole tells a setting, whose edit is a step, from code and prose.
func fileRole(file string) role {
	name := strings.ToLower(shell.BaseName(strings.Trim(file, `"'`)))
	switch {
	case strings.HasPrefix(file, "/tmp/"), strings.Contains(file, "memory/"):
		return readOnly
	case strings.HasPrefix(file, "/etc/"), strings.HasPrefix(name, ".env"),
		among(name, "dockerfile caddyfile procfile crontab changelog.md version package.json"),
		among(path.Ext(name), ".yaml .yml .toml .conf .cfg .ini .env .service .timer .plist .tf .tfvars .properties"):
		return everyday
	}
	return codeEdit
}

func programRole(c shell.Call) role {
	job := jobOf(c)
	switch {
	case among(c.Program, "cd pushd popd export source . unset sleep"):
		return setting
	case c.Program == "hone", runsInlineCode(c), among(c.Program, "code open vim nano xdg-open man"):
		return readOnly
	case among(c.Program, "sed perl") && c.HasArg("-i -pi -i.bak --in-place"):
		return fileRole(c.Args[len(c.Args)-1])
	case among(c.Program, "sed awk jq yq xargs"):
		return readOnly
	case c.Sub == "version" && len(c.Args) > 0 && !c.HasArg("--client --short --json"):
		return notable // It sets the version.
	case c.HasArg("--help"), c.Routine() && (c.Sub == "" || c.Program == "git") && !c.HasArg("--version"):
		return readOnly
	case c.Routine(), asksOnly(c):
		return probe
	case among(job,
		"test tests pytest jest vitest mocha rspec phpunit tox unittest lint check typecheck type-check vet clippy fmt format "+
			"eslint prettier ruff black flake8 pylint mypy pyright ty tsc tsgo biome gofmt golangci-lint shellcheck validate verify"),
		c.HasArg("--dry-run") || (c.Program == "nginx" && c.HasArg("-t")):
		return testOrLint
	case among(job, "build dev start compile clean make") && !among(c.Program, "docker podman systemctl service packer"),
		among(c.Program, "mkdir cp mv rm rmdir touch chmod ln kill pkill"),
		c.Program == "git" && among(c.Sub, "add commit push pull fetch checkout switch restore stash merge reset rm mv branch"),
		among(c.Program, "npm pnpm yarn bun pip uv poetry cargo go bundle composer") &&
			among(job, "install ci add sync mod get remove uninstall "+c.Program):
		return everyday
	}
	return notable
}

// jobOf is what a call is asked to do: its script, task or subcommand, or else its own name.
func jobOf(c shell.Call) string {
	job := cmp.Or(shell.BaseName(c.Target()), c.Sub, c.Program)
	if among(c.Program, "docker podman kubectl") {
		job = cmp.Or(c.Sub, c.Program)
	}
	job, _, _ = strings.Cut(strings.TrimSuffix(job, path.Ext(job)), ":")
	return cmp.Or(job, c.Program)
}

func runsInlineCode(c shell.Call) bool {
	interprets := among(c.Program, "python node ruby perl php deno bun") || c.HasArg("python python3 node tsx")
	return interprets && !c.HasArg("-i -pi -i.bak") && (c.HasArg("-c -e -p -") || (len(c.Args) == 0 && c.Sub == ""))
}

func asksOnly(c shell.Call) bool {
	if among(c.Program, "curl http") {
		return !c.HasArg("-d --data --data-binary --data-raw --json -F -T --upload-file -O -LO -fsSLO POST PUT PATCH DELETE "+
			"-XPOST -XPUT -XDELETE") &&
			(!c.HasArg("-o -Lo --output") || c.HasArg("/dev/null"))
	}
	if among(c.Program, "psql mysql sqlite3") {
		return slices.ContainsFunc(c.Args, func(arg string) bool {
			verb, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(arg)), " ")
			return among(verb, `select show explain describe \d \dt \l .tables .schema`)
		})
	}
	words := append([]string{c.Sub}, c.Operands()...)
	job := jobOf(c)
	return among(c.Program, "ping dig nslookup nc lsof ss netstat pgrep journalctl pg_isready ffprobe free uptime") ||
		strings.Contains(c.Program, "smoke") || strings.Contains(c.Program, "health") ||
		among(job, "smoke smoketest smoke-test healthcheck health-check") ||
		slices.ContainsFunc(words[:min(len(words), 3)], func(word string) bool {
			return among(word, "status ps logs ls list describe is-active view") ||
				(word == "get" && !among(c.Program, "go dart flutter"))
		})
}
