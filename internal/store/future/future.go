// Package future runs work beside its caller.
package future

import "sync"

// Start begins work, and returns the wait for its result. A panic comes out of the wait.
func Start[T any](work func() T) (wait func() T) {
	wait = sync.OnceValue(work)
	go func() {
		defer func() { _ = recover() }() // OnceValue panics again for each caller.
		wait()
	}()
	return wait
}

// Try is Start for work that can fail.
func Try[T any](work func() (T, error)) (wait func() (T, error)) {
	var result T
	failure := Start(func() (err error) {
		result, err = work()
		return err
	})
	return func() (T, error) {
		err := failure()
		return result, err
	}
}
