-- +goose Up

-- One unit of base costs rate units of quote.
CREATE TABLE rates (
    source text NOT NULL,
    base   text NOT NULL,
    quote  text NOT NULL,
    rate   numeric NOT NULL CHECK (rate > 0),
    as_of  date NOT NULL,
    PRIMARY KEY (source, base, quote)
);

-- One row.
CREATE TABLE rate_fetch (
    due_at   timestamptz NOT NULL DEFAULT now(),
    failures integer NOT NULL DEFAULT 0
);
INSERT INTO rate_fetch DEFAULT VALUES;

-- One row: the end of the last entry that was trimmed from the change log.
CREATE TABLE change_log_horizon (
    xid       xid8 NOT NULL DEFAULT '0',
    id        bigint NOT NULL DEFAULT 0,
    size      integer NOT NULL DEFAULT 0,
    logged_at timestamptz NOT NULL DEFAULT '-infinity'
);
INSERT INTO change_log_horizon DEFAULT VALUES;

-- A trail says when each price ended. This says when the first began.
ALTER TABLE listing_details ADD listed_at timestamptz NOT NULL DEFAULT now();
