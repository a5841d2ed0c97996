package capture

import (
	"fmt"
	"strings"

	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

// Long output and commands keep this much of each end.
const (
	keptHead = 4 << 10
	keptTail = 8 << 10
	// keptWhole leaves room for the note of a cut, so that text is not cut twice.
	keptWhole = keptHead + keptTail + 512
)

// shorten cuts long tool text to its head and tail. It redacts first, with a
// margin, so that the cut cannot leave half of a secret unrecognised.
func shorten(w *workspace.Workspace, text string) string {
	const margin = 16 << 10
	if len(text) <= keptWhole {
		return text
	}
	size := len(text)
	if size > keptHead+keptTail+2*margin {
		text = text[:keptHead+margin] + "\n" + text[size-keptTail-margin:]
	}
	if text = w.Secrets.Redact(text); len(text) <= keptWhole {
		return text
	}
	return fmt.Sprintf("%s\n[... hone cut about %d bytes ...]\n%s",
		strings.ToValidUTF8(text[:keptHead], ""), size-keptHead-keptTail, strings.ToValidUTF8(text[len(text)-keptTail:], ""))
}

// firstBytes and lastBytes redact before they cut, so that no half of a secret is left.
func firstBytes(w *workspace.Workspace, text string, size int) string {
	if len(text) <= size {
		return text
	}
	text = w.Secrets.Redact(shorten(w, text))
	return strutil.ClipBytes(text, size-len("…")) + "…"
}

func lastBytes(w *workspace.Workspace, text string, size int) string {
	if len(text) <= size {
		return text
	}
	text = w.Secrets.Redact(shorten(w, text))
	return "…" + strings.ToValidUTF8(text[max(len(text)-size+len("…"), 0):], "")
}
