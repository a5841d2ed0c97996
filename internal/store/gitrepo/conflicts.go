package gitrepo

import "strings"

// Conflict holds the versions of a file that git could not merge. A hash is none where that side has no such file.
type Conflict struct{ Base, Ours, Theirs Hash }

// Conflicts returns the unmerged files, by path.
func (r *Repo) Conflicts() (map[string]Conflict, error) {
	conflicts := map[string]Conflict{}
	out, err := r.git("ls-files", "--unmerged", "-z")
	for record := range strings.SplitSeq(out, "\x00") {
		details, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(details) // mode, hash, stage
		if len(fields) != 3 {
			continue
		}
		conflict := conflicts[name]
		switch hash := Hash(fields[1]); fields[2] {
		case "1":
			conflict.Base = hash
		case "2":
			conflict.Ours = hash
		case "3":
			conflict.Theirs = hash
		}
		conflicts[name] = conflict
	}
	return conflicts, err
}

// MarkResolved stages an unmerged file as it is on disk.
func (r *Repo) MarkResolved(path string) error {
	_, err := r.git("add", "--", literal(path))
	return err
}

// Continue goes on with the user's merge, rebase, cherry-pick or revert, with git's own message.
// The commit is theirs, so their hooks run.
func (r *Repo) Continue(operation string) error {
	_, err := r.run(call{args: []string{operation, "--continue"}, env: []string{"GIT_EDITOR=true"}, hooks: true})
	return err
}
