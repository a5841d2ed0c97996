package cli

import (
	"strings"

	"hone/internal/transfer/importer"
)

// offerImports tells a new workspace's user of older data and, at a terminal, asks whether to import it.
func (c *call) offerImports(dir string, finds []importer.Find) error {
	for _, find := range finds {
		c.sayIn(bold, "Found an older system's data in %s: %s.", find.Source, strings.Join(find.Holds, ", "))
		if !c.canAsk() || !c.askYes("Import it? It is only read, and guidance changes only if you approve.") {
			c.say("To bring it in: hone -C %s import %s", shellWord(dir), shellWord(find.Source))
			continue
		}
		w, err := c.open(dir)
		if err == nil {
			err = c.moveIn(w, importer.Request{Source: find.Source})
		}
		c.closeWorkspace()
		if err != nil {
			return err
		}
	}
	return nil
}
