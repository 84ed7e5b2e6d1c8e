-- step: find
-- The title itself, then a redirect, then the title in any letter case.
SELECT title FROM (
    SELECT title, 0 AS rank FROM articles WHERE title = getvariable('key')
    UNION ALL SELECT title, 0 FROM pivots WHERE title = getvariable('key') OR entity = getvariable('key')
    UNION ALL SELECT redirect, 1 FROM pages WHERE title = getvariable('key') AND redirect IN (SELECT title FROM articles)
    UNION ALL SELECT title, 2 FROM articles WHERE lower(translate(title, 'İı', 'ii')) = lower(translate(getvariable('key'), 'İı', 'ii')))
ORDER BY rank, title LIMIT 1;

-- step: similar
SELECT title FROM articles WHERE jaro_winkler_similarity(title, getvariable('key')) > 0.8
ORDER BY jaro_winkler_similarity(title, getvariable('key')) DESC, title LIMIT 3;

-- step: central_node
SELECT entity AS id, name, type, domain
FROM pivots JOIN entities ON id = entity JOIN entity_types USING (entity) WHERE title = getvariable('title');

-- step: sentences
SELECT id, text, tokens, domain, incomplete FROM sentences WHERE title = getvariable('title') ORDER BY position;

-- step: mentions
SELECT sentence, start_token AS start, end_token AS "end", name, fine, coarse, entity, source FROM mentions
WHERE sentence IN (SELECT id FROM sentences WHERE title = getvariable('title')) ORDER BY sentence, start_token;

-- step: edges
WITH first_order AS (FROM edges WHERE entity = getvariable('entity')),
hops AS (
    SELECT 1 AS hop, * FROM first_order
    UNION ALL
    SELECT 2, * FROM edges
    WHERE NOT incoming AND entity IN (SELECT neighbour FROM first_order) AND neighbour <> getvariable('entity'))
SELECT hop, hops.entity AS source, properties.name AS property, neighbour AS target,
       coalesce(entities.name, neighbour) AS target_name, incoming
FROM hops JOIN properties ON properties.id = property
LEFT JOIN entities ON entities.id = neighbour LEFT JOIN entity_types ON entity_types.entity = neighbour
WHERE coarse <> 'skip' OR regexp_matches(neighbour, '^\d')
ORDER BY hop, source, incoming, properties.name, target_name, target;
