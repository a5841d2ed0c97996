package verdict

import (
	"slices"
	"time"
)

const (
	// Sessions that start within this time of each other tend to share a task, a branch and a state of the machine.
	workingDay = 12 * time.Hour
	// alike is the correlation assumed between the outcomes of one working day.
	// However many sessions a day has, they weigh less than 1/alike independent ones.
	alike = 0.25
)

// Session is one opportunity for a failure to occur.
type Session struct {
	Start  time.Time
	Failed bool
}

// Sessions are the opportunities of a period, oldest first.
type Sessions []Session

// Window counts the opportunities in a period, and those in which the failure occurred.
type Window struct {
	Opportunities int `json:"opportunities"`
	Failures      int `json:"failures"`
}

// Window counts the sessions.
func (list Sessions) Window() Window {
	w := Window{Opportunities: len(list)}
	for _, s := range list {
		if s.Failed {
			w.Failures++
		}
	}
	return w
}

func (w Window) share() float64 { return float64(w.Failures) / float64(max(1, w.Opportunities)) }

// weighed is a period's counts, and how many independent opportunities and failures they are worth.
type weighed struct {
	Window
	failures, opportunities float64
}

// weigh discounts the sessions of a busy day, since failures come in bursts.
func (list Sessions) weigh() weighed {
	w := weighed{Window: list.Window()}
	for len(list) > 0 {
		size := 1
		for size < len(list) && list[size].Start.Sub(list[0].Start) < workingDay {
			size++
		}
		weight := 1 / (1 + alike*float64(size-1))
		w.opportunities += weight * float64(size)
		w.failures += weight * float64(list[:size].Window().Failures)
		list = list[size:]
	}
	return w
}

// weighBaseline gives the last failure no weight. The period ends there because it was a failure,
// so counting it would overstate the old rate.
func (list Sessions) weighBaseline() weighed {
	counted := list
	for i, s := range slices.Backward(list) {
		if s.Failed {
			counted = slices.Concat(list[:i], list[i+1:])
			break
		}
	}
	w := counted.weigh()
	w.Window = list.Window()
	return w
}

// extended forecasts the period after more opportunities at the same rate, each of a weight.
func (w weighed) extended(more int, weight float64) weighed {
	share := w.share()
	w.Opportunities += more
	w.Failures += int(share * float64(more))
	w.opportunities += weight * float64(more)
	w.failures += share * weight * float64(more)
	return w
}

func (w weighed) posterior() *rate { return posterior(w.failures, w.opportunities) }
