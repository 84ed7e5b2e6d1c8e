-- step: denoised_views
-- Section 4.3 of the paper. Each name takes its commonest fine label, and the coarse label that most often goes with it.
CREATE OR REPLACE MACRO denoised_mentions(by_domain) AS TABLE
WITH scoped AS NOT MATERIALIZED (
    SELECT mentions.*, '' AS scope FROM mentions WHERE NOT by_domain
    UNION ALL
    SELECT mentions.*, coalesce(domain, '') FROM mentions JOIN sentences ON sentence = id WHERE by_domain),
pairs AS (SELECT name, scope, fine, coarse, count(*) AS uses FROM scoped GROUP BY ALL),
labels AS (
    SELECT name, scope, fine, sum(uses) AS total, arg_min_null(coarse, (-uses, coalesce(coarse, 'O'))) AS coarse
    FROM pairs GROUP BY name, scope, fine),
winners AS (
    SELECT name, scope, arg_min(fine, (-total, fine)) AS label, arg_min_null(coarse, (-total, fine)) AS coarse
    FROM labels GROUP BY name, scope)
SELECT sentence, start_token, end_token, name, label AS fine, winners.coarse, entity, source
FROM scoped JOIN winners USING (name, scope);

CREATE OR REPLACE VIEW mentions_di AS FROM denoised_mentions(false);
CREATE OR REPLACE VIEW mentions_dd AS FROM denoised_mentions(true);

-- step: match_sentences
CREATE OR REPLACE TEMP TABLE matched AS
SELECT id FROM sentences WHERE regexp_replace(text, '[^\pL\pN]+', '', 'g') IN (FROM wanted);
CREATE OR REPLACE TEMP VIEW matching AS FROM sentences SEMI JOIN matched USING (id);
CREATE OR REPLACE TEMP VIEW not_matching AS FROM sentences ANTI JOIN matched USING (id);

-- step: select_sentences
CREATE OR REPLACE TEMP VIEW eligible AS
FROM query_table(getvariable('among'))
WHERE getvariable('all_sentences') = 1
   OR (getvariable('method') = 'extended' AND incomplete IS NULL)
   OR (getvariable('method') = 'paper' AND id IN (
           SELECT sentence FROM mentions WHERE getvariable('method') = 'paper' AND (getvariable('grain') = 'fine' OR coarse IS NOT NULL))
       AND (getvariable('grain') = 'fine' OR list_contains(getvariable('coarse_domains'), domain)));

-- Of equal sentences, one with a pivot stays, since it has the graph's labels.
CREATE OR REPLACE TEMP TABLE chosen AS
SELECT arg_min(id, (pivot_entity IS NULL, id)) AS id FROM eligible
GROUP BY md5_number(CASE WHEN getvariable('keep_duplicates') = 1 THEN id ELSE text END);

CREATE OR REPLACE TEMP VIEW selected AS FROM sentences SEMI JOIN chosen USING (id);

-- step: select_labels
CREATE OR REPLACE TEMP VIEW labels AS
SELECT * FROM (
    SELECT *, CASE WHEN getvariable('grain') = 'fine' THEN fine ELSE coarse END AS label
    FROM query_table(getvariable('mentions')) SEMI JOIN chosen ON id = sentence)
WHERE label IS NOT NULL;
