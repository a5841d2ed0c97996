package projects

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"hone/internal/store/gitrepo"
)

// Trace is what a hook or a transcript says about where a conversation took place.
type Trace struct {
	// Dir may be gone, or on another machine.
	Dir string
	// Remote and Branch are git's, where the host recorded them.
	Remote, Branch string
}

// site is what a trace and the disk show together. Its paths have forward slashes.
type site struct {
	dir string
	// tree is the top of the work tree that holds dir, or else dir.
	tree string
	// main is the repository's own folder, of which tree may be a linked work tree.
	main           string
	remote, branch string
	// onDisk means that dir exists, and confirmed that git's own files gave tree and main.
	onDisk, confirmed bool
	inRepository      bool
}

func observe(trace Trace) site {
	dir, onDisk := resolve(trace.Dir)
	s := site{dir: dir, tree: dir, main: dir, onDisk: onDisk, remote: RemoteID(trace.Remote)}
	if trace.Branch != "HEAD" { // Claude Code also writes that outside a repository.
		s.branch = trace.Branch
	}
	s.inRepository = s.remote != "" || s.branch != ""
	if !filepath.IsAbs(filepath.FromSlash(dir)) {
		return s
	}
	repo, err := gitrepo.Discover(filepath.FromSlash(dir))
	if err != nil {
		return s
	}
	defer repo.Close()
	tree := filepath.ToSlash(repo.Root)
	if tree != dir && isHome(tree) {
		return s // A repository of dotfiles does not own every folder in the home.
	}
	remote := RemoteID(repo.OriginURL())
	_, isWorkTree := workTreeIn(dir)
	if !onDisk && !isWorkTree && differ(s.remote, remote) {
		return s // It was a repository of its own inside this one.
	}
	s.tree = tree
	s.main = filepath.ToSlash(mainFolder(repo))
	s.remote = remote
	s.confirmed = true
	s.inRepository = true
	return s
}

// resolve follows the links in as much of a path as exists.
func resolve(dir string) (resolved string, exists bool) {
	if !filepath.IsAbs(dir) {
		return path.Clean(strings.ReplaceAll(dir, `\`, "/")), false
	}
	dir = filepath.Clean(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return filepath.ToSlash(resolved), true
	}
	if dir == filepath.Dir(dir) {
		return filepath.ToSlash(dir), false
	}
	parent, _ := resolve(filepath.Dir(dir))
	return path.Join(parent, filepath.Base(dir)), false
}

// mainFolder is the same for every work tree of a repository.
func mainFolder(repo *gitrepo.Repo) string {
	if repo.GitDir == repo.CommonDir {
		return repo.Root
	}
	common := repo.CommonDir
	if resolved, err := filepath.EvalSymlinks(common); err == nil {
		common = resolved
	}
	if strings.HasPrefix(filepath.Base(common), ".") { // Usually .git, and sometimes .bare.
		return filepath.Dir(common)
	}
	return common
}

// name is what the site's project is called, unless another has that name.
func (s site) name() string { return strings.TrimSuffix(path.Base(s.main), ".git") }

// folderName is what releases that went by folder names called the site's project.
func (s site) folderName() string {
	if s.onDisk && s.confirmed && exists(s.main+"/.git") {
		return path.Base(s.main)
	}
	if s.onDisk {
		return path.Base(s.tree)
	}
	return path.Base(s.dir)
}

// isHome reports whether dir is a user's home folder, on this machine or another.
func isHome(dir string) bool {
	parent := path.Dir(dir)
	if dir == "/root" || parent == "/home" || parent == "/Users" || strings.HasSuffix(parent, ":/Users") {
		return true
	}
	home, _ := os.UserHomeDir()
	if path.Base(dir) != filepath.Base(home) {
		return false
	}
	home, _ = resolve(home)
	return dir == home
}

// exists is false for a relative path, which says nothing about this machine's current folder.
func exists(dir string) bool {
	dir = filepath.FromSlash(dir)
	_, err := os.Stat(dir)
	return err == nil && filepath.IsAbs(dir)
}

// below returns the path from top to dir, and false if dir is not top or inside it.
func below(top, dir string) (string, bool) {
	if dir == top {
		return "", true
	}
	return strings.CutPrefix(dir, top+"/")
}

// differ reports whether two remotes are both known and are not the same.
func differ(a, b string) bool { return a != "" && b != "" && a != b }

// RemoteID reduces a remote's address to host/owner/name, which is the same
// over https and ssh and holds no credential. A relative path gives "".
func RemoteID(address string) string {
	address = strings.TrimSpace(address)
	host, rest, hasColon := strings.Cut(address, ":")
	switch {
	case strings.HasPrefix(rest, "//"):
		parsed, err := url.Parse(address)
		if err != nil {
			return ""
		}
		address = parsed.Hostname() + parsed.Path
	case filepath.IsAbs(address):
		address = filepath.ToSlash(address)
	case hasColon: // git@host:owner/name
		address = host[strings.LastIndex(host, "@")+1:] + "/" + rest
	default:
		return ""
	}
	address = strings.TrimSuffix(path.Clean(address), ".git")
	return strings.ToLower(strings.TrimSuffix(address, "/"))
}
