// Package gemini describes Gemini CLI: its folders, hooks and transcripts.
package gemini

import (
	"os"
	"path/filepath"
	"slices"

	"hone/internal/external/host"
	"hone/internal/external/transcript"
	"hone/internal/model/change"
	"hone/internal/text/jsonedit"
	"hone/internal/text/textfile"
)

const (
	homeVar      = "GEMINI_CLI_HOME"
	instructions = "GEMINI.md"
)

// Profile describes Gemini CLI.
func Profile() *host.Profile {
	return &host.Profile{
		Name:    "gemini",
		Title:   "Gemini CLI",
		Home:    home,
		HomeVar: homeVar,
		Program: "gemini",
		Setup: &host.Setup{
			HooksFile: "settings.json",
			Hooks: []host.Hook{
				{Event: "SessionStart"},
				{Event: "BeforeAgent"},
				{Event: "BeforeTool", Matcher: "run_shell_command|write_file|replace"},
				{Event: "AfterTool"},
				{Event: "AfterAgent"},
				{Event: "SessionEnd"},
			},
			TimeoutsInMillis: true,
			FailsClosed:      true,
			AllowsComments:   true,
			Instructions:     []string{instructions},
			FileCap:          host.UncutFileCap,
			SharedSkills:     []string{".agents/skills"},
			Advise:           advise,
		},
		Loads:          []string{change.Agents},
		ProjectFiles:   projectFiles,
		ProjectImports: true,
		// No flag switches hooks or tools off, but the settings of a trusted folder do.
		OneShot: host.OneShot{
			Command: func(string) []string { return []string{"gemini", "-e", "none", "--allowed-mcp-server-names", "none"} },
			Env:     []string{"GEMINI_CLI_TRUST_WORKSPACE=true"},
			Files:   map[string]string{".gemini/settings.json": `{"hooksConfig":{"enabled":false},"tools":{"core":[]},"skills":{"enabled":false}}`},
		},
		LoadedPart:    host.HeadOnly,
		ProjectSkills: ".agents/skills",
		History:       history,
		OwnsLine:      func(has transcript.Shape) bool { return bool(has.SessionID && has.ProjectHash) },
		ReadLine:      readLine,
		PrepareReader: findProject,
		CatchUp:       withSubagents,
		ReadEvent:     readEvent,
		Answer:        answerOf,
	}
}

func home() string { return filepath.Join(host.HomeFolder(homeVar, ""), ".gemini") }

// projectFiles adds the names that the user's settings give in context.fileName, as one name or a list.
func projectFiles(func(string) bool) []string {
	content, _ := os.ReadFile(filepath.Join(home(), "settings.json"))
	settings, _ := jsonedit.Read([]byte(textfile.Decode(content))) // Install reports settings that cannot be read.
	named := settings.Get("context", "fileName")
	files := []string{instructions}
	for _, name := range append([]*jsonedit.Node{named}, named.Children()...) {
		if file := name.Text(); file != "" && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

func history(home string) (places []string) {
	projects, _ := os.ReadDir(filepath.Join(home, "tmp"))
	for _, project := range projects {
		places = append(places, filepath.Join(home, "tmp", project.Name(), "chats"))
	}
	return places
}

func advise(installed host.Installed) []string {
	todo := host.AdviseNewSession("Gemini CLI")(installed)
	config, _ := jsonedit.Read([]byte(installed.Setting("hooksConfig"))) // Most settings have none.
	if config.Get("enabled").Raw() == "false" {
		todo = append(todo, "Take hooksConfig.enabled out of "+installed.HooksPath+": while it is false, hone sees nothing.")
	}
	return todo
}
