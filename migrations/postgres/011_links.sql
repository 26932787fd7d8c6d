-- +goose Up

-- A row for each address that is checked. Listings lead here by their link_digest, so variants share
-- a row, a new address needs no clearing, and a price update touches nothing.
CREATE TABLE links (
    digest        bigint PRIMARY KEY,
    page          bigint NOT NULL,
    due_at        timestamptz NOT NULL DEFAULT now(),
    checked_at    timestamptz,
    failing_since timestamptz,
    dead_since    timestamptz,
    failures      integer NOT NULL DEFAULT 0,
    rank          integer NOT NULL,
    host          text COLLATE "C" NOT NULL,
    retailer_id   text COLLATE "C" NOT NULL,
    reason        text NOT NULL DEFAULT ''
);
CREATE INDEX links_in_turn ON links (host, rank, due_at);
-- Every comparison asks this index, which stays small enough to be in memory.
CREATE INDEX links_dead ON links (digest) WHERE dead_since IS NOT NULL;

CREATE TABLE link_hosts (
    host       text COLLATE "C" PRIMARY KEY,
    due_at     timestamptz NOT NULL DEFAULT now(),
    -- Until then an instance has it, or it is left alone.
    busy_until timestamptz NOT NULL DEFAULT '-infinity'
) WITH (fillfactor = 50);

-- One row: how far the walk through the listings has come, and when it starts over once it is through.
CREATE TABLE link_sweep (
    listing_id bigint NOT NULL DEFAULT 0,
    began_at   timestamptz NOT NULL DEFAULT now(),
    again_at   timestamptz
);
INSERT INTO link_sweep DEFAULT VALUES;
