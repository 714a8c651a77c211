-- The words in braces differ between SQLite and PostgreSQL; see src/statement.rs.
-- No column is ever NULL. Times that end in _at are seconds since 1970, by the database's clock.

CREATE TABLE repositories (
    name {name} PRIMARY KEY,
    -- The host that has the folder. Empty for a URL, which every host can fetch.
    host TEXT NOT NULL,
    -- The same for every spelling of one path or URL.
    identity TEXT NOT NULL,
    -- An absolute path, or a URL without credentials.
    location TEXT NOT NULL,
    -- What every host answers from. Empty for a folder.
    commit_hash TEXT NOT NULL,
    files BIGINT NOT NULL,
    chunks BIGINT NOT NULL,
    checked_at BIGINT NOT NULL,
    UNIQUE (host, identity)
);

-- A conversation is the traces that share a session_id.
CREATE TABLE traces (
    sequence {sequence},
    trace_id {name} NOT NULL UNIQUE,
    session_id TEXT NOT NULL,
    repo_name TEXT NOT NULL,
    -- RFC 3339, in UTC.
    timestamp {name} NOT NULL,
    preset TEXT NOT NULL,
    confidence DOUBLE PRECISION NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    -- The whole trace, as JSON. PostgreSQL's own JSON type would refuse a \u0000.
    body TEXT NOT NULL
);

CREATE INDEX traces_by_session ON traces (session_id, sequence);
CREATE INDEX traces_by_repository ON traces (repo_name, sequence);
CREATE INDEX traces_by_age ON traces (timestamp);

CREATE TABLE jobs (
    sequence {sequence},
    id TEXT NOT NULL UNIQUE,
    -- index, refresh or scheduled
    kind TEXT NOT NULL,
    -- These four are as in repositories.
    name TEXT NOT NULL,
    host TEXT NOT NULL,
    identity TEXT NOT NULL,
    location TEXT NOT NULL,
    -- queued, running, done or failed
    state TEXT NOT NULL,
    -- The lock held by the process that runs it, or that it is queued for. Empty if any may take it.
    worker TEXT NOT NULL,
    -- How many workers have died while they ran it.
    losses BIGINT NOT NULL DEFAULT 0,
    phase TEXT NOT NULL DEFAULT '',
    done BIGINT NOT NULL DEFAULT 0,
    total BIGINT NOT NULL DEFAULT 0,
    message TEXT NOT NULL DEFAULT '',
    error TEXT NOT NULL DEFAULT '',
    files BIGINT NOT NULL DEFAULT 0,
    chunks BIGINT NOT NULL DEFAULT 0,
    submitted_at BIGINT NOT NULL
);

CREATE INDEX jobs_by_state ON jobs (state, sequence);
CREATE UNIQUE INDEX one_running_job ON jobs (host, identity) WHERE state = 'running';

-- The vectors of repositories that were added by URL, for hosts to share.
CREATE TABLE vectors (
    identity TEXT NOT NULL,
    model TEXT NOT NULL,
    -- A hash of what was embedded.
    chunk BIGINT NOT NULL,
    -- Little-endian 32-bit floats.
    vector {bytes} NOT NULL,
    PRIMARY KEY (identity, model, chunk)
);
