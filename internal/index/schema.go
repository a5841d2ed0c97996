package index

// version must rise whenever the tables, the fold or the grouping changes.
const version = 2

const schema = `
CREATE TABLE kept (key TEXT PRIMARY KEY, value BLOB) WITHOUT ROWID;
CREATE TABLE events (id TEXT PRIMARY KEY, family TEXT, subject TEXT, line BLOB);
CREATE INDEX events_by_subject ON events (family, subject);
CREATE TABLE entries (event TEXT PRIMARY KEY, id TEXT, counter INTEGER, recorded INTEGER, at INTEGER,
	kind TEXT, status TEXT, priority TEXT, occurrences INTEGER, forgotten INTEGER, imported INTEGER,
	pattern TEXT, traits BLOB, record BLOB);
CREATE INDEX entries_by_id ON entries (id);
CREATE INDEX entries_by_pattern ON entries (pattern, occurrences);
CREATE INDEX entries_in_order ON entries (counter, recorded, event);
CREATE TABLE activity (event TEXT PRIMARY KEY, type TEXT, stream TEXT, at INTEGER, project TEXT, uses TEXT, failure TEXT);
CREATE INDEX activity_by_stream ON activity (stream, at, type);
CREATE TABLE cues (command TEXT, event TEXT, cue BLOB, failures INTEGER, remedied INTEGER, last INTEGER,
	PRIMARY KEY (command, event, cue)) WITHOUT ROWID;
CREATE INDEX cues_by_event ON cues (event);
CREATE TABLE memos (key TEXT PRIMARY KEY, value BLOB) WITHOUT ROWID;
CREATE TABLE damage (path TEXT, line INTEGER, reason TEXT, PRIMARY KEY (path, line));`
