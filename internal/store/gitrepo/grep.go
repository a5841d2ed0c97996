package gitrepo

import (
	"errors"
	"os/exec"
	"path"
	"strings"
)

// FilesContaining lists a commit's files below a folder that hold a text, among those whose names match a pattern.
func (r *Repo) FilesContaining(commit Hash, text, folder string, patterns []string) (paths []string, err error) {
	if commit == "" {
		return nil, nil
	}
	args := []string{"grep", "--no-color", "--no-recurse-submodules", "-l", "-z", "-F", "-e", text, string(commit), "--"}
	escaped := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(folder)
	for _, pattern := range patterns {
		args = append(args, ":(glob,icase)"+path.Join(escaped, "**", pattern))
	}
	out, err := r.git(args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil, nil // There is none.
	}
	for name := range strings.SplitSeq(out, "\x00") {
		if name != "" {
			paths = append(paths, strings.TrimPrefix(name, string(commit)+":"))
		}
	}
	return paths, err
}
