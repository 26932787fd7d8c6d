-- +goose Up

-- A product has the ID of the listing that founded it.
CREATE TABLE products (
    id        bigint PRIMARY KEY,
    title     text NOT NULL,
    brand     text NOT NULL,
    category  text NOT NULL,
    image_url text NOT NULL
);

CREATE TABLE match_keys (
    key        bigint NOT NULL,
    listing_id bigint NOT NULL,
    PRIMARY KEY (key, listing_id)
);
