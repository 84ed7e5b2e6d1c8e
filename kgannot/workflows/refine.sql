-- step: folds
-- An article is all in one fold, so no tagger judges an article that it learned from.
CREATE OR REPLACE TEMP VIEW own_fold AS
FROM sentences WHERE md5_number_upper(title) % getvariable('folds') = getvariable('fold');
CREATE OR REPLACE TEMP VIEW other_folds AS
FROM sentences WHERE md5_number_upper(title) % getvariable('folds') <> getvariable('fold') AND incomplete IS NULL
ORDER BY id LIMIT getvariable('size');

-- step: apply
CREATE TEMP TABLE revisions AS
FROM read_json(getvariable('files'), format = 'newline_delimited', columns = {
    id: 'VARCHAR', vetoed: 'INTEGER[]', is_settled: 'BOOLEAN',
    added: 'STRUCT(sentence VARCHAR, start_token INTEGER, end_token INTEGER, name VARCHAR, fine VARCHAR,
                   coarse VARCHAR, entity VARCHAR, source VARCHAR)[]'});
CREATE TEMP TABLE vetoed AS SELECT id, unnest(vetoed) AS start FROM revisions;
CREATE TEMP TABLE added AS SELECT unnest(added, recursive := true) FROM revisions;

DELETE FROM mentions USING vetoed WHERE sentence = id AND start_token = start;
-- A common noun gives way to a name over it.
DELETE FROM mentions USING added
WHERE mentions.sentence = added.sentence AND mentions.start_token < added.end_token AND added.start_token < mentions.end_token;
INSERT INTO mentions FROM added;

UPDATE sentences SET incomplete = NULL
WHERE incomplete = 'unexplained name' AND id IN (SELECT id FROM revisions WHERE is_settled);
