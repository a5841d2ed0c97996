package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// discardTypedAhead throws away what has been typed at a console and not yet read.
func discardTypedAhead(input *os.File) {
	_ = windows.FlushConsoleInputBuffer(windows.Handle(input.Fd()))
}
