package host

// UncutFileCap is the cap on an instruction file for a host that loads any length: more crowds out the work.
func UncutFileCap(string) int { return 40000 }

// Setup says how hone is installed into a coding agent.
type Setup struct {
	// HooksFile is the file in the host's home that has it call hone.
	HooksFile string
	// OwnHooks returns the whole of a HooksFile that is hone's alone, given hone's path.
	// Without it HooksFile is JSON that the user edits too, and Hooks are added to it.
	OwnHooks func(binary string) []byte
	Hooks    []Hook
	// FlatHooks means that HooksFile has "version": 1, and lists an event's handlers with no groups around them.
	FlatHooks bool
	// TimeoutsInMillis means that a handler's timeout is in milliseconds, not seconds.
	TimeoutsInMillis bool
	// FailsClosed means that the host blocks a call or a prompt whose hook cannot be run.
	FailsClosed bool
	// AllowsComments means that HooksFile may hold comments.
	AllowsComments bool
	// RejectsBOM means that the host cannot read HooksFile past a byte order mark.
	RejectsBOM bool
	// AfterHooksMove is what the user must do when taking hone's hooks out moved theirs up the list.
	AfterHooksMove string

	// Instructions lists the user-level files in its home. It loads the first that has any text, or else the last.
	Instructions []string
	// Imports means that a line such as @/path in those files loads another file.
	Imports bool
	// GuidanceByHook means that install leaves those files alone, and the hook at the start of a session gives all guidance.
	GuidanceByHook bool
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
	// StartGroup and StartHandler are the positions of the first of Hooks in the host's lists.
	StartGroup, StartHandler string
}

// AdviseNewSession is the Advise of a host that needs nothing but a new session.
func AdviseNewSession(title string) func(Installed) []string {
	return func(installed Installed) []string {
		if !installed.Changed {
			return nil
		}
		return []string{"Start a new " + title + " session, which loads the hooks and the rules."}
	}
}
