-- step: merge
CREATE TEMP TABLE triples AS
FROM read_csv(getvariable('files'), delim = '\t', quote = '', escape = '', header = false, auto_detect = false,
              columns = {s: 'VARCHAR', p: 'VARCHAR', o: 'VARCHAR'});
CREATE TEMP TABLE texts AS SELECT DISTINCT * FROM triples WHERE NOT contains(p, '.');
CREATE TEMP MACRO as_path(id) AS '/' || replace(id, '.', '/');

CREATE TEMP TABLE topics AS
SELECT s AS id, min(o) FILTER (p = 'name') AS name, min(o) FILTER (p = 'english') AS english_name,
       min(o) FILTER (p = 'description') AS description, min(o) FILTER (p = 'key_title') AS title,
       min(try_cast(o AS BIGINT)) FILTER (p = 'key_id') AS page_id, count(*) FILTER (p = 'wiki') AS wikis,
       list(o) FILTER (p = 'alias' AND o IS NOT NULL) AS aliases,
       list(o) FILTER (p = 'key' AND o NOT LIKE '%)') AS redirects
FROM texts WHERE s IN (SELECT s FROM texts WHERE p IN ('name', 'alias', 'key_title', 'key_id')) GROUP BY s;

CREATE TEMP TABLE own AS FROM triples WHERE s IN (SELECT id FROM topics) AND contains(p, '.');

-- Titles have moved since Freebase closed, so a page's id is preferred; the step `link_pages` does that.
DELETE FROM page_items WHERE entity IN (SELECT id FROM topics);
INSERT INTO page_items SELECT page_id, id FROM topics WHERE page_id IS NOT NULL;

CREATE TEMP TABLE incoming AS
SELECT id, 0 AS revision, name, english_name, description, title, wikis AS sitelink_count,
       list_sort(list_filter(list_distinct(list_concat(aliases, redirects)), lambda alias: alias IS DISTINCT FROM name)) AS aliases,
       []::VARCHAR[] AS types, []::VARCHAR[] AS superclasses, []::VARCHAR[] AS properties, []::VARCHAR[] AS objects,
       true AS is_kept
FROM topics ORDER BY id;

-- step: add_edges
-- Section 3.1 chooses an entity's type by how many of its edges each one owns.
INSERT INTO types
WITH by_property AS (SELECT s, p, count(*) AS edges FROM own GROUP BY ALL),
by_type AS (SELECT s, regexp_replace(p, '\.[^.]*$', '') AS o, sum(edges) AS edges FROM by_property GROUP BY ALL)
SELECT s, as_path(o), coalesce(edges, 0)
FROM (SELECT DISTINCT s, o FROM own WHERE p = 'type.object.type') LEFT JOIN by_type USING (s, o) ORDER BY ALL;

-- A mediator is a node with no name, such as a role in a film. The way through it is one edge with both properties.
INSERT INTO relations
WITH wanted AS (
    FROM triples WHERE contains(p, '.') AND p <> 'type.object.type'
    AND (o IN (SELECT id FROM entities) OR NOT contains(o, '.'))),
edges AS (
    SELECT s, p, '' AS onward, o FROM wanted WHERE s IN (SELECT id FROM topics)
    UNION
    SELECT own.s, own.p, wanted.p, wanted.o FROM own JOIN wanted ON own.o = wanted.s
    WHERE own.s <> wanted.o AND own.o NOT IN (SELECT s FROM texts))
SELECT s, as_path(p) || CASE WHEN onward = '' THEN '' ELSE '.' || as_path(onward) END,
       CASE WHEN contains(o, '.') THEN o END, CASE WHEN NOT contains(o, '.') THEN o END
FROM edges ORDER BY ALL;

DROP TABLE triples; DROP TABLE texts; DROP TABLE topics; DROP TABLE own; DROP MACRO as_path;
