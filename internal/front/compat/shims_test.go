package compat

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/text/shell"
)

func TestShimsNeverLoseAScript(t *testing.T) {
	folder := testenv.NewFolder(t)
	folder.Write("learn.py", "the old script")
	folder.Write("learn.py.orig", "an older one")
	folder.Write("main.py", "another program")
	for _, c := range []struct {
		name  string
		shims Shims
		want  string
	}{
		{"the first install", Shims{Dir: folder.Dir, Binary: "/bin/hone"}, "written"},
		{"the same again", Shims{Dir: folder.Dir, Binary: "/bin/hone"}, "current"},
		{"hone has moved", Shims{Dir: folder.Dir, Binary: "/opt/hone"}, "written"},
	} {
		shims, err := c.shims.Install()
		require.NoError(t, err, c.name)
		statuses := map[string]string{}
		for _, shim := range shims {
			statuses[filepath.Base(shim.Path)] = shim.Status
		}
		assert.Contains(t, shims[0].Hint, "export PYTHONPATH="+shell.Quote(folder.Dir), c.name)
		assert.Equal(t, c.want, statuses["learn.py"], c.name)
		assert.Equal(t, "skipped", statuses["main.py"], c.name)
		assert.Contains(t, folder.Read("learn.py"), c.shims.Binary, c.name)
	}
	assert.Equal(t, "another program", folder.Read("main.py"))
	assert.Equal(t, "an older one", folder.Read("learn.py.orig"))
	assert.Equal(t, "the old script", folder.Read("learn.py.orig2"))
	assert.NoFileExists(t, folder.Path("learn.py.orig3"), "a shim is not kept as an original")
}
