CREATE TABLE repositories (
    name TEXT PRIMARY KEY,
    -- The same for every spelling of one path or URL.
    identity TEXT NOT NULL UNIQUE,
    -- An absolute path, or a URL without credentials.
    location TEXT NOT NULL,
    is_remote BOOLEAN NOT NULL
);

-- A conversation is the traces that share a session_id.
CREATE TABLE traces (
    sequence INTEGER PRIMARY KEY,
    trace_id TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL,
    repo_name TEXT NOT NULL,
    timestamp TEXT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    preset TEXT NOT NULL,
    confidence DOUBLE PRECISION NOT NULL,
    -- The whole trace, as JSON.
    body TEXT NOT NULL
);

CREATE INDEX traces_by_session ON traces (session_id, sequence);
CREATE INDEX traces_by_repository ON traces (repo_name, sequence);
