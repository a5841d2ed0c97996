package cli

import (
	"slices"

	"hone/internal/app/doctor"
	"hone/internal/problem"
	"hone/internal/text/strutil"
)

func runDoctor(c *call) error {
	var findings []doctor.Finding
	if w, err := c.open(c.namedWorkspace()); err != nil {
		findings = doctor.Unopened(err)
	} else {
		findings = doctor.Run(w, c.Bool("fix"))
	}
	colours := map[doctor.Level]style{doctor.Problem: red, doctor.Warning: yellow, doctor.Unchecked: yellow, doctor.Fixed: green}
	err := c.result(findings, func() {
		for _, f := range findings {
			c.sayIn(colours[f.Status], "%-9s %-10s %s", f.Status, f.Check, f.Detail)
			if f.Remedy != "" {
				c.say("%-20s remedy: %s", "", f.Remedy)
			}
		}
	})
	if problems := slices.DeleteFunc(findings, func(f doctor.Finding) bool { return f.Status != doctor.Problem }); len(problems) > 0 {
		return problem.Failed("doctor found %s; the first: %s", strutil.Plural(len(problems), "problem"), problems[0].Detail).Next("%s", problems[0].Remedy)
	}
	return err
}
