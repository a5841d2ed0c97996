package cli

import (
	"slices"
	"strings"

	"hone/internal/app/setup"
	"hone/internal/loop/usercmd"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

func (c *call) printSetting(w *workspace.Workspace, forPeople func(config.Key)) error {
	keys, err := setup.Keys(w)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(keys, func(key config.Key) bool { return key.Name == c.arg(0) })
	if at < 0 {
		return config.Settable(c.arg(0))
	}
	return c.result(keys[at], func() { forPeople(keys[at]) })
}

func runConfigGet(c *call) error {
	return c.use(func(w *workspace.Workspace) error {
		return c.printSetting(w, func(key config.Key) { c.say("%s", key) })
	})
}

func runConfigSet(c *call) error {
	return c.use(func(w *workspace.Workspace) error {
		if value := strings.TrimSpace(c.arg(1)); c.arg(0) == string(usercmd.Model) && value != "" {
			agreed, err := c.agreeToModel(w, value)
			if err != nil {
				return err
			}
			if !agreed {
				return problem.Refused("%s was not set", usercmd.Model).Next("your agent can still reflect when you ask it to")
			}
		}
		warning, err := setup.Set(w, c.arg(0), c.arg(1))
		if err != nil {
			return err
		}
		if warning != "" {
			w.Warn(warning)
		}
		return c.printSetting(w, func(key config.Key) { c.say("%s: %s", key.Name, key) })
	})
}

func runConfigList(c *call) error {
	return c.use(func(w *workspace.Workspace) error {
		keys, err := setup.Keys(w)
		if err != nil {
			return err
		}
		return c.result(keys, func() {
			rows := [][]string{{"KEY", "VALUE", "MEANING"}}
			for _, key := range keys {
				rows = append(rows, []string{key.Name, cut(key.String(), 24), key.Help})
			}
			c.table(rows)
		})
	})
}
