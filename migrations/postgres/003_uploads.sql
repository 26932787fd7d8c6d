-- +goose Up

-- A retailer's default feed has no row until its settings are changed.
CREATE TABLE feeds (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    retailer_id  text COLLATE "C" NOT NULL REFERENCES retailers,
    name         text COLLATE "C" NOT NULL,
    revision     bigint NOT NULL DEFAULT 0,
    partial      boolean NOT NULL DEFAULT false,
    mapping      json,
    -- The address's site, and the interval. The rest is in the vault.
    source       json,
    copy         json NOT NULL DEFAULT '{}',
    fetch_at     timestamptz NOT NULL DEFAULT now(),
    fetched_at   timestamptz,
    fetch_result text NOT NULL DEFAULT '',
    UNIQUE (retailer_id, name)
);
CREATE INDEX feeds_to_fetch ON feeds (fetch_at) WHERE source IS NOT NULL;

CREATE TABLE uploads (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    retailer_id  text COLLATE "C" NOT NULL,
    feed         text COLLATE "C" NOT NULL,
    key          text COLLATE "C" NOT NULL,
    -- Empty for a file that a sweep found.
    sequencer    text NOT NULL,
    version_id   text NOT NULL,
    etag         text NOT NULL,
    uploaded_at  timestamptz NOT NULL,
    opened_at    timestamptz NOT NULL DEFAULT now(),
    state        text NOT NULL DEFAULT 'reading',
    refusal      json,
    terms        json,
    rows         bigint NOT NULL DEFAULT 0,
    is_full      boolean NOT NULL DEFAULT false,
    read         bigint NOT NULL DEFAULT 0,
    published    bigint NOT NULL DEFAULT 0,
    shortcut_changed   bigint NOT NULL DEFAULT 0,
    shortcut_unchanged bigint NOT NULL DEFAULT 0,
    unnamed      bigint NOT NULL DEFAULT 0,
    reject_bytes bigint NOT NULL DEFAULT 0,
    missing      jsonb,
    -- How many delistings follow the published rows down the pipeline.
    delisting    bigint NOT NULL DEFAULT 0,
    -- Null while there is more to send.
    sent_at      timestamptz,
    -- The keeper leaves the upload alone until then, and for longer after each revival.
    revive_at    timestamptz NOT NULL,
    revivals     integer NOT NULL DEFAULT 0,
    UNIQUE (retailer_id, uploaded_at)
);
CREATE INDEX uploads_by_key ON uploads (key, uploaded_at);
CREATE INDEX uploads_open ON uploads (retailer_id) WHERE state IN ('reading', 'applying', 'delisting');
CREATE INDEX uploads_waiting ON uploads (uploaded_at) WHERE state = 'waiting';

-- Apart from uploads, so that the reader never waits for a batch's lock.
CREATE TABLE upload_progress (
    upload_id  bigint PRIMARY KEY REFERENCES uploads ON DELETE CASCADE,
    accounted  bigint[],
    counted_at timestamptz,
    new        bigint NOT NULL DEFAULT 0,
    changed    bigint NOT NULL DEFAULT 0,
    unchanged  bigint NOT NULL DEFAULT 0,
    held       bigint NOT NULL DEFAULT 0,
    rejected   bigint NOT NULL DEFAULT 0,
    delisted   bigint NOT NULL DEFAULT 0
);

-- The tables below have no foreign keys, whose checks would lock the upload's row.
CREATE TABLE upload_problems (
    upload_id bigint NOT NULL,
    code      text NOT NULL,
    warning   boolean NOT NULL,
    message   text NOT NULL,
    count     bigint NOT NULL,
    rows      bigint[] NOT NULL,
    PRIMARY KEY (upload_id, code, warning)
);

-- The sheet of rejected rows, in pieces. Row 0 is its header.
CREATE TABLE upload_rejects (
    upload_id bigint NOT NULL,
    first_row bigint NOT NULL,
    lines     bytea NOT NULL,
    PRIMARY KEY (upload_id, first_row)
);

-- Which listings an upload named, in parts. Part -1 is those that it lacks and has not delisted.
CREATE TABLE upload_rolls (
    upload_id bigint NOT NULL,
    part      bigint NOT NULL,
    marks     bytea NOT NULL,
    PRIMARY KEY (upload_id, part)
);
ALTER TABLE upload_rolls ALTER marks SET STORAGE EXTERNAL;

-- For each accepted row of a stretch, whether it was applied without the pipeline.
CREATE TABLE upload_shortcuts (
    upload_id bigint NOT NULL,
    part      bigint NOT NULL,
    taken     boolean[] NOT NULL,
    changed   integer NOT NULL,
    unchanged integer NOT NULL,
    PRIMARY KEY (upload_id, part)
);

CREATE TABLE upload_delistings (
    upload_id  bigint NOT NULL,
    place      bigint NOT NULL,
    listing_id bigint NOT NULL,
    PRIMARY KEY (upload_id, place)
);

-- A row holds the prices, from one stretch of a file, that take over at one time.
CREATE TABLE scheduled_prices (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    upload_id bigint NOT NULL,
    starts_at timestamptz NOT NULL,
    claim_at  timestamptz NOT NULL,
    sales     json NOT NULL
);
CREATE INDEX scheduled_prices_due ON scheduled_prices (claim_at);
