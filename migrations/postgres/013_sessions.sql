-- +goose Up

-- Who is signed in to the site, by a hash of the cookie. An operator has no key.
CREATE TABLE sessions (
    hash       bytea PRIMARY KEY,
    key_id     bigint REFERENCES api_keys,
    expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);
