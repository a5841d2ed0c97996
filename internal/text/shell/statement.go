package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Statement is one simple command, word by word as it was written: with its quotes, assignments and wrappers.
type Statement []string

// String is the statement as a line to type.
func (s Statement) String() string { return strings.Join(s, " ") }

// Call is the program that the statement runs, or zero.
func (s Statement) Call() Call {
	calls := Calls(s.String())
	if len(calls) == 0 {
		return Call{}
	}
	return calls[len(calls)-1] // Substitutions come first.
}

// First is the word that the shell looks up: the program or its outermost wrapper, with any path.
func (s Statement) First() string {
	if at := slices.IndexFunc(s, func(word string) bool { return !IsAssignment(word) }); at >= 0 {
		return s[at]
	}
	return ""
}

// Statements returns the simple commands of a line, without those inside substitutions.
// Here-documents and redirections of standard error are left out. A line that is not valid shell loses its quotes.
func Statements(line string) (statements []Statement) {
	file := parse(line)
	if file == nil {
		for _, words := range splitCommands(line) {
			statements = append(statements, words)
		}
		return statements
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		stmt, isStatement := node.(*syntax.Stmt)
		if !isStatement {
			return true
		}
		words := wordsOf(line, stmt)
		if words != nil {
			statements = append(statements, words)
		}
		return words == nil
	})
	return statements
}

// wordsOf returns nil for a compound command, such as a pipeline or a loop.
func wordsOf(line string, stmt *syntax.Stmt) (words Statement) {
	switch command := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		for _, assignment := range command.Assigns {
			words = append(words, source(line, assignment))
		}
		for _, arg := range command.Args {
			words = append(words, source(line, arg))
		}
	case *syntax.DeclClause:
		words = append(words, command.Variant.Value)
		for _, arg := range command.Args {
			words = append(words, source(line, arg))
		}
	default:
		return nil
	}
	for _, redirect := range stmt.Redirs {
		ofErrors := redirect.N != nil && redirect.N.Value == "2"
		if redirect.Hdoc == nil && !ofErrors {
			words = append(words, source(line, redirect))
		}
	}
	return words
}

// source is the text that a node was parsed from.
func source(line string, node syntax.Node) string {
	end := min(node.End().Offset(), uint(len(line)))
	return line[min(node.Pos().Offset(), end):end]
}

// IsComplete reports whether a line can be run by itself, and is not part of a loop, a quotation or a here-document.
func IsComplete(line string) bool { return parse(line) != nil && !strings.HasSuffix(line, `\`) }
