package shell

import (
	"regexp"
	"strings"
)

// FromPowerShell rewrites the common forms of PowerShell so that Commands finds the programs that a line runs.
// The result is only for reading: conditions are dropped, and other syntax is left as it is.
func FromPowerShell(line string) string {
	escapes := strings.NewReplacer("`\r\n", "\\\n", "`", `\`, `\`, "/")
	unchanged := func(text string) string { return text }
	fixed := func(text string) func(string) string { return func(string) string { return text } }
	forms := []struct {
		pattern string
		rewrite func(string) string
	}{
		{`@'\r?\n(?s:.*?)\n'@|@"\r?\n(?s:.*?)\n"@`, func(here string) string { return Quote(strings.TrimSpace(here[2 : len(here)-2])) }},
		{`'[^']*'|&&|>&`, unchanged},
		{"\"(?:`(?s:.)|[^\"`])*\"|`\r\n|`(?s:.)|\\\\", escapes.Replace},
		// The start and the end of a block, and the call operator.
		{`\b(?:(?:if|elseif|while|foreach)\s*\((?:[^()]|\([^()]*\))*\)|else|try|catch|finally)\s*\{`, fixed("\n")},
		{`\$\{[^}]*\}`, unchanged},
		{`\}`, fixed("\n:")},
		{`&`, fixed(" ")},
		{`\*?>\s*\$null`, fixed(">/dev/null")},
		{`\b(?:Set|Push)-Location(?: -Path)?`, fixed("cd")},
	}
	var patterns []string
	for _, form := range forms {
		patterns = append(patterns, "("+form.pattern+")")
	}
	anyForm := regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
	return anyForm.ReplaceAllStringFunc(line, func(found string) string {
		for i, group := range anyForm.FindStringSubmatch(found)[1:] {
			if group != "" {
				return forms[i].rewrite(found)
			}
		}
		return found
	})
}
