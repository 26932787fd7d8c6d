-- +goose Up

CREATE TABLE uploads (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    retailer_id text COLLATE "C" NOT NULL,
    key         text COLLATE "C" NOT NULL,
    sequencer   text NOT NULL,
    uploaded_at timestamptz NOT NULL,
    state       text NOT NULL DEFAULT 'reading',
    refusal     jsonb,
    rows        bigint NOT NULL DEFAULT 0,
    read        bigint NOT NULL DEFAULT 0,
    published   bigint NOT NULL DEFAULT 0,
    UNIQUE (key, sequencer),
    UNIQUE (retailer_id, uploaded_at)
);
CREATE INDEX uploads_applying ON uploads (id) WHERE state = 'applying';

-- Apart from uploads, so that the reader never waits for a batch's lock.
CREATE TABLE upload_progress (
    upload_id bigint PRIMARY KEY REFERENCES uploads ON DELETE CASCADE,
    accounted bigint[],
    new       bigint NOT NULL DEFAULT 0,
    changed   bigint NOT NULL DEFAULT 0,
    unchanged bigint NOT NULL DEFAULT 0,
    held      bigint NOT NULL DEFAULT 0,
    rejected  bigint NOT NULL DEFAULT 0
);

CREATE TABLE upload_problems (
    upload_id bigint NOT NULL,
    row       bigint NOT NULL,
    code      text NOT NULL,
    message   text NOT NULL,
    PRIMARY KEY (upload_id, row, code)
);
