package verify

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/event"
	"hone/internal/store/history"
	"hone/internal/store/index"
)

// sighting is what the sessions show of one change. It is kept until there is new activity.
type sighting struct {
	// Opportunity says what was counted. It is empty for a change that is tied to no pattern.
	Opportunity string
	AnySession  bool
	Visits      visitList // from the start of the baseline on
}

// stamp differs whenever the timeline may. What is dated in the future does not count yet.
func (v *Verifier) stamp() string {
	return fmt.Sprint(v.view.W.Index.Marks().Revision, min(v.view.W.Now.UnixMicro(), v.lastCapture.UnixMicro()))
}

func (v *Verifier) timeline() (t *timeline, err error) {
	if v.read == nil {
		if t, err = readTimeline(v.view.W.Index, v.view.W.Now); err != nil {
			return nil, err
		}
		v.read = t
	}
	return v.read, nil
}

func (v *Verifier) sight(s history.ChangeState) (sighting, error) {
	committed := s.Applied.Committed
	days := v.view.W.Config.WindowDays
	stamp := event.SourceID(v.stamp(), wordingOf(s), fmt.Sprint(committed.Unix(), days))
	return index.Remember(v.view.W.Index, "sighting "+s.ID, stamp, func() (seen sighting, err error) {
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
		seen.Visits, seen.AnySession = t.visits(subject)
		start := baselineStart(seen.Visits, committed, days)
		seen.Visits = slices.DeleteFunc(seen.Visits, func(v visit) bool { return !v.start.After(start) })
		seen.Opportunity = subject.describe()
		return seen, nil
	})
}

// visitList is stored in a few bytes a visit, since an old rule has thousands.
// Each is a varint of the time since the last, with its flags in the low bits.
type visitList []visit

func (v *visit) flags() []*bool { return []*bool{&v.watched, &v.chance, &v.failed, &v.otherwiseFailed} }

func (list visitList) MarshalText() ([]byte, error) {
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
	return base64.StdEncoding.AppendEncode(nil, packed), nil
}

func (list *visitList) UnmarshalText(text []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, text)
	for last := int64(0); len(packed) > 0; {
		value, size := binary.Varint(packed)
		if size <= 0 {
			return errors.New("the visits are damaged")
		}
		var v visit
		for _, flag := range slices.Backward(v.flags()) {
			*flag = value&1 == 1
			value = value >> 1
		}
		last += value
		v.start = time.UnixMicro(last)
		packed = packed[size:]
		*list = append(*list, v)
	}
	return err
}
