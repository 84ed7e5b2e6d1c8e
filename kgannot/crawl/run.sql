-- step: texts
CREATE OR REPLACE TEMP VIEW texts AS
SELECT title, coalesce(node, -1) AS node, text, holes
FROM (SELECT title, text, holes FROM articles UNION ALL SELECT title, text, [] FROM descriptions)
LEFT JOIN (FROM pivots UNION ALL SELECT title, id FROM subjects) USING (title)
LEFT JOIN entity_types USING (entity) LEFT JOIN nodes ON id = entity
WHERE entity_types.coarse IS DISTINCT FROM 'skip';

-- step: sample
SELECT title, -1, text, [], [] FROM texts WHERE md5_number_lower(title) % getvariable('step') = 0 ORDER BY title;

-- step: articles
-- For a link to no entity, -2 and -1 are PLAIN_LINK and NO_ENTITY in passage.py.
WITH linked AS (
    SELECT links.title, flatten(list_sort(list([
        start_char, end_char, coalesce(node, CASE WHEN length(target) = end_char - start_char THEN -2 ELSE -1 END)
    ]))) AS links
    FROM links LEFT JOIN targets ON targets.title = target LEFT JOIN nodes ON id = entity
    WHERE getvariable('extended') = 1
    GROUP BY links.title)
SELECT title, node, text, holes, coalesce(links, []) FROM texts LEFT JOIN linked USING (title)
WHERE node >= 0 OR getvariable('extended') = 1
ORDER BY title;

-- step: merge
DELETE FROM sentences;
INSERT INTO sentences
FROM read_json(getvariable('sentences'), format = 'newline_delimited', columns = {
    id: 'VARCHAR', title: 'VARCHAR', position: 'INTEGER', pivot_entity: 'VARCHAR', domain: 'VARCHAR', text: 'VARCHAR',
    tokenized: 'VARCHAR', incomplete: 'VARCHAR'});

DELETE FROM mentions;
INSERT INTO mentions
FROM read_json(getvariable('mentions'), format = 'newline_delimited', columns = {
    sentence: 'VARCHAR', start_token: 'INTEGER', end_token: 'INTEGER', name: 'VARCHAR', fine: 'VARCHAR',
    coarse: 'VARCHAR', entity: 'VARCHAR', source: 'VARCHAR'});
