-- step: start
CREATE OR REPLACE TEMP TABLE drawn (text VARCHAR);

-- step: candidates
-- Each set has its own order. All draw from the same half of the corpus, so that a small one leaves the models some.
CREATE OR REPLACE TEMP VIEW candidates AS
SELECT id, text, tokens, md5_number(concat(getvariable('seed'), getvariable('name'), id)) AS rank,
       md5_number_lower(concat(getvariable('seed'), text)) % 2 = 0 AS may_be_drawn
FROM selected
WHERE getvariable('name') LIKE 'coarse%'
   OR (getvariable('name') LIKE 'fine%' AND id IN (SELECT sentence FROM labels))
   OR (getvariable('name') = 'domains' AND domain IS NOT NULL);

-- step: draw
CREATE OR REPLACE TEMP TABLE picked AS
WITH firsts AS (FROM candidates WHERE may_be_drawn ORDER BY rank LIMIT getvariable('size')),
sized AS (
    SELECT *, CASE WHEN getvariable('name') = 'domains' THEN 1
                   ELSE len(list_filter(tokens, lambda token: regexp_matches(token, '[\pL\pN]'))) END AS size
    FROM firsts)
SELECT id, text, rank FROM sized QUALIFY sum(size) OVER (ORDER BY rank) - size < getvariable('size');
INSERT INTO drawn SELECT text FROM picked;
DELETE FROM chosen WHERE id NOT IN (SELECT id FROM picked);

-- step: rest
CREATE OR REPLACE TEMP TABLE picked AS
SELECT id, rank FROM candidates ANTI JOIN drawn USING (text) ORDER BY rank LIMIT getvariable('size');
DELETE FROM chosen WHERE id NOT IN (SELECT id FROM picked);
