package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"hone/internal/external/host/known"
	"hone/internal/loop/review"
	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
)

// completeVerb is what the scripts call, followed by the words so far. The last is the one to complete.
const completeVerb = "__complete"

func shells() []string { return []string{"bash", "zsh", "fish"} }

func completionCommand() command {
	return command{name: "completion", args: "SHELL", summary: "print the completion script for bash, zsh or fish", run: runCompletion,
		example: "completion bash > ~/.local/share/bash-completion/completions/hone"}
}

func runCompletion(c *call) error {
	shell, err := problem.Choose("shell", cmp.Or(strings.TrimSpace(c.arg(0)), "?"), shells())
	if err != nil {
		return err
	}
	script := map[string]string{
		"bash": `_hone() {
	local word
	COMPREPLY=()
	while IFS=$'\t' read -r word _; do
		COMPREPLY+=("$word")
	done < <(hone __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _hone hone`,
		"zsh": `#compdef hone
_hone() {
	local -a found
	found=(${(f)"$(hone __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	found=(${found/$'\t'/:})
	if (( $#found )); then _describe hone found; else _files; fi
}
if [ "$funcstack[1]" = _hone ]; then _hone "$@"; else compdef _hone hone; fi`,
		"fish": `function __hone_complete
	set -l words (commandline -opc)
	set -l current (commandline -ct)
	hone __complete $words[2..-1] "$current" 2>/dev/null; or __fish_complete_path "$current"
end
complete -c hone -f -a '(__hone_complete)'`,
	}[shell]
	return c.result(script+"\n", func() { c.say("%s", script) })
}

// completion is a word that may come next.
type completion struct{ word, meaning string }

func bareWords[T ~string](words ...T) (all []completion) {
	for _, word := range words {
		all = append(all, completion{word: string(word)})
	}
	return all
}

// complete prints what may come next, and fails if there is nothing, so that the shell offers files.
func complete(commands []command, words []string, out io.Writer) (code int) {
	if len(words) == 0 {
		words = []string{""}
	}
	current := words[len(words)-1]
	code = 1
	for _, next := range completions(commands, words[:len(words)-1], current) {
		if strings.HasPrefix(next.word, current) {
			fmt.Fprintf(out, "%s\t%s\n", sanitize.Terminal(next.word), sanitize.Terminal(cut(next.meaning, 60)))
			code = 0
		}
	}
	return code
}

func completions(commands []command, typed []string, current string) (all []completion) {
	var named command
	var path, arguments []string
	dir := os.Getenv("HONE_WORKSPACE")
	for i := 0; i < len(typed); i++ {
		name, isFlag := flagName(typed[i])
		flag, _ := findFlag(slices.Concat(named.flags, commonFlags()), nil, name).(cli.DocGenerationFlag)
		switch at := slices.IndexFunc(commands, func(c command) bool { return c.isCalled(typed[i]) }); {
		case isFlag && flag != nil && flag.TakesValue() && !strings.Contains(typed[i], "="):
			i++
			if i == len(typed) {
				return choicesIn(flag.GetUsage())
			} else if name == "C" {
				dir = typed[i]
			}
		case isFlag:
		case at >= 0 && len(arguments) == 0:
			named = commands[at]
			path = append(path, named.name)
			commands = named.subcommands
		default:
			arguments = append(arguments, typed[i])
		}
	}
	if strings.HasPrefix(current, "-") {
		for _, flag := range slices.Concat(named.flags, commonFlags()) {
			all = append(all, completion{dashed(flag.Names()[0]), flag.(cli.DocGenerationFlag).GetUsage()})
		}
		return append(all, completion{"--help", "show help"})
	}
	if len(arguments) > 0 && !strings.Contains(named.args, "ID...") {
		return nil
	}
	for _, c := range commands {
		all = append(all, completion{c.name, c.summary})
	}
	return append(all, firstArguments(strings.Join(path, " "), dir)...)
}

func choicesIn(usage string) []completion {
	if _, listed, found := strings.Cut(usage, "one of: "); found {
		listed, _, _ = strings.Cut(listed, " (")
		return bareWords(strings.Split(listed, ", ")...)
	}
	return nil
}

func firstArguments(path, dir string) (all []completion) {
	switch path {
	case "log":
		return bareWords(entry.Kinds...)
	case "completion":
		return bareWords(shells()...)
	case "install", "uninstall", "hook":
		return bareWords(known.Names()...)
	case "config get", "config set":
		for _, key := range new(config.Default()).Keys() {
			all = append(all, completion{key.Name, key.Help})
		}
	case "approve", "reject", "diff", "revise", "review":
		atDesk(dir, func(view *review.View) {
			for _, record := range view.Waiting() {
				all = append(all, completion{strconv.Itoa(view.Number(record)), record.Text})
			}
		})
	case "revert", "pin", "verify":
		atDesk(dir, func(view *review.View) {
			for _, s := range view.Active() {
				all = append(all, completion{s.ID, s.Text})
			}
		})
	}
	return all
}

// atDesk does nothing where there is no workspace to be read, since a key press is no time for errors.
func atDesk(dir string, use func(*review.View)) {
	w, err := workspace.Open(dir, workspace.Options{Now: time.Now(), Wait: time.Second, Warn: func(string) {}})
	if err != nil {
		return
	}
	defer w.Close()
	if view, err := review.Open(w); err == nil {
		use(view)
	}
}
