package guard

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// invocation is a program with its arguments sorted into flags and operands, each in one spelling.
type invocation struct {
	// words are the program and its arguments as they were written.
	words   []string
	program string
	// name is the program with its subcommand, such as "git push".
	name string
	// operands are the subcommands, then the other words that are neither flags nor their values.
	operands []string
	// subcommands is how many of the operands have a fixed place: 2 in `gh pr create`.
	subcommands int
	flags       []flag
	// afterDashes means that "--" ended the flags.
	afterDashes bool
	variables   []string
	input       string
	// dir is the folder that it works in, relative to the call's.
	dir string
}

type flag struct {
	name string
	// value is the attached value, or else the next word, which may be an operand as well.
	value string
	// cluster is the word that a short flag was part of, such as "-xdf".
	cluster string
}

func newInvocation(words []string) invocation {
	call := shell.ParseCall(words)
	v := invocation{words: words, program: call.Program, name: call.Name()}
	args := call.Args
	if call.Sub != "" {
		v.operands = []string{call.Sub}
		v.subcommands = 1
	}
	if call.Program == "git" && call.Sub != "" {
		at := slices.Index(words[1:], call.Sub)
		v.readGitOptions(args[:at])
		args = args[at:]
	}
	v.readArguments(args)
	if moved := v.values(folderFlags(v.program)); len(moved) > 0 {
		v.dir = moved[0]
	}
	v.normalize()
	return v
}

// readGitOptions reads what stands before git's subcommand, where -C and -c mean something else than after it.
func (v *invocation) readGitOptions(args []string) {
	for i := 0; i < len(args); i++ {
		option := flag{name: args[i]}
		if among(option.name, "-C -c") && i+1 < len(args) {
			i++
			option.value = args[i]
		}
		if option.name == "-C" {
			v.dir = shell.JoinPath(v.dir, option.value)
		}
		v.flags = append(v.flags, option)
	}
}

func (v *invocation) readArguments(args []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case v.afterDashes && !passesFlagsOn(v.program), !isFlag(arg):
			v.operands = append(v.operands, arg)
		case arg == "--":
			v.afterDashes = true
		default:
			next := ""
			if i+1 < len(args) {
				next = args[i+1]
			}
			if v.readFlag(arg, next) {
				i++
			}
		}
	}
}

// readFlag adds the flags in a word, and reports whether the next word is a value and nothing else.
func (v *invocation) readFlag(word, next string) (tookNext bool) {
	name, value, attached := strings.Cut(word, "=")
	if strings.HasPrefix(word, "--") || hasLongFlagsWithOneDash(v.program) {
		if !attached {
			value = next
		}
		v.flags = append(v.flags, flag{name: longFlag(v.name, name), value: value})
		return !attached && takesValue(v.name, name)
	}
	for i := 1; i < len(word); i++ {
		short := "-" + word[i:i+1]
		rest := strings.TrimPrefix(word[i+1:], "=")
		v.flags = append(v.flags, flag{name: longFlag(v.name, short), value: cmp.Or(rest, next), cluster: name})
		if takesValue(v.name, short) {
			return rest == ""
		}
		if i+1 < len(word) && !isLetter(word[i+1]) {
			break
		}
	}
	return false
}

// normalize gives one spelling to commands that do the same.
func (v *invocation) normalize() {
	runsScript := len(v.operands) > 1 && v.operands[0] == "run"
	switch {
	case v.program == "docker-compose":
		v.program, v.name = "docker", "docker compose"
		v.operands = slices.Insert(v.operands, 0, "compose")
	case runsScript && among(v.program, "pnpm yarn"), runsScript && v.program == "npm" && among(v.operands[1], "test start"):
		v.operands = v.operands[1:]
		v.name = v.program + " " + v.operands[0]
	case v.name == "git push":
		v.normalizeRefspecs()
	}
	if hasSecondSubcommand(v.name) {
		v.subcommands = 2
	}
}

// normalizeRefspecs reduces "+main", "HEAD:main" and "refs/heads/main" to the branch that is pushed to.
func (v *invocation) normalizeRefspecs() {
	for i, refspec := range v.operands {
		if strings.HasPrefix(refspec, "+") {
			v.flags = append(v.flags, flag{name: "--force"})
		}
		if strings.HasPrefix(refspec, ":") {
			v.flags = append(v.flags, flag{name: "--delete"})
		}
		destination := refspec[strings.LastIndexAny(refspec, ":+")+1:]
		v.operands[i] = strings.TrimPrefix(destination, "refs/heads/")
	}
}

func (v invocation) is(name string) bool { return v.name == name }

// has reports whether any flag is in a space-separated list of names.
func (v invocation) has(names string) bool {
	return slices.ContainsFunc(v.flags, func(f flag) bool { return among(f.name, names) })
}

// values returns the values of the flags in a space-separated list of names.
func (v invocation) values(names string) (values []string) {
	for _, f := range v.flags {
		if among(f.name, names) && f.value != "" {
			values = append(values, f.value)
		}
	}
	return values
}

// arguments returns the operands after the subcommands.
func (v invocation) arguments() []string { return v.operands[min(v.subcommands, len(v.operands)):] }

// onlyLooks reports whether this is the form of a command that shows something and does nothing.
func (v invocation) onlyLooks() bool {
	switch {
	case v.has("--help --dry-run"), len(v.words) == 2 && v.has("--version -h"):
		return true
	case v.program != "git":
		return false
	case v.is("git tag"), v.is("git branch"):
		return len(v.arguments()) == 0 || v.has("--list --contains --merged --points-at")
	case v.is("git config"):
		return v.has("--get --get-all --get-regexp --list") || (len(v.arguments()) < 2 && !v.has("--unset --unset-all --edit"))
	}
	return v.subcommands == 2 && len(v.operands) > 1 && among(v.operands[1], "list show status get-url")
}

// message returns what a command records, such as a commit's message. For other commands it is all their text.
// It is not complete when it comes from a file, a variable or an editor.
func (v invocation) message() (text string, complete bool) {
	var parts []string
	switch {
	case v.program == "git" && among(strings.TrimPrefix(v.name, "git "), "commit tag merge"):
		parts = slices.Concat(v.values("--message"), v.values("--trailer"))
		complete = v.has("--message")
	case among(v.program, "gh glab") && v.has("--title --body --notes --description --body-file"):
		parts = slices.Concat(v.values("--title"), v.values("--body --notes --description"))
		complete = v.has("--title") || !slices.Contains(v.operands, "edit")
	case among(v.program, "gh glab") && !v.is("gh api"):
		return "", false
	default:
		parts = []string{strings.Join(v.words[1:], " ")}
		complete = true
	}
	if v.input != "" {
		parts = append(parts, v.input)
		complete = true
	}
	text = strings.Join(parts, "\n\n")
	return text, complete && !strings.HasPrefix(text, "$")
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func isLetter(c byte) bool { return ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') }

func among(word, list string) bool { return word != "" && strutil.HasWord(list, word) }
