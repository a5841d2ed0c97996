package templates

import "embed"

// Skill is the SKILL.md that teaches an agent to use hone. {{hone}} and {{where}} are filled in for each host.
//
//go:embed skill.md
var Skill string

// OpenClawPlugin holds the plugin's files, in the folder openclaw. Its settings.js is written beside them.
//
//go:embed openclaw
var OpenClawPlugin embed.FS
