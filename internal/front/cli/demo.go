package cli

import (
	"cmp"
	"os"
	"os/exec"
	"strings"

	"hone/internal/front/demo"
)

func demoCommand() command {
	return command{name: "demo", args: "[DIR]", summary: "show hone at work on invented history, in a scratch folder", example: "demo", run: runDemo}
}

func runDemo(c *call) error {
	var writeErr error
	tell := func(colour style, text string) {
		if !c.asJSON {
			c.sayIn(colour, "\n%s", text)
			writeErr = cmp.Or(writeErr, c.flush())
		}
	}
	audience := demo.Audience{
		Narrate: func(text string) { tell(yellow, "## "+text) },
		Explain: func(text string) { tell(plain, text) },
		Typed: func(words []string) {
			quoted := make([]string, len(words))
			for i, word := range words {
				quoted[i] = shellWord(word)
			}
			tell(bold, "$ "+strings.Join(quoted, " "))
		},
	}
	if !c.asJSON {
		audience.Output = c.App.Writer
	}
	dir, err := demo.Play(c.arg(0), c.options.Now, audience)
	if err := cmp.Or(err, writeErr); err != nil {
		return err
	}
	return c.result(struct {
		Workspace string `json:"workspace"`
	}{dir}, func() {
		c.say("\nThe workspace is %s. Delete it when you are done.", dir)
		c.say("A proposal is still waiting there. To decide on it: %s -C %s review", howCalled(), shellWord(dir))
		c.say("To open the page: %s -C %s ui", howCalled(), shellWord(dir))
	})
}

// howCalled is what to type to run this program again.
func howCalled() string {
	self, _ := os.Executable()
	if strings.Contains(self, "go-build") {
		return "go run ./cmd/hone"
	}
	if _, err := exec.LookPath("hone"); err == nil {
		return "hone"
	}
	return shellWord(self)
}
