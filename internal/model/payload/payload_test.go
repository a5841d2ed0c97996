package payload

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/event"
)

func TestEveryDeclaredTypeHasAFormat(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "../event/types.go", nil, 0)
	require.NoError(t, err)
	var declared []event.Type
	ast.Inspect(file, func(node ast.Node) bool {
		spec, isConstant := node.(*ast.ValueSpec)
		if isConstant && spec.Type.(*ast.Ident).Name == "Type" {
			declared = append(declared, event.Type(strings.Trim(spec.Values[0].(*ast.BasicLit).Value, `"`)))
		}
		return true
	})
	assert.Len(t, formats(), len(declared))
	for _, kind := range declared {
		_, found := FormatOf(kind)
		assert.True(t, found, "%s has no row in the table of formats", kind)
	}
}

func TestCheck(t *testing.T) {
	for _, test := range []struct {
		name    string
		kind    event.Type
		data    string
		damaged bool
	}{
		{"an entry", event.EntryAdded, `{"id":"ERR-1"}`, false},
		{"an entry with no id", event.EntryAdded, `{}`, true},
		{"a field of the wrong type", event.Linked, `{"from":3}`, true},
		{"a field from a later release", event.Run, `{"novel":1}`, false},
		{"a type from a later release", "novel.thing", `[]`, false},
	} {
		err := Check(event.Event{Type: test.kind, Data: []byte(test.data)})
		assert.Equal(t, test.damaged, err != nil, "%s: %v", test.name, err)
	}
}
