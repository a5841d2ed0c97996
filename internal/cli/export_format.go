package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/dump"
	"hone/internal/plural"
	"hone/internal/review"
)

func exportFormatFlag() cli.Flag {
	return text("format", "write files instead of pushing: "+join(dump.Formats())+"; a DEST of - is standard output")
}

// exportFormatted runs an export that has --format, and reports whether this is one.
func (c *call) exportFormatted() (handled bool, err error) {
	if c.String("format") == "" {
		return false, nil
	}
	return true, c.exportAs(choice(c, "format", dump.Formats()), c.arg(0))
}

func (c *call) exportAs(format dump.Format, destination string) error {
	return c.look(func(d *review.Desk) error {
		if destination == "-" {
			content, err := dump.Render(d, format)
			c.pending.Write(content)
			return err
		}
		written, err := dump.Write(d, format, destination)
		if err != nil {
			return err
		}
		return c.result(written, func() {
			c.say("Exported %s to %s.", plural.Of(written.Entries, "entry"), strings.Join(written.Files, ", "))
			if written.DryRun {
				c.sayDryRun()
			}
		})
	})
}
