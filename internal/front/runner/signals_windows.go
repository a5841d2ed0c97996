package runner

import "os"

func passedSignals() []os.Signal { return []os.Signal{os.Interrupt} }

// pass has nothing to send: Windows gives Ctrl-C to every process on the console.
func pass(os.Signal, *os.Process) (stops bool) { return true }
