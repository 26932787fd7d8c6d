-- +goose Up

CREATE TABLE robots_files (
    origin     text COLLATE "C" PRIMARY KEY,
    file       bytea NOT NULL,
    fetched_at timestamptz NOT NULL
);

CREATE TABLE crawl_shops (
    retailer_id   text COLLATE "C" PRIMARY KEY REFERENCES retailers,
    definition    jsonb NOT NULL,
    recorded_at   timestamptz NOT NULL DEFAULT now(),
    paused        boolean NOT NULL DEFAULT false,
    -- When the whole shop is next crawled, and how many runs in a row were blocked or failed.
    next_run_at   timestamptz NOT NULL DEFAULT now(),
    setbacks      integer NOT NULL DEFAULT 0,
    -- Each claim takes the next number, which makes an earlier one void. Starting from the time keeps a
    -- shop that is removed and added again from repeating a number.
    claim         bigint NOT NULL DEFAULT extract(epoch FROM now()) * 1000,
    claimed_until timestamptz NOT NULL DEFAULT '-infinity',
    -- The browser task that has the claim.
    task          text NOT NULL DEFAULT ''
) WITH (fillfactor = 50);

CREATE TABLE crawl_runs (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    retailer_id text COLLATE "C" NOT NULL REFERENCES crawl_shops ON DELETE CASCADE,
    category    text NOT NULL DEFAULT '',
    -- Runs that start from the same pages have the same scope, and are compared with each other.
    scope       bigint NOT NULL DEFAULT 0,
    outcome     text NOT NULL DEFAULT 'running',
    problem     text NOT NULL DEFAULT '',
    started_at  timestamptz NOT NULL DEFAULT now(),
    ended_at    timestamptz,
    counts      jsonb NOT NULL DEFAULT '{}',
    strain      jsonb NOT NULL DEFAULT '{}'
) WITH (fillfactor = 50);
CREATE UNIQUE INDEX crawl_runs_open ON crawl_runs (retailer_id) WHERE ended_at IS NULL;
CREATE INDEX crawl_runs_by_shop ON crawl_runs (retailer_id, id);

-- A row is both a run's queue and what is remembered of the page from run to run.
CREATE TABLE crawl_pages (
    retailer_id text COLLATE "C" NOT NULL REFERENCES crawl_shops ON DELETE CASCADE,
    kind        text NOT NULL,
    page        bigint NOT NULL,
    run_id      bigint NOT NULL,
    lead        bytea NOT NULL,
    state       text NOT NULL,
    turn        timestamptz NOT NULL,
    attempts    integer NOT NULL DEFAULT 0,
    takes       integer NOT NULL DEFAULT 0,
    tried_at    timestamptz NOT NULL DEFAULT 'epoch',
    rendered    boolean NOT NULL DEFAULT false,
    memory      bytea NOT NULL DEFAULT '{}',
    sent        jsonb,
    PRIMARY KEY (retailer_id, kind, page)
);
CREATE INDEX crawl_pages_in_turn ON crawl_pages (run_id, state, turn) WHERE state <> 'finished';

-- The product that first showed each SKU. Some shops show the same one on every page.
CREATE TABLE crawl_skus (
    retailer_id text COLLATE "C" NOT NULL REFERENCES retailers,
    sku         text COLLATE "C" NOT NULL,
    page        bigint NOT NULL,
    title       bigint NOT NULL,
    gtin        text NOT NULL,
    -- The page in crawl_pages that showed it, and whether another product has shown it at the same time.
    via         bigint NOT NULL,
    contested   boolean NOT NULL DEFAULT false,
    PRIMARY KEY (retailer_id, sku)
);

-- The pages in the bucket, so that they expire without a lifecycle rule too.
CREATE TABLE crawl_evidence (key text COLLATE "C" PRIMARY KEY, stored_at timestamptz NOT NULL DEFAULT now());
CREATE INDEX crawl_evidence_by_age ON crawl_evidence (stored_at);
