package shell

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCommandsKeepWhatTheLineSetsUp(t *testing.T) {
	for line, want := range map[string]Command{
		"cd a && cd ../b && ls":            {Layers: [][]string{{"ls"}}, Dir: "b"},
		"(cd a); ls":                       {Layers: [][]string{{"ls"}}},
		"export A=1; B='2 3' ls":           {Layers: [][]string{{"ls"}}, Variables: []string{"A=1", "B=2 3"}},
		"sudo npx tsc@5":                   {Layers: [][]string{{"sudo", "npx", "tsc@5"}, {"npx", "tsc@5"}, {"tsc"}}},
		"cat >a 2>&1 <<'EOF'\nrm b\nEOF":   {Layers: [][]string{{"cat"}}, Outputs: []string{"a"}, Input: "rm b\n"},
		"say \"$(cat <<EOF\nhi\nEOF\n)\"":  {Layers: [][]string{{"say", "hi"}}},
		"cd /a && bash -c 'cd b && ls -l'": {Layers: [][]string{{"ls", "-l"}}, Dir: "/a/b"},
	} {
		commands := Commands(line)
		assert.Equal(t, want, commands[len(commands)-1], line)
	}
	assert.Empty(t, Commands("echo 'unclosed; rm a"))
}
