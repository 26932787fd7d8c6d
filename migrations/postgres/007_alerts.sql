-- +goose Up

-- A shopper is known by an address or by a team's own ID, never by both.
CREATE TABLE shoppers (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    email    text COLLATE "C" NOT NULL,
    user_id  text COLLATE "C" NOT NULL,
    asked_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (email, user_id)
);

CREATE TABLE alerts (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    shopper_id   bigint NOT NULL REFERENCES shoppers ON DELETE CASCADE,
    -- The product ID as it was asked for, which is a listing's. product_id follows that listing.
    listing_id   bigint NOT NULL,
    product_id   bigint NOT NULL,
    -- The highest price that can fire it.
    target_price bigint NOT NULL,
    first_price  bigint,
    -- The offer that a re-arming alert last told of, until that has gone back up.
    told_listing bigint NOT NULL DEFAULT 0,
    told_price   bigint,
    created_at   timestamptz NOT NULL DEFAULT now(),
    fired_at     timestamptz,
    percent      integer NOT NULL,
    days         integer NOT NULL,
    include_used boolean NOT NULL,
    rearm        boolean NOT NULL,
    active       boolean NOT NULL GENERATED ALWAYS AS (state = 'active') STORED,
    state        text NOT NULL,
    kind         text NOT NULL,
    currency     text NOT NULL,
    retailers    text[]
);
CREATE INDEX alerts_by_target ON alerts (product_id, active, target_price);
CREATE INDEX alerts_awaiting_rise ON alerts (product_id) WHERE told_listing <> 0;
CREATE INDEX alerts_by_shopper ON alerts (shopper_id, id);
CREATE INDEX alerts_unconfirmed ON alerts (created_at) WHERE state = 'unconfirmed';

-- Products whose alerts the next window checks. It has no key, so a writer never waits for a window,
-- and never relies on a row that a window is taking.
CREATE TABLE due_products (
    product_id bigint NOT NULL,
    -- Its alerts may belong to another product by now.
    moved      boolean NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);

-- One row.
CREATE TABLE alert_window (closed_at timestamptz NOT NULL);
INSERT INTO alert_window VALUES ('epoch');

CREATE TABLE channels (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    shopper_id bigint NOT NULL REFERENCES shoppers ON DELETE CASCADE,
    -- When its allowance of messages is whole again.
    rested_at  timestamptz NOT NULL DEFAULT now(),
    kind       text NOT NULL,
    address    text COLLATE "C" NOT NULL,
    host       text NOT NULL,
    secret     text NOT NULL,
    public_key text NOT NULL,
    UNIQUE (shopper_id, kind, address)
);

-- The allowance of requests to confirm, by a digest of the mailbox. It outlasts the shopper.
CREATE TABLE mailboxes (
    digest    bytea PRIMARY KEY,
    rested_at timestamptz NOT NULL
);
CREATE INDEX mailboxes_by_time ON mailboxes (rested_at);

-- What is still to be sent. Until its first attempt, a message takes in further news.
CREATE TABLE messages (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    channel_id bigint NOT NULL REFERENCES channels ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now(),
    send_at    timestamptz NOT NULL,
    attempts   integer NOT NULL DEFAULT 0,
    kind       text NOT NULL,
    host       text NOT NULL,
    -- NULL in a request to confirm.
    hits       jsonb
);
CREATE UNIQUE INDEX messages_open ON messages (channel_id, (hits IS NULL)) WHERE attempts = 0;
CREATE INDEX messages_by_channel ON messages (channel_id);
CREATE INDEX messages_due ON messages (kind, send_at);
