package procedure

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Parameter is a part of the commands that differs from one run to the next. The commands read it as a shell variable.
type Parameter struct {
	Name string
	// Seen holds the values that it had. About describes one whose values are not worth showing.
	Seen  []string
	About string
}

var (
	versionShape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v?\d+\.\d+\.\d+$`) })
	secretShape  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[REDACTED:[^\]]*\]`) })
)

// placeholder is a place in a command that a parameter fills.
type placeholder struct {
	span
	name string
}

type generaliser struct {
	calls        []*Call
	placeholders [][]placeholder
	parameters   []Parameter
	// named finds a parameter by the values that it had in the runs, so that one used twice has one name.
	named map[string]string
	// varied holds those values.
	varied [][]string
}

// generalise returns the command of each call with variables for what varied among the runs, or is sure to.
func generalise(calls []*Call, others []*run, request string) ([]string, []Parameter) {
	g := &generaliser{calls: calls, placeholders: make([][]placeholder, len(calls)), named: map[string]string{}}
	for i, call := range calls {
		if !strings.Contains(withoutMessage(call.line), "<<") {
			g.findSecrets(i)
		}
	}
	unmatched := g.compare(others)
	for _, parameter := range g.parameters {
		for _, i := range unmatched {
			if len(parameter.Seen) > 0 && len(parameter.Seen[0]) > 2 {
				g.fill(i, parameter.Seen[0], parameter.Name)
			}
		}
	}
	if len(others) == 0 {
		g.findVersion(request)
		g.findDate()
	}
	lines := make([]string, len(calls))
	for i, call := range calls {
		g.findMessage(i)
		lines[i] = withPlaceholdersFilled(call.line, g.placeholders[i])
	}
	return lines, slices.DeleteFunc(g.parameters, func(p Parameter) bool {
		return !slices.ContainsFunc(slices.Concat(g.placeholders...), func(b placeholder) bool { return b.name == p.Name })
	})
}

// withPlaceholdersFilled puts a variable in each blank, from the right so that the offsets hold.
func withPlaceholdersFilled(line string, placeholders []placeholder) string {
	slices.SortFunc(placeholders, func(a, b placeholder) int { return b.from - a.from })
	for _, b := range placeholders {
		variable := expansion(line[:b.from], b.name)
		rest := line[b.to:]
		if strings.HasSuffix(variable, "'") && strings.HasPrefix(rest, "'") { // Nothing is left to quote.
			variable = strings.TrimSuffix(variable, "'")
			rest = rest[1:]
		}
		line = line[:b.from] + variable + rest
	}
	return line
}

// parameter returns the name of the parameter with an identity, and adds it under a free name if it is new.
func (g *generaliser) parameter(identity string, p Parameter) string {
	if g.named[identity] == "" {
		base := p.Name
		for n := 2; slices.ContainsFunc(g.parameters, func(known Parameter) bool { return known.Name == p.Name }); n++ {
			p.Name = fmt.Sprint(base, "_", n)
		}
		g.named[identity] = p.Name
		g.parameters = append(g.parameters, p)
	}
	return g.named[identity]
}

func (g *generaliser) isFree(call int, at span) bool {
	return !slices.ContainsFunc(g.placeholders[call], func(b placeholder) bool { return b.from < at.to && at.from < b.to })
}

func (g *generaliser) put(call int, at span, name string) {
	if g.isFree(call, at) {
		g.placeholders[call] = append(g.placeholders[call], placeholder{at, name})
	}
}

func (g *generaliser) fill(call int, value, name string) {
	if line := g.calls[call].line; !strings.Contains(line, "<<") {
		for _, at := range occurrences(line, value) {
			g.put(call, at, name)
		}
	}
}

func (g *generaliser) findSecrets(call int) {
	line := g.calls[call].line
	for _, at := range secretShape().FindAllStringIndex(line, -1) {
		name := cmp.Or(labelBefore(line[:at[0]]), "SECRET")
		identity := "secret " + name + " " + g.calls[call].main().Program
		g.put(call, span{at[0], at[1]}, g.parameter(identity, Parameter{
			Name:  name,
			About: "a secret for `" + g.calls[call].main().Program + "`, which is not stored",
		}))
	}
}

// findVersion takes a version to be the one being shipped if the request names it, or several commands do.
func (g *generaliser) findVersion(request string) {
	for _, call := range g.calls {
		for _, value := range atomsOf(call.line) {
			if !versionShape().MatchString(value) {
				continue
			}
			users := 0
			for _, other := range g.calls {
				users += min(1, len(occurrences(other.line, value)))
			}
			if users > 1 || strings.Contains(request, value) {
				name := g.parameter("version", Parameter{Name: "VERSION", Seen: []string{value}})
				for i := range g.calls {
					g.fill(i, value, name)
				}
				return
			}
		}
	}
}

// findDate takes the day of the run, where it stands in a name, to be different next time.
func (g *generaliser) findDate() {
	for i, call := range g.calls {
		for _, layout := range []string{time.DateOnly, "20060102"} {
			// The agent's clock may be in another time zone.
			for _, shift := range []int{0, -1, 1} {
				if value := call.At.AddDate(0, 0, shift).Format(layout); len(occurrences(call.line, value)) > 0 {
					g.fill(i, value, g.parameter(value, Parameter{Name: "DATE", Seen: []string{value}}))
				}
			}
		}
	}
}

// findMessage leaves a message alone that is made of parameters, as "Release $VERSION" is.
func (g *generaliser) findMessage(call int) {
	if at, found := commitMessage(g.calls[call].line); found && g.isFree(call, at) {
		g.put(call, at, g.parameter("message", Parameter{Name: "MESSAGE", About: "the commit message"}))
	}
}

// compare finds what varied, and returns the calls that it could not lay beside those of every other run.
func (g *generaliser) compare(others []*run) (unmatched []int) {
	keysOf := func(calls []*Call) (keys []string) {
		for _, call := range calls {
			keys = append(keys, call.key())
		}
		return keys
	}
	variants := make([][]string, len(g.calls))
	for _, other := range others {
		theirs := slices.Concat(other.steps, other.checks)
		for i, j := range align(keysOf(g.calls), keysOf(theirs)) {
			if len(words(theirs[j].line)) == len(words(g.calls[i].line)) {
				variants[i] = append(variants[i], theirs[j].line)
			}
		}
	}
	var partial []int
	for i, call := range g.calls {
		switch {
		case call.Command == "" || call.main().Name() == "git add" || strings.Contains(call.line, "<<"):
		case len(variants[i]) == len(others):
			unmatched = append(unmatched, g.compareLine(i, variants[i])...)
		default:
			partial = append(partial, i)
		}
	}
	return append(unmatched, partial...)
}

// compareLine returns the call if it has a commit message, which may hold parameters but is none itself.
func (g *generaliser) compareLine(call int, variants []string) (unmatched []int) {
	line := g.calls[call].line
	message, hasMessage := commitMessage(line)
	theirWords := make([][]span, len(variants))
	for v, variant := range variants {
		theirWords[v] = words(variant)
	}
	for w, word := range words(line) {
		if hasMessage && word == message {
			unmatched = []int{call}
			continue
		}
		forms := []string{word.of(line)}
		for v, variant := range variants {
			forms = append(forms, theirWords[v][w].of(variant))
		}
		for _, d := range g.differences(forms) {
			at := span{word.from + d.at.from, word.from + d.at.to}
			// A different flag is a different command.
			if isFlag := forms[0][0] == '-' && !strings.Contains(forms[0][:d.at.from], "="); !isFlag && g.isFree(call, at) {
				p := Parameter{Name: nameFor(g.calls[call], line[:at.from], d.values), Seen: distinct(d.values)}
				g.put(call, at, g.parameter(strings.Join(d.values, "\x00"), p))
				g.varied = append(g.varied, d.values)
			}
		}
	}
	return unmatched
}

// differences compares the forms that one word took. It first takes out what is known to vary,
// so that orders-0301.dump is a database and a date, not a third thing.
func (g *generaliser) differences(forms []string) []difference {
	if len(distinct(forms)) == 1 || slices.Contains(forms, "") {
		return nil
	}
	for _, values := range g.varied {
		var before, after []string
		for i, form := range forms {
			if at := occurrences(form, values[i]); len(at) > 0 {
				before = append(before, form[:at[0].from])
				after = append(after, form[at[0].to:])
			}
		}
		if len(before) < len(forms) {
			continue
		}
		known := span{len(before[0]), len(before[0]) + len(values[0])}
		found := append(g.differences(before), difference{known, values})
		for _, d := range g.differences(after) {
			found = append(found, difference{span{known.to + d.at.from, known.to + d.at.to}, d.values})
		}
		return found
	}
	return newDifferences(forms)
}

func distinct(values []string) (kept []string) {
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}
