package extract

import (
	"slices"
	"strings"
	"unicode"

	"hone/internal/model/lesson"
	"hone/internal/text/similarity"
)

// Statement is a note's text prepared for comparison.
type Statement struct {
	prose   lesson.Prose
	profile similarity.Profile
	// code holds its code spans, which prose does not tell apart.
	code []string
}

// StatementOf prepares a text. Logs call one person "user", "the owner" or nothing at all, so that word is left out.
func StatementOf(text string) Statement {
	text = WithoutSubject(text)
	s := Statement{prose: lesson.Read(text), profile: similarity.Of(text)}
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			s.code = append(s.code, part)
		}
	}
	return s
}

// WithoutSubject drops a leading word for the user.
func WithoutSubject(text string) string {
	for _, subject := range []string{"the user ", "the owner ", "user ", "owner ", "用户", "主人"} {
		if len(text) > len(subject) && strings.EqualFold(text[:len(subject)], subject) {
			return text[len(subject):]
		}
	}
	return text
}

// Says reports whether s states all that another does.
func (s Statement) Says(other Statement) bool {
	if s.extends(other) || other.extends(s) {
		return s.extends(other)
	}
	return (s.prose.Spaced() == other.prose.Spaced() && slices.Equal(s.code, other.code)) ||
		similarity.Covers(s.profile, other.profile)
}

// extends reports whether s is another statement with a further clause, such as its reason.
func (s Statement) extends(other Statement) bool {
	return s.prose.Length() >= other.prose.Length()+3 && strings.HasPrefix(s.prose.Spaced(), other.prose.Spaced()) &&
		slices.Equal(s.code[:min(len(s.code), len(other.code))], other.code)
}

// Resembles reports whether two statements make the same point in other words.
func (s Statement) Resembles(other Statement) bool {
	return similarity.Similarity(s.profile, other.profile) >= similarity.Same
}

// Touches reports whether two statements have any word in common, or are in scripts that cannot be compared.
func (s Statement) Touches(other Statement) bool {
	return sharedTerms(s, other) > 0 ||
		strings.ContainsFunc(s.prose.Spaced(), isWide) != strings.ContainsFunc(other.prose.Spaced(), isWide)
}

// Outdates reports whether s, said later, means that an earlier statement no longer holds.
func (s Statement) Outdates(earlier Statement) bool {
	shared := sharedTerms(s, earlier)
	if shared == 0 || earlier.Says(s) {
		return false
	}
	if similarity.Contradicts(s.profile, earlier.profile) {
		return true
	}
	ours := withoutChangeWords(s.prose)
	theirs := withoutChangeWords(earlier.prose)
	lead := 0
	for lead < min(len(ours), len(theirs)) && ours[lead] == theirs[lead] {
		lead++
	}
	if lead == min(len(ours), len(theirs)) {
		return false
	}
	subject := lesson.Read(strings.Join(ours[:lead], " ")).Length()
	// The same subject and verb with another figure: "the database listens on port 6432".
	if subject >= 3 && isFigure(ours[lead]) && isFigure(theirs[lead]) &&
		lesson.Read(strings.Join(ours[:lead], " ")).Has(valueWords) {
		return true
	}
	// A change that is announced, to the same subject: "backups now live on the new NAS".
	return s.prose.Has(changes) && subject >= 2 && shared >= 2 && 2*shared >= len(earlier.profile.Terms())
}

func withoutChangeWords(p lesson.Prose) []string {
	spaced := strings.NewReplacer(" now ", " ", " the ", " ", " 现 在 ", " ").Replace(p.Spaced())
	return strings.Fields(spaced)
}

func isFigure(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

func sharedTerms(a, b Statement) (shared int) {
	for _, term := range a.profile.Terms() {
		if _, found := slices.BinarySearch(b.profile.Terms(), term); found {
			shared++
		}
	}
	return shared
}
