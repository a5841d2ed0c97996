package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/urfave/cli/v2"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/commands.md")

const generatedMark = "<!-- The rest is generated: go test ./internal/cli -update -->\n"

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/commands.md"
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	written, _, _ := strings.Cut(string(page), generatedMark)

	var want strings.Builder
	want.WriteString(written + generatedMark)
	for _, g := range groups() {
		_, title, _ := strings.Cut(g.title, " ")
		fmt.Fprintf(&want, "\n## %s\n", title)
		for _, c := range g.commands {
			describe(&want, "hone", c)
		}
	}
	if *update {
		page = []byte(want.String())
		require.NoError(t, os.WriteFile(path, page, 0o666))
	}
	require.Equal(t, want.String(), string(page), "run go test ./internal/cli -update")
}

func describe(page *strings.Builder, parent string, c command) {
	name := parent + " " + c.name
	if c.run != nil {
		fmt.Fprintf(page, "\n### `%s`\n\n%s%s.", strings.TrimSpace(name+" "+c.args), strings.ToUpper(c.summary[:1]), c.summary[1:])
		for _, alias := range c.aliases {
			fmt.Fprintf(page, " Also `%s %s`.", parent, alias)
		}
		page.WriteString("\n")
		if strings.Contains(c.example, " ") {
			fmt.Fprintf(page, "\n```sh\nhone %s\n```\n", c.example)
		}
	}
	for i, f := range c.flags {
		if i == 0 {
			page.WriteString("\n| Flag | Meaning |\n|---|---|\n")
		}
		fmt.Fprintf(page, "| `--%s` | %s |\n", f.Names()[0], f.(cli.DocGenerationFlag).GetUsage())
	}
	for _, sub := range c.subcommands {
		describe(page, name, sub)
	}
}
