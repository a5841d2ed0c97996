package host

// Setup says how hone is installed into a coding agent.
type Setup struct {
	// HooksFile is the JSON file in the host's home that lists hooks.
	HooksFile string
	Hooks     []Hook
	// RejectsBOM means that the host cannot read HooksFile past a byte order mark.
	RejectsBOM bool
	// AfterHooksMove is what the user must do when taking hone's hooks out moved theirs up the list.
	AfterHooksMove string

	// Instructions lists the user-level files in its home. It loads the first that has any text, or else the last.
	Instructions []string
	// Imports means that a line such as @/path in those files loads another file.
	Imports bool
	// FileCap returns the characters of an instruction file that it loads.
	FileCap func(home string) int
	// SharedSkills lists further folders, below the user's home, from which it loads skills.
	SharedSkills []string

	// Advise lists what the user must still do after an install.
	Advise func(Installed) []string
}

// Hook is an event at which the host calls hone.
type Hook struct {
	Event string
	// Matcher names the tools that the hook is for, joined by "|". Empty means all.
	Matcher string
	// Unlimited lifts the host's limit on the length of the answer.
	Unlimited bool
}

// Installed is the state of a host's settings after an install.
type Installed struct {
	Home, HooksPath string
	// Binary is hone's path and Workspace the workspace's, each quoted for a shell.
	Binary, Workspace string
	// Changed means that the install edited the hooks file.
	Changed bool
	// Setting returns a top-level value of the hooks file, as JSON.
	Setting func(key string) string
	// StartGroup and StartHandler are the positions of hone's SessionStart hook in the host's lists.
	StartGroup, StartHandler string
}
