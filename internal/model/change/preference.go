package change

import (
	"encoding/json"
	"strings"
	"unicode"
)

// Naming is how hone knows whose preference something is.
type Naming string

// The namings.
const (
	ByIdentity Naming = "git"   // the git identity of whoever set it
	ByLogin    Naming = "login" // they had no git identity
	ByName     Naming = "given" // it was set for someone else
)

// Setting is what a change of kind Preference sets. With no Value, it takes the preference out.
type Setting struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Person string `json:"person"`
	Naming Naming `json:"naming"`
	// Displaced is what the mirror held under the key before hone owned it. A revert puts it back.
	Displaced json.RawMessage `json:"displaced,omitempty"`
}

// FoldKey makes "Package manager" and "package_manager" one key.
func FoldKey(key string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

// Name is the person without their address.
func (s *Setting) Name() string {
	name, _, _ := strings.Cut(s.Person, " <")
	return name
}

// SamePerson reports whether two settings are one person's. Someone with no
// git identity is taken for whoever has one, since that is usually a cron job or a new machine.
func (s *Setting) SamePerson(other *Setting) bool {
	_, address, _ := strings.Cut(s.Person, " <")
	_, otherAddress, _ := strings.Cut(other.Person, " <")
	switch {
	case len(address) > 1 && strings.EqualFold(address, otherAddress), strings.EqualFold(s.Name(), other.Name()):
		return true
	case s.Naming == ByName || other.Naming == ByName:
		return false
	}
	return s.Naming == ByLogin || other.Naming == ByLogin
}

// Rivals reports whether two settings cannot both be in force.
func (s *Setting) Rivals(other *Setting) bool {
	return FoldKey(s.Key) == FoldKey(other.Key) && s.SamePerson(other)
}

// Line is the setting as USER.md states it.
func (s *Setting) Line() string { return s.Key + ": " + s.Value + s.credit() }

func (s *Setting) credit() string {
	switch s.Naming {
	case ByIdentity:
		return " (set by " + s.Name() + ")"
	case ByName:
		return " (for " + s.Name() + ")"
	}
	return ""
}

// ValueIn reads the value from a line that someone has edited by hand.
func (s *Setting) ValueIn(body string) string {
	line := strings.TrimSuffix(strings.TrimPrefix(strings.Join(strings.Fields(body), " "), "- "), s.credit())
	return strings.TrimSpace(strings.TrimPrefix(line, s.Key+":"))
}
