package templates

import "embed"

// Skill holds, in the folder skill, the SKILL.md that teaches an agent to use hone, and its reference files.
// {{hone}} and {{where}} are filled in for each host.
//
//go:embed skill
var Skill embed.FS

// OpenClawPlugin holds the plugin's files, in the folder openclaw. Its settings.js is written beside them.
//
//go:embed openclaw
var OpenClawPlugin embed.FS
