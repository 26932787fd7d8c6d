-- +goose Up

CREATE TABLE price_reviews (
    id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    listing_id bigint NOT NULL,
    currency   text NOT NULL,
    price      bigint NOT NULL,
    state      text NOT NULL DEFAULT 'open',
    claim      jsonb NOT NULL,
    -- The latest uploads that sent the price, so that any of them can be decided as a whole.
    uploads    bigint[] NOT NULL
);
CREATE UNIQUE INDEX price_reviews_open ON price_reviews (listing_id, currency, price) WHERE state = 'open';
CREATE INDEX price_reviews_waiting ON price_reviews (id) WHERE state = 'open';
