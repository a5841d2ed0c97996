package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// line is one of hone's own event lines.
type line struct {
	Type    string `json:"type"`
	At      string `json:"at"`
	Session string `json:"session"`
	Kind    string `json:"kind,omitempty"`
	Text    string `json:"text,omitempty"`
	Fix     string `json:"fix,omitempty"`
	Command string `json:"command,omitempty"`
	Exit    int    `json:"exit"`
	Output  string `json:"output,omitempty"`
}

// sampler invents an agent's days. A few troubles recur often, and most are rare.
type sampler struct {
	*rand.Rand
	troubles *rand.Zipf
	nouns    []string
}

func newSampler(seed uint64, troubles int) *sampler {
	random := rand.New(rand.NewPCG(seed, 1))
	return &sampler{random, rand.NewZipf(random, 1.05, 8, uint64(troubles)), strings.Fields(`
		invoice ledger cache queue router schema token bucket report widget session cursor parser worker export upload
		billing search avatar locale metric webhook cluster migration fixture gateway catalog thumbnail payroll tenant
		receipt sitemap banner coupon shipment calendar playlist comment profile sandbox backup roster survey ticket
		vendor refund manifest snapshot dashboard checkout inventory forecast archive mailbox contract quota audit`)}
}

// name is a word pair that depends on number alone.
func (s *sampler) name(number int, joint string) string {
	count := len(s.nouns)
	name := s.nouns[number%count] + joint + s.nouns[(number/count+number+1)%count]
	if number >= count*count {
		name += joint + s.nouns[number/count/count%count]
	}
	return name
}

func (s *sampler) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

// entry returns a line that becomes one entry.
func (s *sampler) entry() line {
	trouble := int(s.troubles.Uint64())
	if trouble%4 == 3 {
		return s.correction(trouble / 4)
	}
	failure := s.failure(trouble)
	if s.IntN(5) > 0 {
		failure.Type = "run"
		failure.Exit = 1
		failure.Fix = ""
		return failure
	}
	failure.Type = "log"
	failure.Kind = "error"
	failure.Text = failure.Command + " failed"
	return failure
}

func (s *sampler) failure(trouble int) line {
	forms := [][3]string{
		{"python3 scripts/NAME.py", "Traceback (most recent call last):\n  File \"/srv/app/scripts/NAME.py\", line LINE, in <module>\n    import NAME\nModuleNotFoundError: No module named 'NAME'", "pip install NAME"},
		{"node src/index.js", "node:internal/modules/cjs/loader:LINE\n  throw err;\nError: Cannot find module 'NAME'\n    at Module._resolveFilename (node:internal/modules/cjs/loader:LINE:15)", "pnpm add NAME"},
		{"npm install NAME", "npm error code E404\nnpm error 404 Not Found - GET https://registry.example.com/NAME\nnpm error 404  'NAME@*' is not in this registry.", "pnpm add @acme/NAME"},
		{"NAME --help", "bash: line 1: NAME: command not found", "npx NAME"},
		{"psql -c 'select * from NAME'", "ERROR:  relation \"NAME\" does not exist\nLINE 1: select * from NAME", "Run the migrations before querying NAME"},
		{"make NAME", "make: *** No rule to make target 'NAME'.  Stop.", "just NAME"},
		{"git checkout NAME", "error: pathspec 'NAME' did not match any file(s) known to git", "git fetch origin NAME"},
	}
	form := forms[trouble%len(forms)]
	fill := strings.NewReplacer("NAME", s.name(trouble/len(forms), "_"), "LINE 1", "LINE 1", "LINE", fmt.Sprint(1+s.IntN(900)))
	return line{Command: s.pick("", "", "cd /srv/app && ") + fill.Replace(form[0]), Output: fill.Replace(form[1]), Fix: fill.Replace(form[2])}
}

func (s *sampler) correction(trouble int) line {
	subject := s.name(trouble, " ")
	other := s.name(trouble*7+3, "-")
	wordings := [][]string{
		{"Read the %s from %s, never from the old copy", "Always read the %s from %s and not from the old copy"},
		{"Ask before changing the %s in %s", "Do not change the %s in %s without asking"},
		{"Keep the %s out of %s commits", "The %s must stay out of %s commits"},
		{"%s 要先写到 %s 里再发布", "发布之前先把 %s 写到 %s 里"},
	}
	return line{Type: "log", Kind: "correction", Text: s.pick("", "No. ", "Again: ") + fmt.Sprintf(s.pick(wordings[trouble%len(wordings)]...), subject, other)}
}

// turn returns a request that the user typed, which becomes no entry.
func (s *sampler) turn() line {
	wording := s.pick("Add the %s to the %s page and open a pull request", "Find out why the %s is slow since the %s release",
		"Write tests for the %s, then look at %s", "看一下 %s 和 %s 的状态")
	return line{Type: "user", Text: fmt.Sprintf(wording, s.name(s.IntN(3000), " "), s.name(s.IntN(3000), "-"))}
}

func (s *sampler) success() line {
	name := s.name(s.IntN(3000), "_")
	return line{Type: "run", Command: s.pick("git status", "ls src/"+name, "pnpm test "+name, "go build ./...", "rg "+name+" src", "cat docs/"+name+".md", "docker compose ps")}
}

func (s *sampler) dailyLog(day string) string {
	text := "# " + day + "\n"
	for range 2 + s.IntN(3) {
		text += "\n## " + s.name(s.IntN(3000), " ") + "\n"
		for range 3 + s.IntN(5) {
			text += fmt.Sprintf(s.pick("- Checked the %s against %s; nothing new.\n", "- Looking into why the %s is slow after the %s release.\n",
				"- TODO: move the %s to %s tomorrow.\n", "- Ran the %s tests on %s, all green.\n", "- 检查了 %s 和 %s 的状态，一切正常。\n"),
				s.name(s.IntN(3000), " "), s.name(s.IntN(3000), "-"))
		}
	}
	return text
}
