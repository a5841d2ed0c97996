package step

import (
	"cmp"
	"encoding/json"
	"strings"

	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// Action is what a tool call was asked to do.
type Action struct {
	// Command is a shell line. Any other call has a Tool instead.
	Command string `json:"command,omitempty"`
	Tool    string `json:"tool,omitempty"`
	// Input is the file, address or query that a tool was given.
	Input string `json:"input,omitempty"`
	// MovesTo holds the new names of the files that a patch moves, as Input lists files. It is not stored.
	MovesTo string `json:"-"`
	// PowerShell means that Command is in that language. It is not stored.
	PowerShell bool `json:"-"`
	// Purpose is the agent's own few words on the call, where the host asks for them.
	Purpose string `json:"purpose,omitempty"`
}

// arguments are the parts of a tool's input that say what it acts on, under the names that hosts use.
type arguments struct {
	Command     json.RawMessage `json:"command"`
	Cmd         json.RawMessage `json:"cmd"`
	Description string          `json:"description"`
	FilePath    string          `json:"file_path"`
	CamelPath   string          `json:"filePath"`
	Notebook    string          `json:"notebook_path"`
	Path        string          `json:"path"`
	URL         string          `json:"url"`
	Query       string          `json:"query"`
	Pattern     string          `json:"pattern"`
	Skill       string          `json:"skill"`
	Action      string          `json:"action"`
	Patch       string          `json:"input"`
	PatchText   string          `json:"patchText"`
}

// ActionOf reads a host's name for a tool and the JSON that the tool was given.
func ActionOf(tool string, input []byte) Action {
	var args arguments
	// Any tool may use these names for other types; the fields that do fit are still filled.
	_ = json.Unmarshal(input, &args)
	line := cmp.Or(commandLine(args.Command), commandLine(args.Cmd))
	switch {
	case line != "" && named(tool, "bash exec shell exec_command shell_command run_shell_command local_shell powershell container.exec"):
		return Action{Command: line, PowerShell: named(tool, "powershell"), Purpose: args.Description}
	case named(tool, "apply_patch"):
		patch := cmp.Or(args.Patch, args.PatchText, line, string(input))
		return Action{Tool: tool, Input: filesAfter(" File: ", patch), MovesTo: filesAfter(" Move to: ", patch)}
	}
	return Action{Tool: tool, Input: cmp.Or(args.URL, args.Query, args.Pattern, args.FilePath, args.CamelPath, args.Notebook, args.Path, args.Skill, args.Action)}
}

// commandLine reads a line or a list of words, less the shell that a host wraps a line in.
func commandLine(value json.RawMessage) string {
	var line string
	var words []string
	if json.Unmarshal(value, &line) == nil || json.Unmarshal(value, &words) != nil {
		return strings.TrimSpace(line)
	}
	last := len(words) - 1
	startsShell := last >= 2 && named(shell.ProgramName(words[0]), "bash sh zsh dash fish pwsh powershell cmd")
	if startsShell && named(words[last-1], "-c -lc -command /c") {
		return strings.TrimSpace(words[last])
	}
	return shell.Join(words)
}

// filesAfter lists the files that a patch's headers give after a label.
func filesAfter(label, patch string) string {
	var files []string
	for line := range strings.Lines(patch) {
		if _, file, found := strings.Cut(line, label); found && strings.HasPrefix(line, "*** ") {
			files = append(files, strings.TrimSpace(file))
		}
	}
	return strings.Join(files, ", ")
}

// POSIXCommand is the command as hone's reader of shell lines needs it.
func (a Action) POSIXCommand() string {
	if a.PowerShell {
		return shell.FromPowerShell(a.Command)
	}
	return a.Command
}

// Edits reports whether the tool is one that changes files.
func (a Action) Edits() bool {
	return named(a.Tool, "edit multiedit write notebookedit apply_patch str_replace_editor str_replace_based_edit_tool write_file edit_file "+
		"replace create strreplace delete")
}

// Files lists the files that an edit tool changes. It is empty for any other call.
func (a Action) Files() []string {
	switch {
	case !a.Edits() || a.Input == "":
		return nil
	case named(a.Tool, "apply_patch"):
		return strings.Split(strings.TrimSuffix(a.Input+", "+a.MovesTo, ", "), ", ")
	}
	return []string{a.Input}
}

// Masked reports whether a command's status may be that of a filter or a fallback, and not of its work.
func (a Action) Masked() bool {
	return strings.ContainsAny(a.Command, "|;\n") || strings.HasSuffix(a.Command, "&")
}

// String is the call in a line.
func (a Action) String() string { return cmp.Or(a.Command, strings.TrimSpace(a.Tool+" "+a.Input)) }

func named(name, names string) bool {
	return strutil.HasWord(names, strings.ToLower(name))
}
