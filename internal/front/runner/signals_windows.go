package runner

import "os"

func forwardedSignals() []os.Signal { return []os.Signal{os.Interrupt} }

// forwardSignal has nothing to send: Windows gives Ctrl-C to every process on the console.
func forwardSignal(os.Signal, *os.Process) (stops bool) { return true }
