package personal

import (
	"fmt"
	"path/filepath"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/slot"
	"hone/internal/store/guidance"
	"hone/internal/store/workspace"
)

// ProjectRules returns what a workspace holds for the agent to read in one project and no other, or "".
func ProjectRules(w *workspace.Workspace, project string) string {
	if project == "" || !w.Editor.KeepsProjectFiles() {
		return ""
	}
	path := filepath.Join(w.Dir, change.ProjectFile(project))
	const readCharacters = 4 * guidance.ProjectFileCap // Markers take room in the file, and none in the answer.
	text := slot.WithoutMarkers(head(path, readCharacters))
	if text == "" {
		return ""
	}
	if runes := []rune(text); len(runes) > guidance.ProjectFileCap {
		text = string(runes[:guidance.ProjectFileCap])
		text = text[:strings.LastIndexByte(text, '\n')+1] + "(The rest did not fit here, and is in that file.)"
	}
	return fmt.Sprintf("The user's standing rules for the project %s, from %s:\n%s", project, path, text)
}
