BEGIN;

CREATE TABLE documents (
  name TEXT PRIMARY KEY,
  body TEXT NOT NULL
);

CREATE TABLE entries (
  position INTEGER PRIMARY KEY,
  log TEXT NOT NULL,
  body TEXT NOT NULL
);

CREATE INDEX entries_by_log ON entries (log, position);

PRAGMA user_version = 1;

COMMIT;
