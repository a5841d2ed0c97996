package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command is one simple command of a line, with what the line sets up around it.
type Command struct {
	// Layers holds the unquoted words as they were written, then the words of each command that those wrap:
	// `sudo npx tsc` has three layers. A bare redirection has none.
	Layers [][]string
	// Variables are the NAME=value words in front of the program, and those that the line exported before it.
	Variables []string
	// Dir is where earlier cd commands led, relative to where the line started. It is empty if there were none.
	Dir string
	// Outputs are the files that the command's output is redirected to.
	Outputs []string
	// Input is the text of its here-document or here-string.
	Input string
}

// Commands returns the simple commands of a line in the order they start, with those of substitutions and
// `bash -c`. Unlike Calls it never guesses: a line that is not valid shell has none.
func Commands(line string) []Command {
	var reader commandReader
	reader.readLine(line)
	return reader.commands
}

// commandReader collects commands while it follows the folder and the exported variables.
type commandReader struct {
	commands []Command
	dir      string
	exported []string
	depth    int
}

func (r *commandReader) readLine(line string) {
	if plain, ok := plainCommands(line); ok {
		for _, words := range plain {
			r.add(Command{}, words)
		}
		return
	}
	if file := parse(line); file != nil {
		r.readNode(line, file)
	}
}

func (r *commandReader) readNode(line string, root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		if node == root {
			return true
		}
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst, *syntax.ProcSubst:
			r.inSubshell(func() { r.readNode(line, node) })
			return false
		case *syntax.Stmt:
			r.readNode(line, node) // Substitutions run first.
			r.readStatement(line, node)
			return false
		}
		return true
	})
}

func (r *commandReader) inSubshell(read func()) {
	dir, exported := r.dir, r.exported
	read()
	r.dir, r.exported = dir, exported
}

func (r *commandReader) readStatement(line string, stmt *syntax.Stmt) {
	command := Command{Input: inputOf(line, stmt), Outputs: outputsOf(line, stmt)}
	var words []string
	switch simple := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		for _, assignment := range simple.Assigns {
			command.Variables = append(command.Variables, assignmentText(line, assignment))
		}
		for _, arg := range simple.Args {
			words = append(words, wordText(line, arg))
		}
	case *syntax.DeclClause:
		for _, assignment := range simple.Args {
			r.exported = append(slices.Clip(r.exported), assignmentText(line, assignment))
		}
	}
	if len(words) > 0 || len(command.Outputs) > 0 {
		r.add(command, words)
	}
}

func (r *commandReader) add(command Command, words []string) {
	command.Dir = r.dir
	command.Variables = slices.Concat(r.exported, command.Variables)
	for len(words) > 0 && len(command.Layers) < maxNesting {
		if IsAssignment(words[0]) {
			command.Variables = append(command.Variables, words[0])
			words = words[1:]
			continue
		}
		command.Layers = append(command.Layers, words)
		words = innerCommand(words)
	}
	if len(command.Layers) == 0 {
		r.commands = append(r.commands, command)
		return
	}
	innermost := command.Layers[len(command.Layers)-1]
	if among(innermost[0], "cd pushd") {
		r.changeDir(innermost[1:])
	}
	r.commands = append(r.commands, command)
	if script := scriptOf(innermost, command.Input); script != "" && r.depth < maxNesting {
		r.depth++
		r.inSubshell(func() {
			r.exported = command.Variables
			r.readLine(script)
		})
		r.depth--
	}
}

func (r *commandReader) changeDir(args []string) {
	target := "~"
	if at := skipFlags(args, ""); at < len(args) {
		target = args[at]
	} else if len(args) > 0 {
		target = "$OLDPWD"
	}
	r.dir = JoinPath(r.dir, target)
}

// JoinPath is where a path leads from a folder. A path that starts at the root, at ~ or at a variable stays as it is.
func JoinPath(dir, name string) string {
	if IsRooted(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// IsRooted reports whether a path with forward slashes does not depend on the current folder.
func IsRooted(name string) bool {
	hasDrive := len(name) > 2 && name[1:3] == ":/"
	return hasDrive || strings.IndexAny(name, "/~$") == 0
}

// scriptOf returns the shell code that a command is given to run.
func scriptOf(words []string, input string) string {
	if script, ok := inlineScript(words); ok {
		return script
	}
	if words[0] == "eval" {
		return strings.Join(words[1:], " ")
	}
	if len(words) == 1 && among(ProgramName(words[0]), "bash sh zsh") {
		return input
	}
	return ""
}

func assignmentText(line string, assignment *syntax.Assign) string {
	if assignment.Name == nil || assignment.Value == nil {
		return source(line, assignment)
	}
	return assignment.Name.Value + "=" + wordText(line, assignment.Value)
}

// wordText unquotes a word. For "$(cat <<EOF ...)", the usual way to pass a long message, it returns the message.
func wordText(line string, word *syntax.Word) string {
	parts := word.Parts
	if quoted, ok := onlyPart[*syntax.DblQuoted](parts); ok {
		parts = quoted.Parts
	}
	if substitution, ok := onlyPart[*syntax.CmdSubst](parts); ok && len(substitution.Stmts) == 1 {
		stmt := substitution.Stmts[0]
		call, isCall := stmt.Cmd.(*syntax.CallExpr)
		isCat := isCall && len(call.Args) == 1 && call.Args[0].Lit() == "cat"
		if input := inputOf(line, stmt); isCat && input != "" {
			return strings.TrimRight(input, "\n")
		}
	}
	return unquote(line, word.Parts, false)
}

func onlyPart[T syntax.WordPart](parts []syntax.WordPart) (part T, ok bool) {
	if len(parts) == 1 {
		part, ok = parts[0].(T)
	}
	return part, ok
}

func inputOf(line string, stmt *syntax.Stmt) string {
	for _, redirect := range stmt.Redirs {
		if redirect.Hdoc != nil {
			return unquote(line, redirect.Hdoc.Parts, true)
		}
		if redirect.Op == syntax.WordHdoc {
			return wordText(line, redirect.Word)
		}
	}
	return ""
}

func outputsOf(line string, stmt *syntax.Stmt) (files []string) {
	for _, redirect := range stmt.Redirs {
		if among(redirect.Op.String(), "> >> >| &> &>>") {
			files = append(files, wordText(line, redirect.Word))
		}
	}
	return files
}
