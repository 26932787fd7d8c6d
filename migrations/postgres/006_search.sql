-- +goose Up

-- Search has tables of its own, which follow the change log, so that a price update touches no index.
-- Ties are broken by a hash of the product's ID. IDs come in runs of one retailer or category, and
-- a walk in their order could pass very many products before it met one that a filter wants.
CREATE TABLE search_products (
    product_id bigint PRIMARY KEY,
    wordiness  bigint NOT NULL,
    terms      tsvector NOT NULL,
    facets     tsvector NOT NULL
) WITH (parallel_workers = 0, autovacuum_analyze_scale_factor = 0.05);
CREATE INDEX search_products_by_terms ON search_products USING gin (terms) WITH (gin_pending_list_limit = 512);
CREATE INDEX search_products_by_relevance ON search_products (((wordiness << 32) + hashint8(product_id)), product_id);
CREATE INDEX search_products_in_order ON search_products (hashint8(product_id), product_id);

-- An offer with no price has no currency here. A fall is in hundredths of a percent. Each offer
-- repeats its product's brands and categories, so that a list with no name needs no join.
CREATE TABLE search_offers (
    product_id   bigint NOT NULL,
    listing_id   bigint NOT NULL,
    price        bigint NOT NULL,
    fall         bigint NOT NULL,
    fell_at      timestamptz,
    retailer_id  text COLLATE "C" NOT NULL,
    currency     text COLLATE "C" NOT NULL,
    availability text COLLATE "C" NOT NULL,
    facets       tsvector NOT NULL,
    PRIMARY KEY (product_id, listing_id)
) WITH (parallel_workers = 0, autovacuum_analyze_scale_factor = 0.05);
CREATE INDEX search_offers_by_facets ON search_offers USING gin (facets) WITH (gin_pending_list_limit = 256);
CREATE INDEX search_offers_by_retailer ON search_offers (retailer_id);
CREATE INDEX search_offers_by_price ON search_offers (currency, price, product_id);
CREATE INDEX search_offers_by_fall ON search_offers ((hashint8(product_id) - (fall << 32)), product_id);
CREATE INDEX search_offers_by_fall_time ON search_offers (fell_at) WHERE fell_at IS NOT NULL;
CREATE INDEX search_offers_unavailable ON search_offers (availability) WHERE availability <> 'in_stock';

-- Two words that are one typo apart have one of these in common.
CREATE FUNCTION with_a_letter_less(word text) RETURNS text[] IMMUTABLE STRICT LANGUAGE sql
    RETURN ARRAY(SELECT overlay(word PLACING '' FROM i FOR 1) FROM generate_series(1, length(word) + 1) i);
CREATE TABLE search_words (word text COLLATE "C" PRIMARY KEY, misspelt text[] COLLATE "C" NOT NULL);
CREATE INDEX search_words_misspelt ON search_words USING gin (misspelt) WITH (gin_pending_list_limit = 128);

-- One row: how far the change log has been indexed.
CREATE TABLE search_cursor (
    xid        xid8 NOT NULL DEFAULT '0',
    id         bigint NOT NULL DEFAULT 0,
    read       integer NOT NULL DEFAULT 0,
    rest_until timestamptz NOT NULL DEFAULT '-infinity'
);
INSERT INTO search_cursor DEFAULT VALUES;

-- New details are no change in the log, so their listings wait here.
CREATE TABLE search_queue (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, listings bigint[] NOT NULL);

-- +goose StatementBegin
CREATE FUNCTION queue_for_search() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('INSERT INTO search_queue (listings)
        SELECT array_agg(id) FROM (SELECT %I AS id, row_number() OVER () / 100 AS part FROM updated) u GROUP BY part', TG_ARGV[0]);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER queue_for_search AFTER UPDATE ON listing_details REFERENCING NEW TABLE AS updated
    FOR EACH STATEMENT EXECUTE FUNCTION queue_for_search('listing_id');
CREATE TRIGGER queue_for_search AFTER UPDATE ON products REFERENCING NEW TABLE AS updated
    FOR EACH STATEMENT EXECUTE FUNCTION queue_for_search('id');
