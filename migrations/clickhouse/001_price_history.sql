-- +goose NO TRANSACTION
-- +goose Up

-- A change that is replayed collapses into the first. Its version alone does not name it, since a
-- PostgreSQL that was restored from a backup gives versions out again. Amounts are minor units.
-- A chart reads a few listings from every part, so parts are few and granules small.
CREATE TABLE IF NOT EXISTS price_history (
    listing_id   Int64 CODEC(Delta, ZSTD),
    version      Int32,
    observed_at  DateTime64(6, 'UTC') CODEC(Delta, ZSTD),
    price        Nullable(Int64),
    shipping     Nullable(Int64),
    currency     LowCardinality(String),
    availability LowCardinality(String),
    condition    LowCardinality(String)
)
ENGINE = ReplacingMergeTree
PARTITION BY toYear(observed_at)
ORDER BY (listing_id, observed_at, version)
SETTINGS index_granularity = 1024, non_replicated_deduplication_window = 1000, fsync_after_insert = 1, fsync_part_directory = 1;

-- Reads skip these versions, so it does not matter whether a price or its withdrawal arrives first.
-- The price spares another change with the same version. It is 0 if its source lets no price be kept.
CREATE TABLE IF NOT EXISTS withdrawn_prices (
    listing_id Int64,
    version    Int32,
    price      Int64
)
ENGINE = ReplacingMergeTree
ORDER BY (listing_id, version, price)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
