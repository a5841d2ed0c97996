package host

import (
	_ "embed"
	"encoding/json"
	"fmt"
)

//go:embed plugin.js
var pluginRuntime string

const pluginHeading = `// ` + "`hone install %[1]s`" + ` writes this file, and replaces any edit.
// It decides nothing: each event goes to ` + "`hone hook %[1]s`" + `, and the answer comes back.
const host = %[1]q;
const binary = %[2]s;

`

// Plugin returns the OwnHooks of a host that loads one JavaScript file.
// The source may call ask(payload), which gives the answer of `hone hook`.
func Plugin(name, source string) func(binary string) []byte {
	return func(binary string) []byte {
		quoted, _ := json.Marshal(binary) // Any string can be encoded.
		return []byte(fmt.Sprintf(pluginHeading, name, quoted) + pluginRuntime + "\n" + source)
	}
}
