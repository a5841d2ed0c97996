package projects

import (
	"path"
	"strings"
)

// workTreePath is what the path of a work tree that is gone says about its repository.
type workTreePath struct {
	// main is the repository's folder, where the path shows it.
	main string
	// names are its possible names otherwise, the likeliest first.
	names []string
}

// workTreeIn recognises the places where agents and editors put work trees.
func workTreeIn(dir string) (found workTreePath, ok bool) {
	parts := strings.Split(dir, "/")
	for i := 1; i < len(parts)-1; i++ {
		part := parts[i]
		previous := parts[i-1]
		owner := strings.Join(parts[:i], "/")
		rest := parts[i+1:]
		stem, endsInWorktrees := strings.CutSuffix(part, "worktrees")
		switch {
		case previous == "conductor" && part == "workspaces": // ~/conductor/workspaces/shop/TREE
			return workTreePath{names: rest[:1]}, true
		case !endsInWorktrees:
			continue
		case previous == ".codex" && len(rest) > 1 && isHome(path.Dir(owner)): // ~/.codex/worktrees/TREE/shop
			return workTreePath{names: rest[1:2]}, true
		case stem == "" && strings.HasPrefix(previous, "."): // shop/.claude/worktrees/TREE
			owner = path.Dir(owner)
		case strings.HasPrefix(stem, "."): // shop/.worktrees/TREE
		case stem != "": // shop.worktrees/TREE, shop-worktrees/TREE
			return workTreePath{main: owner + "/" + strings.TrimRight(stem, "-_.")}, true
		case !isHome(owner):
			continue // A plain worktrees folder may be inside a repository or beside several.
		}
		if isHome(owner) { // ~/.cursor/worktrees/shop/TREE
			return workTreePath{names: rest[:min(len(rest), 2)]}, true
		}
		return workTreePath{main: owner}, true
	}
	return workTreePath{}, false
}

// beforeBranch returns what is left of a path that ends in its branch's name, as those
// of work trees often do: /src/shop for /src/shop-fix-login, and /src/ for /src/fix-login.
func beforeBranch(dir, branch string) (rest string, ok bool) {
	if branch == "" {
		return "", false
	}
	for _, ending := range []string{branch, strings.ReplaceAll(branch, "/", "-"), path.Base(branch)} {
		rest, found := strings.CutSuffix(dir, ending)
		if found && strings.HasSuffix(rest, "/") {
			return rest, true
		}
		if trimmed := strings.TrimRight(rest, "-_."); found && trimmed != rest {
			return trimmed, true
		}
	}
	return "", false
}
