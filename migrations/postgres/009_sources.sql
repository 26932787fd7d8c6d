-- +goose Up

CREATE TABLE sources (
    id              text COLLATE "C" PRIMARY KEY,
    retailer_id     text COLLATE "C" NOT NULL REFERENCES retailers,
    definition      jsonb NOT NULL,
    paused          boolean NOT NULL DEFAULT false,
    due_at          timestamptz NOT NULL DEFAULT now(),
    -- Each claim takes the next number, which makes an earlier one void.
    claim           bigint NOT NULL DEFAULT 0,
    claimed_until   timestamptz NOT NULL DEFAULT '-infinity',
    -- An operator asked for a run after the present one began.
    run_again       boolean NOT NULL DEFAULT false,
    -- Where a run that was cut short goes on, when that run began, and how long the last whole one took.
    cursor          text NOT NULL DEFAULT '',
    started_at      timestamptz NOT NULL DEFAULT now(),
    round           interval NOT NULL DEFAULT '0',
    last_success_at timestamptz,
    last_error_at   timestamptz,
    last_error      text NOT NULL DEFAULT '',
    failures        integer NOT NULL DEFAULT 0,
    runs            bigint NOT NULL DEFAULT 0,
    offers          bigint NOT NULL DEFAULT 0,
    rejected        bigint NOT NULL DEFAULT 0,
    last_problem    text NOT NULL DEFAULT ''
) WITH (fillfactor = 50);

-- What a marketplace source follows: what its definition names, and what its searches found.
CREATE TABLE source_items (
    source_id text COLLATE "C" NOT NULL REFERENCES sources ON DELETE CASCADE,
    is_search boolean NOT NULL,
    id        text COLLATE "C" NOT NULL,
    named     boolean NOT NULL,
    asked_at  timestamptz NOT NULL DEFAULT now() - interval '1 day',
    PRIMARY KEY (source_id, is_search, id)
);

-- The strictest of a retailer's sources' policies. It outlasts them, as their listings do.
CREATE TABLE retailer_policies (
    retailer_id text COLLATE "C" PRIMARY KEY REFERENCES retailers,
    max_age     interval,
    no_history  boolean NOT NULL,
    no_alerts   boolean NOT NULL,
    apart       boolean NOT NULL
);
