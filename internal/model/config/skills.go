package config

// SkillFolders lists the folders of a workspace from which some host loads skills.
func SkillFolders() []string { return []string{"skills", ".claude/skills", ".agents/skills"} }

// SkillFolder is where a new skill goes. A coding agent finds those of a personal
// workspace through links, and those of a project only in a folder of its own.
func (c *Config) SkillFolder() string {
	folders := SkillFolders()
	switch {
	case c.Kind == Project && c.Host == ClaudeCode:
		return folders[1]
	case c.Kind == Project && c.Host == Codex:
		return folders[2]
	}
	return folders[0]
}
