package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"hone/internal/inert"
	"hone/internal/movein"
	"hone/internal/shell"
)

// offerImports tells a new workspace's user of older data and, at a terminal, asks whether to import it.
func (c *call) offerImports(dir string, finds []movein.Find) error {
	input, isFile := c.App.Reader.(*os.File)
	canAsk := isFile && term.IsTerminal(int(input.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
	answers := bufio.NewReader(c.App.Reader)
	for _, find := range finds {
		c.sayIn(bold, "Found an older system's data in %s: %s.", find.Source, strings.Join(find.Holds, ", "))
		answer := ""
		if canAsk {
			if err := c.flush(); err != nil {
				return err
			}
			fmt.Fprint(c.App.Writer, "Import it? It is only read, and guidance changes only if you approve. [y/N] ")
			answer, _ = answers.ReadString('\n') // The end of input is a no.
		}
		if !strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y") {
			c.say("To bring it in: hone -C %s import %s", shellWord(dir), shellWord(find.Source))
			continue
		}
		w, err := c.open(dir)
		if err == nil {
			err = c.moveIn(w, movein.Request{Source: find.Source})
		}
		if c.closeWorkspace(); err != nil {
			return err
		}
	}
	return nil
}

// shellWord quotes a path if a shell would split or expand it.
func shellWord(path string) string {
	if !strings.ContainsAny(path, " \t\"'$`&|;<>()*?[]#!") {
		return path
	}
	return shell.Quote(inert.Line(path))
}
