package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/review"
	"hone/internal/text/strutil"
	"hone/internal/transfer/export"
)

func exportFormatFlag() cli.Flag {
	return text("format", "write files instead of pushing: "+join(export.Formats())+"; a DEST of - is standard output")
}

// exportFormatted runs an export that has --format, and reports whether this is one.
func (c *call) exportFormatted() (handled bool, err error) {
	if c.String("format") == "" {
		return false, nil
	}
	return true, c.exportAs(choice(c, "format", export.Formats()), c.arg(0))
}

func (c *call) exportAs(format export.Format, destination string) error {
	return c.look(func(view *review.View) error {
		if destination == "-" {
			content, err := export.Render(view, format)
			c.pending.Write(content)
			return err
		}
		written, err := export.Write(view, format, destination)
		if err != nil {
			return err
		}
		return c.result(written, func() {
			c.say("Exported %s to %s.", strutil.Plural(written.Entries, "entry"), strings.Join(written.Files, ", "))
			if written.DryRun {
				c.sayDryRun()
			}
		})
	})
}
