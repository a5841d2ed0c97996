package doctor

import (
	"os"

	"hone/internal/app/install"
)

// hosts finds installs that have gone silent: a hook whose program is missing cannot report that itself.
func (e *checkRun) hosts() (findings []Finding, err error) {
	installs, err := install.List()
	for _, one := range installs {
		for _, path := range []string{one.Binary, one.Workspace} {
			if _, missing := os.Stat(path); missing != nil {
				findings = append(findings, found(Warning, "run `hone install "+one.Host+"` again",
					"the hooks in %s need %s, which is gone", one.Host, path))
			}
		}
		if one.Outdated != "" {
			findings = append(findings, found(Warning, "run `hone install "+one.Host+"` again",
				"the install in %s is out of date: %s", one.Host, one.Outdated))
		}
	}
	return findings, err
}
