package gitrepo

import (
	"strconv"
	"strings"
	"time"
)

// LineOrigin is the commit that wrote a line. It is zero for a line that is not committed.
type LineOrigin struct {
	Commit Hash
	When   time.Time
}

// LineOrigins returns the origin of each line of a tracked file as it is on disk. A change of white space does not count.
func (r *Repo) LineOrigins(path string) ([]LineOrigin, error) {
	out, err := r.git("blame", "--line-porcelain", "-w", "--no-textconv", "--", path)
	var origins []LineOrigin
	var origin LineOrigin
	startsRecord := true
	for line := range strings.SplitSeq(out, "\n") {
		key, value, _ := strings.Cut(line, " ")
		switch {
		case startsRecord:
			origin = LineOrigin{Commit: Hash(key)}
		case key == "committer-time":
			seconds, _ := strconv.ParseInt(value, 10, 64)
			origin.When = time.Unix(seconds, 0).UTC()
		case key == "filename":
			if strings.Trim(string(origin.Commit), "0") == "" {
				origin = LineOrigin{}
			}
			origins = append(origins, origin)
		}
		startsRecord = strings.HasPrefix(line, "\t")
	}
	return origins, err
}

// Removal is the commit that took a file or a folder away.
type Removal struct {
	Commit Hash
	When   time.Time
	// RenamedTo is where it went, or "" if it was deleted.
	RenamedTo string
}

// RemovalSince finds the last commit after since, on the checked-out branch, that deleted or renamed a path.
// It is zero if there is none.
func (r *Repo) RemovalSince(since Hash, path string) (Removal, error) {
	out, err := r.git("log", "-1", "--no-show-signature", "--no-follow", "--no-renames", "--diff-filter=D", "--no-patch",
		"--format=%H %ct", string(since)+"..HEAD", "--", literal(path))
	hash, committed, found := strings.Cut(out, " ")
	if err != nil || !found {
		return Removal{}, err
	}
	seconds, _ := strconv.ParseInt(committed, 10, 64)
	removal := Removal{Commit: Hash(hash), When: time.Unix(seconds, 0).UTC()}
	out, err = r.git("diff-tree", "-r", "-z", "-M", "--no-commit-id", "--name-status", "--diff-filter=R", hash)
	fields := strings.Split(out, "\x00")
	for i := 0; i+2 < len(fields) && removal.RenamedTo == ""; i += 3 {
		from, to := fields[i+1], fields[i+2]
		inside, isBelow := strings.CutPrefix(from, path)
		if isBelow && (inside == "" || inside[0] == '/') && strings.HasSuffix(to, inside) {
			removal.RenamedTo = strings.TrimSuffix(to, inside)
		}
	}
	return removal, err
}

// FilesNamed lists the files with one of some base names below a folder, tracked or not, less those that are ignored.
func (r *Repo) FilesNamed(folder string, names []string) ([]string, error) {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}
	for _, name := range names {
		args = append(args, ":(glob)**/"+name)
	}
	out, err := r.git(args...)
	var files []string
	for file := range strings.SplitSeq(out, "\x00") {
		if file != "" && (folder == "." || strings.HasPrefix(file, folder+"/")) {
			files = append(files, file)
		}
	}
	return files, err
}
