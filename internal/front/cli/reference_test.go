package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/urfave/cli/v2"

	"hone/internal/model/config"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the manual")

const generatedMark = "<!-- The rest is generated: go test ./internal/front/cli -update -->\n"

// requireCurrent checks the generated part of a page of the manual.
func requireCurrent(t *testing.T, name, generated string) {
	t.Helper()
	path := "../../../docs/" + name
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	written, _, _ := strings.Cut(string(page), generatedMark)
	want := written + generatedMark + generated
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o666))
	} else if want != string(page) {
		t.Errorf("docs/%s is out of date: run go test ./internal/front/cli -update", name)
	}
}

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	var want strings.Builder
	for _, g := range groups() {
		fmt.Fprintf(&want, "\n## %s\n", g.title)
		for _, c := range g.commands {
			describe(&want, "hone", c)
		}
	}
	requireCurrent(t, "commands.md", want.String())
}

func TestTheListOfSettingsIsCurrent(t *testing.T) {
	var want strings.Builder
	want.WriteString("\n| Key | Default | Meaning |\n|---|---|---|\n")
	for _, key := range new(config.Default()).Keys() {
		fmt.Fprintf(&want, "| `%s` | %s | %s |\n", key.Name, cut(key.String(), 40), key.Help)
	}
	requireCurrent(t, "configuration.md", want.String())
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var visit func([]command)
	visit = func(commands []command) {
		for _, c := range commands {
			visit(c.subcommands)
			if c.run != nil && c.example == "" {
				t.Errorf("%s has no example", c.name)
			}
		}
	}
	for _, g := range groups() {
		visit(g.commands)
	}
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
