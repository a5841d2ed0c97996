package install

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hone/internal/text/shell"
)

// hookSeconds is far more than a hook takes. Codex allows SessionEnd less.
const hookSeconds, endSeconds = 5, 3

const (
	// versionKey is the setting that a file of flat hooks must have.
	versionKey = "version"
	// neverFails ends the command for a host that fails closed, in sh and in PowerShell.
	neverFails = "; exit 0"
)

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
	// ContextLimit is in tokens, and only Codex knows it. Zero is no limit.
	ContextLimit *int `json:"additionalContextLimit,omitempty"`
}

// flatHandler stands in the place of a group.
type flatHandler struct {
	Command string `json:"command"`
	Matcher string `json:"matcher,omitempty"`
	Timeout int    `json:"timeout"`
}

// hookPlace is where a handler stands in a host's settings. group and handler are positions in lists.
// A flat handler has only the first.
type hookPlace struct{ event, group, handler string }

func (h hookPlace) groupPath(more ...string) []string {
	return append([]string{"hooks", h.event, h.group}, more...)
}

func (h hookPlace) handlerPath(more ...string) []string {
	if h.handler == "" {
		return h.groupPath(more...)
	}
	return append(h.groupPath("hooks", h.handler), more...)
}

func (p *Plan) addHooks(hooks *settings) {
	command := shell.Path(p.Binary) + " hook " + p.Host
	if p.agent.Setup.FailsClosed {
		command += neverFails
	}
	if p.agent.Setup.FlatHooks && hooks.get(versionKey) == nil {
		hooks.set(1, versionKey)
	}
	for _, wanted := range p.agent.Setup.Hooks {
		event := wanted.Event
		handler := hookHandler{Type: "command", Command: command, Timeout: hookSeconds}
		if wanted.Unlimited {
			handler.ContextLimit = new(0)
		}
		if event == "SessionEnd" {
			handler.Timeout = endSeconds
		}
		if p.agent.Setup.TimeoutsInMillis {
			handler.Timeout *= 1000
		}
		group := hookGroup{Matcher: wanted.Matcher, Hooks: []hookHandler{handler}}
		// Codex trusts hooks by position, so hone's goes last and is then updated where it stands.
		own := p.ownHooks(hooks, event)
		if len(own) == 0 && p.agent.Setup.FlatHooks {
			hooks.add(flatHandler{command, wanted.Matcher, handler.Timeout}, "hooks", event)
		} else if len(own) == 0 {
			hooks.add(group, "hooks", event)
		}
		for _, at := range own {
			if path := at.handlerPath("command"); hooks.get(path...).Text() != command {
				hooks.set(command, path...)
			}
		}
		if missing := unmatchedTools(hooks, own, wanted.Matcher); len(own) > 0 && len(missing) > 0 {
			widenMatcher(hooks, own[0], missing, group)
		}
	}
	if file, _ := hooks.read(hooks.path); file != nil && p.agent.Setup.RejectsBOM {
		file.after = bytes.TrimPrefix(file.after, []byte(byteOrderMark))
	}
}

// unmatchedTools lists the tools of a wanted matcher for which the host would call none of the handlers.
func unmatchedTools(hooks *settings, handlers []hookPlace, wanted string) []string {
	if wanted == "" {
		return nil
	}
	return slices.DeleteFunc(strings.Split(wanted, "|"), func(tool string) bool {
		return slices.ContainsFunc(handlers, func(at hookPlace) bool {
			matcher := hooks.get(at.groupPath("matcher")...).Text()
			matches, _ := regexp.MatchString("^(?:"+matcher+")$", tool) // A malformed matcher matches nothing.
			return matches || matcher == "" || matcher == "*"
		})
	})
}

// widenMatcher has the host call hone for more tools. If the group also holds handlers of the user's,
// those keep their matcher, and the further tools get a group of their own.
func widenMatcher(hooks *settings, at hookPlace, tools []string, group hookGroup) {
	group.Matcher = strings.Join(tools, "|")
	if len(hooks.get(at.groupPath("hooks")...).Children()) > 1 {
		hooks.add(group, "hooks", at.event)
		return
	}
	path := at.groupPath("matcher")
	hooks.set(hooks.get(path...).Text()+"|"+group.Matcher, path...)
}

// hooksWhere returns the places of an event's handlers whose command passes a test.
func hooksWhere(hooks *settings, event string, test func(command string) bool) (places []hookPlace) {
	for _, group := range hooks.get("hooks", event).Children() {
		if test(group.Get("command").Text()) {
			places = append(places, hookPlace{event: event, group: group.Key})
		}
		for _, handler := range group.Get("hooks").Children() {
			if test(handler.Get("command").Text()) {
				places = append(places, hookPlace{event, group.Key, handler.Key})
			}
		}
	}
	return places
}

// ownHooks finds hone's handlers, wherever the binary was. A line that does more than call hone is the user's.
func (p *Plan) ownHooks(hooks *settings, event string) []hookPlace {
	program := regexp.MustCompile(`^('[^']*/hone[^/']*'|([A-Za-z]:|/)?"[^"]*/hone[^/"]*"|([^\s;&|]*/)?hone[^\s/;&|]*)$`)
	return hooksWhere(hooks, event, func(command string) bool {
		word, callsHook := strings.CutSuffix(strings.TrimSuffix(command, neverFails), " hook "+p.Host)
		// The first release put a whole path in double quotes on Windows.
		written := []string{shell.Path(p.Binary), shell.Path(p.receipt.Binary), `"` + filepath.ToSlash(p.receipt.Binary) + `"`}
		return callsHook && (slices.Contains(written, word) || program.MatchString(word))
	})
}

// removeHook takes the handler's group too if it has no other, since a matcher alone is of no use.
func removeHook(hooks *settings, at hookPlace) {
	if len(hooks.get(at.groupPath("hooks")...).Children()) == 1 {
		hooks.remove(at.groupPath()...)
	} else {
		hooks.remove(at.handlerPath()...)
	}
}
