package guidance

import (
	"fmt"
	"path"
	"unicode/utf8"

	"hone/internal/external/host"
)

// FileCap is how much of one file reaches every agent that loads it.
type FileCap struct {
	// Characters is the cap in the unit of hone's budgets. Where a host counts bytes, each spare byte is one character.
	Characters int
	// counter is the host whose count of bytes sets the cap, if any does.
	counter *host.Profile
	// size and bytes are the file's length and what is left for it after the files above it.
	size, bytes int
}

// CapOf works out the cap for a file with some content.
func (e *Editor) CapOf(name string, content []byte) FileCap {
	limit := FileCap{Characters: e.Cap(name), size: utf8.RuneCount(content)}
	if e.IsUserLevel != nil && e.IsUserLevel() {
		return limit
	}
	for _, agent := range e.Agents() {
		if agent.ProjectBytes == nil || !e.LoadedBy(agent, name) {
			continue
		}
		bytes := max(agent.ProjectBytes(agent.Home())-e.bytesAbove(agent, name), 0)
		loaded := content[:min(bytes, len(content))]
		if characters := utf8.RuneCount(loaded) + bytes - len(loaded); characters < limit.Characters {
			limit = FileCap{Characters: characters, counter: agent, size: len(content), bytes: bytes}
		}
	}
	return limit
}

// bytesAbove is the size of the files that an agent loads from the folders above a file's own.
func (e *Editor) bytesAbove(agent *host.Profile, name string) (bytes int) {
	for folder := path.Dir(name); folder != "."; {
		folder = path.Dir(folder)
		for _, pattern := range e.patternsIn(agent, folder, "") {
			if above := path.Join(folder, pattern); !e.LeadsTo(above, name, false) {
				content, _ := e.OnDisk(above)
				bytes += len(content)
			}
		}
	}
	return bytes
}

// Excess words the size of a file that is over its cap, in the unit that the host counts.
func (c FileCap) Excess() string {
	if c.counter != nil {
		return fmt.Sprintf("%d bytes, over the %d that %s loads of it", c.size, c.bytes, c.counter.Title)
	}
	return fmt.Sprintf("%d characters, over the host's cap of %d", c.size, c.Characters)
}

// LoadedPart says how many characters are still loaded at each end of a file that is over its cap.
func (e *Editor) LoadedPart(name string, limit FileCap) (head, tail int) {
	if limit.counter != nil {
		return limit.Characters, 0
	}
	return e.Host.LoadedPart(name, limit.Characters)
}
