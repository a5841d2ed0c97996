package preference

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/review"
	"hone/internal/model/change"
)

func TestWhichSettingsAreAboutOneMatter(t *testing.T) {
	parse := func(line string) *change.Setting {
		key, value, _ := strings.Cut(line, "=")
		return &change.Setting{Key: key, Value: value}
	}
	for _, c := range []struct {
		a, b          string
		surely, maybe bool
	}{
		{"npm_or_pnpm=pnpm", "package_manager=npm", true, true},
		{"spaces_or_tabs=tabs", "indent=Spaces", true, true},
		{"language=Chinese", "Reply Language=English", true, true},
		{"timezone=UTC", "tz=CET", true, true},
		{"bash_or_python=python", "shell=bash", false, true},
		{"emacs_or_vim=vim", "editor=emacs with evil", false, true},
		{"installer=use yarn", "package_manager=npm", false, true},
		{"editor=vim", "default_editor=nano", false, true},
		{"editor=vim", "package_manager=npm", false, false},
		{"reply_length=short", "reply_tone=warm", false, false},
	} {
		assert.Equal(t, c.surely, isSameMatter(parse(c.a), parse(c.b)), "%s, %s", c.a, c.b)
		assert.Equal(t, c.maybe, mayBeSameMatter(parse(c.b), parse(c.a)), "%s, %s", c.a, c.b)
	}
}

func TestAValueUnderAnotherKeyReplacesOrWarns(t *testing.T) {
	e := testreview.New(t)
	set := func(request Request) (update Update) {
		require.NoError(t, review.Update(e.W, func(tx *review.Tx) (err error) {
			update, err = Set(tx, request)
			return err
		}))
		return update
	}
	set(Request{Key: "package_manager", Value: "npm"})
	inferred := Infer("I prefer pnpm over npm")[0]
	assert.Equal(t, "package_manager", KeyFor(e.View(), inferred))
	inferred.Person = "guest"
	assert.Equal(t, "npm_or_pnpm", KeyFor(e.View(), inferred), "another person's value is no rival")

	notes := set(Request{Key: "installer", Value: "yarn"}).Notes
	assert.Contains(t, strings.Join(notes, "\n"), "`hone pref unset package_manager`")
	assert.Len(t, List(e.View(), ""), 2, "an explicit order removes nothing under another key")
}
