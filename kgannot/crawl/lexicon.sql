-- The limits keep each worker's copy small on a full graph.

-- step: labels
CREATE OR REPLACE TEMP TABLE name_ends AS
SELECT split_part(alias, ' ', 1) AS first, split_part(alias, ' ', -1) AS last, type, coarse, count(*) AS uses
FROM aliases JOIN entity_types USING (entity)
WHERE kind <> 'alias' AND contains(alias, ' ') AND coarse IN ('PER', 'LOC', 'ORG', 'MISC') GROUP BY ALL;

-- step: type_nodes
SELECT type, node FROM nodes WHERE id LIKE 'type:%';

-- step: heads
WITH by_type AS (SELECT last, coarse, type, sum(uses) AS uses FROM name_ends GROUP BY ALL),
by_coarse AS (
    SELECT last, coarse, arg_min(type, (-uses, type)) AS type, sum(uses) AS uses, sum(sum(uses)) OVER (PARTITION BY last) AS total
    FROM by_type GROUP BY last, coarse)
SELECT last, type FROM by_coarse
WHERE coarse <> 'PER' AND uses >= 6 AND uses >= 0.85 * total AND regexp_matches(last, '^\p{Lu}\pL+$')
  AND last NOT IN (SELECT alias FROM aliases JOIN entity_types USING (entity) WHERE coarse = 'LOC' AND kind <> 'alias')
ORDER BY uses DESC, last LIMIT 5000;

-- step: given_names
SELECT first FROM name_ends WHERE regexp_matches(first, '^\p{Lu}\p{Ll}+$') GROUP BY first
HAVING sum(uses) FILTER (coarse = 'PER') >= 0.6 * sum(uses) ORDER BY sum(uses) DESC, first LIMIT 100000;

-- step: family_names
SELECT last FROM name_ends WHERE regexp_matches(last, '^\p{Lu}\p{Ll}+$') GROUP BY last
HAVING sum(uses) FILTER (coarse = 'PER') >= 0.8 * sum(uses) ORDER BY sum(uses) DESC, last LIMIT 100000;

-- step: professions
SELECT DISTINCT split_part(alias, ' ', -1) AS word FROM aliases JOIN entity_types USING (entity)
WHERE type = 'profession' AND regexp_matches(word, '^\p{Ll}{4,}$');

-- step: peoples
SELECT alias, arg_min(node, (-popularity, node)) FROM (
    SELECT alias, node, popularity FROM aliases JOIN nodes ON id = entity
    WHERE type IN ('ethnic_group', 'language', 'religion', 'demonym') AND regexp_matches(alias, '^\p{Lu}\p{Ll}{2,}$')
    UNION ALL SELECT word, node, 1000000 FROM nationalities JOIN nodes ON id = entity)
GROUP BY alias;

-- step: places
SELECT alias, arg_min(node, (-popularity, node)) FROM aliases JOIN nodes ON id = entity
WHERE coarse = 'LOC' AND kind <> 'alias' AND regexp_matches(alias, '^\p{Lu}\p{Ll}{2,}$')
GROUP BY alias ORDER BY max(popularity) DESC, alias LIMIT 30000;
