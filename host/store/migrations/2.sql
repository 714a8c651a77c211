-- The trace's JSON in zlib's format, in place of `body`, which is then empty. A trace of format 1 keeps its `body`
-- until `inquest trace prune` packs it, so that this migration is quick however many there are.
ALTER TABLE traces ADD COLUMN packed {bytes} NOT NULL DEFAULT {no_bytes};
