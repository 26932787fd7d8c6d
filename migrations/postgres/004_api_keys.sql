-- +goose Up

CREATE TABLE api_keys (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hash        bytea NOT NULL UNIQUE,
    hint        text NOT NULL,
    retailer_id text COLLATE "C" REFERENCES retailers,
    name        text NOT NULL,
    rate_limit  integer NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    revoked_at  timestamptz
);
