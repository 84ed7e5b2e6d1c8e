-- step: prepare
DELETE FROM properties;
INSERT INTO properties
SELECT used.id, coalesce(
    listed.name, nullif(replace(regexp_extract(used.id, '[^/]+/[^/]+$'), '/', '_'), ''),
    nullif(trim(regexp_replace(lower(english_name), '[^a-z0-9]+', '_', 'g'), '_'), ''), lower(used.id))
FROM (SELECT DISTINCT property AS id FROM relations UNION SELECT 'P31') AS used
LEFT JOIN property_table AS listed USING (id) LEFT JOIN entities USING (id)
WHERE NOT list_contains(getvariable('skipped'), used.id);

-- The edges that the crawler follows. An edge is followed backwards too, but not from a hub:
-- every village points at its country.
CREATE OR REPLACE VIEW edges AS
WITH followed AS NOT MATERIALIZED (FROM relations WHERE property IN (SELECT id FROM properties))
SELECT subject AS entity, property, coalesce(object, date) AS neighbour, false AS incoming FROM followed
UNION ALL
SELECT entity, 'P31', type, false FROM types WHERE 'P31' IN (SELECT id FROM properties)
UNION ALL
SELECT object, property, subject, true FROM followed
SEMI JOIN (SELECT object, property FROM followed GROUP BY ALL HAVING count(*) <= 100) AS few USING (object, property);

-- The entity behind each title, through up to three redirects. A loop leads nowhere.
CREATE OR REPLACE TEMP TABLE targets AS
WITH RECURSIVE reached(title, entity, hops) AS (
    SELECT title, min(entity), 0 FROM sitelinks GROUP BY title
    UNION ALL
    SELECT pages.title, entity, hops + 1 FROM reached JOIN pages ON pages.redirect = reached.title
    WHERE kind = 'redirect' AND hops < 3)
SELECT title, arg_min(entity, (hops, entity)) AS entity, min(hops) > 0 AS is_redirect FROM reached GROUP BY title;

-- Step 2 of the paper: an entity's text is its article, or else its description. Wikidata's are fragments, not prose.
CREATE OR REPLACE TEMP VIEW descriptions AS
SELECT name || ' (' || id || ')' AS title, id AS entity, description AS text FROM entities
WHERE source <> 'wikidata' AND name IS NOT NULL AND description <> ''
  AND id NOT IN (SELECT entity FROM targets SEMI JOIN articles USING (title));

-- Step 1: the central pivot nodes.
DELETE FROM pivots;
INSERT INTO pivots
SELECT title, entity FROM targets SEMI JOIN articles USING (title) WHERE NOT is_redirect
UNION ALL SELECT title, entity FROM descriptions;

-- step: make_nodes
-- The subject of a typed article is a node with no entity, and the target of links to that article.
CREATE OR REPLACE TEMP VIEW subjects AS
SELECT 'title:' || title AS id, title, type, domain, coarse, regexp_replace(title, ' \([^()]*\)$', '') AS name
FROM article_types JOIN type_table USING (type);
INSERT INTO targets SELECT title, id, false FROM subjects ANTI JOIN targets USING (title);
INSERT INTO targets
SELECT pages.title, id, true FROM pages JOIN subjects ON redirect = subjects.title
WHERE kind = 'redirect' AND pages.title NOT IN (SELECT title FROM targets);

-- A date is a node too, and so is its year.
CREATE OR REPLACE TEMP TABLE dates AS
SELECT DISTINCT date, unnest([date, date[:4]]) AS id FROM (SELECT DISTINCT date FROM relations) WHERE date NOT LIKE '-%';

CREATE OR REPLACE TEMP TABLE nodes AS
SELECT CAST(row_number() OVER (ORDER BY length(id), id) - 1 AS INTEGER) AS node, * FROM (
    SELECT id, type, domain, coarse, sitelink_count AS popularity FROM entity_types JOIN entities ON id = entity
    WHERE coarse <> 'skip'
    UNION ALL SELECT DISTINCT id, 'date', 'time', 'O', 0 FROM dates
    UNION ALL SELECT id, type, domain, coarse, 0 FROM subjects
    UNION ALL SELECT 'type:' || type, type, domain, coarse, 0 FROM type_table);

CREATE OR REPLACE TEMP TABLE kinds AS
SELECT CAST(row_number() OVER (ORDER BY type, domain, coarse) - 1 AS INTEGER) AS kind, *
FROM (SELECT DISTINCT type, domain, coarse FROM nodes);

-- Lower numbers are the older and more basic properties, which win where two reach one neighbour.
CREATE OR REPLACE TEMP TABLE property_codes AS
SELECT CAST(row_number() OVER (ORDER BY length(id), id) - 1 AS INTEGER) AS code, id, name FROM properties;

-- step: nodes
SELECT CASE WHEN contains(id, ':') THEN '' ELSE id END AS id, kind, popularity FROM nodes JOIN kinds
ON nodes.type = kinds.type AND nodes.coarse = kinds.coarse AND nodes.domain IS NOT DISTINCT FROM kinds.domain
ORDER BY node;

-- step: edges
WITH followed AS (
    SELECT entity, property, coalesce(dates.id, neighbour) AS neighbour, incoming
    FROM edges LEFT JOIN dates ON dates.date = neighbour
    WHERE entity <> neighbour AND (NOT incoming OR entity IN (SELECT entity FROM pivots)))
SELECT source.node AS source, target.node AS target, code, incoming
FROM followed
JOIN nodes AS source ON source.id = entity
JOIN nodes AS target ON target.id = neighbour
JOIN property_codes ON property_codes.id = property
ORDER BY source, incoming, code, target;

-- step: names
-- The roles are those of `Role` in index.py.
-- A table first: DuckDB can hang when it streams a large union on one thread.
CREATE OR REPLACE TEMP TABLE node_names AS
WITH names AS (
    SELECT entity, alias AS name, CASE WHEN title IS NOT NULL THEN 0 WHEN kind = 'alias' THEN 3 ELSE 1 END AS role
    FROM aliases LEFT JOIN sitelinks USING (entity) WHERE title IS NULL OR title = alias
    UNION ALL
    SELECT entity, alias, CASE WHEN kind = 'alias' THEN 3 ELSE 1 END FROM aliases JOIN sitelinks USING (entity)
    WHERE title <> alias
    UNION ALL
    SELECT entity, title, 2 FROM targets WHERE is_redirect AND title NOT LIKE '%)' AND getvariable('extended') = 1
    UNION ALL
    SELECT entity, word, 4 FROM nationalities WHERE getvariable('extended') = 1
    UNION ALL
    -- Where the graph has a namesake of the same kind, that is most likely the subject itself.
    SELECT id, name, 1 FROM subjects
    ANTI JOIN (SELECT alias AS name, coarse FROM aliases JOIN entity_types USING (entity)) USING (name, coarse)
    WHERE coarse <> 'O'
    UNION ALL
    SELECT id, name, 1 FROM date_names)
-- "Austin, Texas" is two places in a sentence, and the first is this one.
SELECT node, CASE WHEN coarse = 'LOC' AND name LIKE '%, %' THEN split_part(name, ', ', 1) ELSE name END,
       CASE WHEN coarse = 'LOC' AND name LIKE '%, %' THEN 3 ELSE role END
FROM names JOIN nodes ON id = entity;
FROM node_names;
