package verify

import (
	"encoding/binary"
	"slices"
	"time"

	"hone/internal/loop/review"
	"hone/internal/store/history"
	"hone/internal/store/index"
)

// sessionData is what the sessions show of one change. It is cached until there is new activity.
type sessionData struct {
	// Opportunity says what was counted. It is empty for a change that is tied to no pattern.
	Opportunity string
	AnySession  bool
	AboutRuns   bool
	Samples     []byte // an encoded sampleList, from the start of the baseline on
}

// timelineInputs differ whenever the timeline may. What is dated in the future does not count yet.
func (v *Verifier) timelineInputs() []int64 {
	return []int64{v.view.W.Index.Marks().Revision, min(v.view.W.Now.UnixMicro(), v.lastCapture.UnixMicro())}
}

func (v *Verifier) timeline() (t *timeline, err error) {
	if v.cachedTimeline == nil {
		if t, err = readTimeline(v.view.W.Index, v.view.W.Now); err != nil {
			return nil, err
		}
		v.cachedTimeline = t
	}
	return v.cachedTimeline, nil
}

func (v *Verifier) sessionsOf(s history.ChangeState) (sessionData, error) {
	committed := s.Applied.Committed
	days := v.view.W.Config.WindowDays
	attempts := v.attemptsOn(s.ID)
	// Readings, attempts and a rule's evidence only grow.
	key := index.NewKey("sighting "+s.ID, v.timelineInputs(), wordingOf(s), committed.Unix(), days,
		len(v.read), len(attempts), len(s.Evidence))
	return index.Cached(v.view.W.Index, key, func() (seen sessionData, err error) {
		patterns, err := v.view.PatternsOf(s.Record)
		if len(patterns) == 0 {
			return seen, err
		}
		failure, err := review.AboutPatternsOf(v.view, s.Record, "failure", failureOf)
		if err != nil {
			return seen, err
		}
		t, err := v.timeline()
		if err != nil {
			return seen, err
		}
		subject := subjectOf(failure, patterns, wordingOf(s), s.Project)
		subject.attempts = attempts
		samples, anySession := t.samples(subject, v.read)
		start := baselineStart(samples, committed, days)
		seen.Samples = slices.DeleteFunc(samples, func(v sample) bool { return !v.start.After(start) }).encode()
		seen.AnySession = anySession
		seen.AboutRuns = subject.AboutRuns
		seen.Opportunity = subject.describe()
		return seen, nil
	})
}

// sampleList is stored in a few bytes a sample, since an old rule has thousands. Each is a varint of the time since
// the previous one, with its flags in the low bits.
type sampleList []sample

func (v *sample) flags() []*bool {
	return []*bool{&v.captured, &v.opportunity, &v.failed, &v.otherwiseFailed, &v.unread}
}

func (list sampleList) encode() []byte {
	var packed []byte
	var last int64
	for _, v := range list {
		value := v.start.UnixMicro() - last
		for _, flag := range v.flags() {
			value <<= 1
			if *flag {
				value |= 1
			}
		}
		packed = binary.AppendVarint(packed, value)
		last = v.start.UnixMicro()
	}
	return packed
}

func (s sessionData) samples() (list sampleList) {
	packed := s.Samples
	for last := int64(0); len(packed) > 0; {
		value, size := binary.Varint(packed)
		var v sample
		for _, flag := range slices.Backward(v.flags()) {
			*flag = value&1 == 1
			value >>= 1
		}
		last += value
		v.start = time.UnixMicro(last)
		packed = packed[size:]
		list = append(list, v)
	}
	return list
}
