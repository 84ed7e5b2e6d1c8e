-- step: class_names
-- "... is a painter" defines a person, so a profession's name stands for that type.
WITH members AS (SELECT type AS class, count(*) AS members FROM types GROUP BY type)
SELECT alias, type, members FROM members JOIN class_types USING (class) JOIN aliases ON entity = class
WHERE type NOT IN ('profession', 'office', 'title', 'rank')
UNION ALL
SELECT alias, 'person', 3 FROM entity_types JOIN aliases USING (entity) WHERE type = 'profession';

-- step: leads
SELECT title, left(text, 3000) FROM articles ANTI JOIN pivots USING (title) ORDER BY title;
