-- +goose NO TRANSACTION
-- +goose Up

-- A listing's version names a change, so a replayed one collapses into the first. Amounts are minor units.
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
ORDER BY (listing_id, version)
SETTINGS index_granularity = 1024, non_replicated_deduplication_window = 1000, fsync_after_insert = 1, fsync_part_directory = 1;

-- Reads skip these versions, so it does not matter whether a price or its withdrawal arrives first.
CREATE TABLE IF NOT EXISTS withdrawn_prices (
    listing_id Int64,
    version    Int32
)
ENGINE = ReplacingMergeTree
ORDER BY (listing_id, version)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
