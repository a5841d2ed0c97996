package guard

import (
	"slices"
	"strings"
)

// Within limits a check to a folder, for a rule from an instruction file in that folder. "" is the top.
func (c Check) Within(folder string) Check {
	if folder == "" {
		return c
	}
	below := func(patterns List) List {
		patterns = slices.Clone(patterns)
		for i, pattern := range patterns {
			switch {
			case strings.HasPrefix(pattern, folder+"/"):
			case isAnchored(pattern):
				patterns[i] = folder + "/" + strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
			default:
				patterns[i] = folder + "/**/" + pattern
			}
		}
		return patterns
	}
	c.Write, c.Commit, c.In = below(c.Write), below(c.Commit), below(c.In)
	if len(c.Run) > 0 && len(c.In) == 0 {
		c.In = List{folder + "/**"}
	}
	return c
}
