package index

import "hone/internal/model/event"

// version must rise whenever the tables, the types packed in them, the fold or the grouping changes.
const version = 11

// tables also has the indexes that a build needs while it runs.
const tables = `
CREATE TABLE cache (name TEXT PRIMARY KEY, value BLOB);
CREATE TABLE events (id TEXT, counter INTEGER, family TEXT, subject TEXT, packed BLOB);
CREATE TABLE entries (event TEXT, id TEXT, counter INTEGER, recorded INTEGER, at INTEGER,
	kind TEXT, status TEXT, priority TEXT, occurrences INTEGER, forgotten INTEGER, imported INTEGER, linking INTEGER,
	project TEXT, advice_rank INTEGER, session TEXT, pattern TEXT, cues BLOB, traits BLOB, record BLOB);
CREATE TABLE proposals (id TEXT PRIMARY KEY, counter INTEGER, opened INTEGER, record BLOB);
CREATE INDEX proposals_in_order ON proposals (counter, opened, id);
CREATE TABLE tallies (kind TEXT, status TEXT, priority TEXT, count INTEGER, PRIMARY KEY (kind, status, priority)) WITHOUT ROWID;
CREATE TABLE activity (event TEXT, type TEXT, stream TEXT, at INTEGER, project TEXT, uses TEXT, failure TEXT);
CREATE TABLE sessions (stream TEXT, start INTEGER, PRIMARY KEY (stream, start)) WITHOUT ROWID;
CREATE TABLE patterns (id TEXT PRIMARY KEY, revision INTEGER) WITHOUT ROWID;
CREATE TABLE findings (topic TEXT, pattern TEXT, since INTEGER, until INTEGER, tags INTEGER, value BLOB,
	PRIMARY KEY (topic, pattern)) WITHOUT ROWID;
CREATE TABLE cues (pattern TEXT, command TEXT, cue TEXT, failures INTEGER, remedied INTEGER, last INTEGER,
	PRIMARY KEY (pattern, command, cue)) WITHOUT ROWID;
CREATE TABLE cue_words (command TEXT, word TEXT, pattern TEXT, PRIMARY KEY (command, word, pattern)) WITHOUT ROWID;
CREATE TABLE memos (key TEXT, counter INTEGER, value BLOB);
CREATE TABLE damage (path TEXT, line INTEGER, reason TEXT, PRIMARY KEY (path, line));`

const isUrgentAndOpen = `priority IN ('critical', 'high') AND status IN ('pending', 'in_progress')`

const isUnfailedRun = `type = '` + string(event.Run) + `' AND failure = ''`

// A build makes each index once its table is full, which is much quicker than keeping it up.
const (
	eventsByID = `
CREATE UNIQUE INDEX IF NOT EXISTS events_by_id ON events (id);`
	eventIndexes = eventsByID + `
CREATE INDEX events_by_subject ON events (family, subject);`

	activityByEvent = `
CREATE UNIQUE INDEX IF NOT EXISTS activity_by_event ON activity (event);`

	entryIndexes = activityByEvent + `
CREATE UNIQUE INDEX entries_by_event ON entries (event);
CREATE INDEX entries_by_time ON entries (at);
CREATE INDEX entries_by_id ON entries (id);
CREATE INDEX entries_by_pattern ON entries (pattern, advice_rank, at);
CREATE INDEX entries_in_order ON entries (counter, recorded, event);
CREATE INDEX entries_by_project ON entries (pattern, project) WHERE project != '';
CREATE INDEX entries_with_claims ON entries (at) WHERE advice_rank >= 2;
CREATE INDEX entries_linking ON entries (at) WHERE linking;
CREATE INDEX entries_imported ON entries (at) WHERE imported;
CREATE INDEX entries_pressing ON entries (pattern, priority, at, status) WHERE ` + isUrgentAndOpen + `;
CREATE INDEX activity_by_stream ON activity (stream, at, type);
CREATE INDEX activity_by_time ON activity (at);
CREATE INDEX unfailed_runs ON activity (uses, at) WHERE ` + isUnfailedRun + `;
CREATE INDEX patterns_by_revision ON patterns (revision);
CREATE INDEX findings_by_since ON findings (topic, since);
CREATE INDEX findings_by_until ON findings (topic, until);
CREATE INDEX findings_by_tags ON findings (topic, tags, pattern, value);
CREATE INDEX cues_by_weight ON cues (command, remedied, failures, last);
CREATE INDEX memos_by_key ON memos (key);`
)
