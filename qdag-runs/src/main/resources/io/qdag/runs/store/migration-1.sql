-- SQLite and PostgreSQL share this text. Times are milliseconds since 1970. JSON is kept as text, since jsonb would
-- reorder keys and rewrite numbers.

CREATE TABLE qdag_runs (
    id              TEXT PRIMARY KEY,
    graph           TEXT NOT NULL,
    owner           TEXT NOT NULL,
    idempotency_key TEXT,
    request_hash    TEXT,
    program         TEXT NOT NULL,
    status          TEXT NOT NULL,
    -- Running: when the lease ends. Waiting: when to wake. Ended: when to delete.
    due_at          BIGINT NOT NULL,
    -- New with every claim, so it is the revision that each write compares.
    lease           TEXT,
    takeovers       INTEGER NOT NULL DEFAULT 0,
    -- How many letters have come, and how many of them the snapshot includes.
    received        BIGINT NOT NULL DEFAULT 0,
    consumed        BIGINT NOT NULL DEFAULT 0,
    created_at      BIGINT NOT NULL,
    updated_at      BIGINT NOT NULL,
    nodes           TEXT NOT NULL,
    snapshot        TEXT,
    outcome         TEXT,
    node_values     TEXT
);
CREATE INDEX qdag_runs_due ON qdag_runs (status, due_at);
CREATE INDEX qdag_runs_newest ON qdag_runs (created_at, id);
CREATE INDEX qdag_runs_owner ON qdag_runs (owner, created_at, id);
CREATE UNIQUE INDEX qdag_runs_key ON qdag_runs (idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE qdag_inbox (
    run    TEXT NOT NULL,
    number BIGINT NOT NULL,
    letter TEXT NOT NULL,
    PRIMARY KEY (run, number)
);

-- The graphs that runs are pinned to, with their sources' fingerprints.
CREATE TABLE qdag_programs (
    hash    TEXT PRIMARY KEY,
    used_at BIGINT NOT NULL,
    body    TEXT NOT NULL
);

CREATE TABLE qdag_secrets (
    name   TEXT PRIMARY KEY,
    secret TEXT NOT NULL
);

CREATE TABLE qdag_graphs (
    name    TEXT NOT NULL,
    version INTEGER NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (name, version)
);

CREATE TABLE qdag_releases (
    number     INTEGER PRIMARY KEY,
    -- The release whose set a rollback restores, or 0 for none.
    previous   INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    versions   TEXT NOT NULL
);
