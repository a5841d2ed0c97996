package verify

import (
	"encoding/binary"
	"time"

	"hone/internal/model/session"
	"hone/internal/store/index"
)

// storedTimeline is a timeline as the index keeps it, so that a cycle reads only what has happened since the last.
type storedTimeline struct {
	// Arrivals is the index's value when the timeline was read.
	Arrivals      int64
	Last          time.Time
	Moments       []byte
	Sessions      []session.Session
	Uses          [][]string
	Names         names
	ActivePeriods []activePeriod
}

// readTimeline returns all that happened until a time. It starts afresh unless the past is as it was when it was stored.
func readTimeline(x *index.Index, until time.Time) (*timeline, error) {
	arrivals, err := x.Arrivals()
	if err != nil {
		return nil, err
	}
	key := index.NewKey("timeline", x.Marks().Groupings, x.Marks().Removals)
	t := &timeline{names: names{"": 0}}
	if stored, found := index.Load[storedTimeline](x, key); found && !stored.Last.After(until) {
		late, err := x.ArrivedLate(stored.Arrivals, stored.Last)
		if err != nil {
			return nil, err
		}
		if !late {
			t = &timeline{
				moments: decodeMoments(stored.Moments), sessions: stored.Sessions, uses: stored.Uses,
				names: stored.Names, activePeriods: stored.ActivePeriods, last: stored.Last,
			}
		}
	}
	before := t.last
	if err := t.readOn(x, until); err != nil {
		return nil, err
	}
	if t.last.After(before) {
		index.Store(x, key, storedTimeline{arrivals, t.last, encodeMoments(t.moments), t.sessions, t.uses, t.names, t.activePeriods})
	}
	t.arrange()
	return t, nil
}

// A stored moment is its four numbers, and then a byte with a bit for each flag.
const momentBytes = 4*4 + 1

func (m *moment) fields() (numbers [4]*int32, flags [4]*bool) {
	return [4]*int32{&m.session, &m.project, &m.uses, &m.pattern}, [4]*bool{&m.ran, &m.attended, &m.failed, &m.imported}
}

func encodeMoments(moments []moment) []byte {
	encoded := make([]byte, 0, len(moments)*momentBytes)
	for i := range moments {
		numbers, flags := moments[i].fields()
		for _, number := range numbers {
			encoded = binary.LittleEndian.AppendUint32(encoded, uint32(*number))
		}
		var bits byte
		for bit, flag := range flags {
			if *flag {
				bits |= 1 << bit
			}
		}
		encoded = append(encoded, bits)
	}
	return encoded
}

func decodeMoments(encoded []byte) []moment {
	moments := make([]moment, len(encoded)/momentBytes)
	for i := range moments {
		stored := encoded[i*momentBytes:][:momentBytes]
		numbers, flags := moments[i].fields()
		for at, number := range numbers {
			*number = int32(binary.LittleEndian.Uint32(stored[4*at:]))
		}
		for bit, flag := range flags {
			*flag = stored[momentBytes-1]&(1<<bit) != 0
		}
	}
	return moments
}
