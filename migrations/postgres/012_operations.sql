-- +goose Up
CREATE TABLE replays (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    consumer_group text NOT NULL,
    since          timestamptz NOT NULL,
    requested_at   timestamptz NOT NULL DEFAULT now(),
    state          text NOT NULL DEFAULT 'pausing',
    records        bigint,
    error          text NOT NULL DEFAULT '',
    claimed_until  timestamptz NOT NULL DEFAULT '-infinity'
);
CREATE UNIQUE INDEX replays_open ON replays (consumer_group) WHERE state IN ('pausing', 'resuming');

-- The records that have been set aside, so that reading one again makes no second letter.
CREATE TABLE dead_letters_sent (
    digest  bytea PRIMARY KEY,
    sent_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX dead_letters_sent_by_age ON dead_letters_sent (sent_at);

-- RDS Proxy pins a session whose statement calls nextval, but does not look inside functions.
-- +goose StatementBegin
CREATE FUNCTION next_ids(sequence regclass, count integer) RETURNS SETOF bigint
LANGUAGE sql AS $$ SELECT nextval(sequence) FROM generate_series(1, count) $$;
-- +goose StatementEnd
