-- Of two versions of an entity or a page, the higher revision wins, and of equal ones the one loaded later.

-- step: macros
-- A title names its item without the part that tells namesakes apart: "Titanik (film, 1997)".
CREATE OR REPLACE TEMP MACRO title_name(title) AS regexp_replace(title, ' \([^()]*\)$', '');

-- step: stored_items
SELECT CAST(id[2:] AS BIGINT) AS number FROM entities WHERE regexp_matches(id, '^Q\d{1,18}$') ORDER BY number;

-- step: read_entities
CREATE TEMP TABLE incoming AS
SELECT * FROM read_json(getvariable('files'), format = 'newline_delimited', columns = {
    id: 'VARCHAR', revision: 'BIGINT', name: 'VARCHAR', english_name: 'VARCHAR', description: 'VARCHAR',
    title: 'VARCHAR', sitelink_count: 'INTEGER', aliases: 'VARCHAR[]', types: 'VARCHAR[]',
    superclasses: 'VARCHAR[]', properties: 'VARCHAR[]', objects: 'VARCHAR[]', is_kept: 'BOOLEAN'});

DELETE FROM incoming WHERE rowid IN (
    SELECT unnest(list(rowid ORDER BY revision DESC, rowid DESC)[2:]) FROM incoming
    WHERE id IN (SELECT id FROM incoming GROUP BY id HAVING count(*) > 1) GROUP BY id);

-- step: merge_entities
DELETE FROM incoming USING entities AS stored WHERE incoming.id = stored.id AND incoming.revision < stored.revision;

DELETE FROM aliases WHERE entity IN (SELECT id FROM incoming);
DELETE FROM sitelinks WHERE entity IN (SELECT id FROM incoming);
DELETE FROM types WHERE entity IN (SELECT id FROM incoming);
DELETE FROM subclasses WHERE subclass IN (SELECT id FROM incoming);
DELETE FROM relations WHERE subject IN (SELECT id FROM incoming);
DELETE FROM entities WHERE id IN (SELECT id FROM incoming);

DELETE FROM incoming WHERE NOT is_kept;

INSERT INTO entities
SELECT id, coalesce(name, title_name(title), english_name), english_name, description, sitelink_count, getvariable('source'),
       revision
FROM incoming;
INSERT INTO aliases SELECT id, name, 'label' FROM incoming WHERE name IS NOT NULL AND id NOT LIKE 'P%';
INSERT INTO aliases SELECT id, title_name(title), 'title' FROM incoming
WHERE title IS NOT NULL AND title_name(title) IS DISTINCT FROM name AND NOT list_contains(aliases, title_name(title));
INSERT INTO aliases SELECT id, unnest(aliases), 'alias' FROM incoming WHERE id NOT LIKE 'P%';
INSERT INTO sitelinks SELECT id, title FROM incoming WHERE title IS NOT NULL;
INSERT INTO types SELECT id, unnest(types), NULL FROM incoming;
INSERT INTO subclasses SELECT id, unnest(superclasses) FROM incoming;
INSERT INTO relations
SELECT id, property, CASE WHEN value LIKE 'Q%' THEN value END, CASE WHEN value NOT LIKE 'Q%' THEN value END
FROM (SELECT id, unnest(properties) AS property, unnest(objects) AS value FROM incoming);

DROP TABLE incoming;

-- step: merge_pages
CREATE TEMP TABLE incoming AS
SELECT * FROM read_json(getvariable('files'), format = 'newline_delimited', maximum_object_size = 50000000, columns = {
    title: 'VARCHAR', page_id: 'BIGINT', revision: 'BIGINT', edited: 'VARCHAR', kind: 'VARCHAR', redirect: 'VARCHAR',
    text: 'VARCHAR', holes: 'INTEGER[]', link_starts: 'INTEGER[]', link_ends: 'INTEGER[]', link_targets: 'VARCHAR[]'});

DELETE FROM incoming WHERE rowid IN (
    SELECT unnest(list(rowid ORDER BY revision DESC, edited DESC, rowid DESC)[2:]) FROM incoming
    WHERE title IN (SELECT title FROM incoming GROUP BY title HAVING count(*) > 1) GROUP BY title);
DELETE FROM incoming USING pages AS stored
WHERE incoming.title = stored.title AND (incoming.revision, incoming.edited) < (stored.revision, stored.edited);

DELETE FROM links WHERE title IN (SELECT title FROM incoming);
DELETE FROM articles WHERE title IN (SELECT title FROM incoming);
DELETE FROM pages WHERE title IN (SELECT title FROM incoming);

INSERT INTO pages SELECT title, page_id, revision, edited, kind, redirect FROM incoming;
INSERT INTO articles SELECT title, text, holes FROM incoming WHERE kind = 'article';
INSERT INTO links SELECT title, unnest(link_starts), unnest(link_ends), unnest(link_targets) FROM incoming;

DROP TABLE incoming;

-- step: merge_page_items
CREATE TEMP TABLE incoming AS
FROM read_json(getvariable('files'), format = 'newline_delimited', columns = {page_id: 'BIGINT', entity: 'VARCHAR'});
DELETE FROM page_items WHERE page_id IN (SELECT page_id FROM incoming) AND coalesce(entity, 'Q') LIKE 'Q%';
INSERT INTO page_items SELECT DISTINCT * FROM incoming ORDER BY ALL;
DROP TABLE incoming;

-- step: link_pages
-- Files may come in any order, so this runs after each load.
CREATE TEMP TABLE listed AS
SELECT title, kind, entity FROM page_items JOIN pages USING (page_id) WHERE kind NOT LIKE '%redirect';
DELETE FROM links WHERE title IN (SELECT title FROM listed WHERE entity IS NULL);
DELETE FROM articles WHERE title IN (SELECT title FROM listed WHERE entity IS NULL);
UPDATE pages SET kind = 'disambiguation' WHERE title IN (SELECT title FROM listed WHERE entity IS NULL AND kind = 'article');

CREATE TEMP TABLE linked AS
FROM (SELECT entity, min(title) AS title FROM listed SEMI JOIN entities ON id = entity GROUP BY entity)
ANTI JOIN sitelinks USING (entity, title);
DELETE FROM sitelinks WHERE entity IN (SELECT entity FROM linked);
INSERT INTO sitelinks FROM linked ORDER BY ALL;
INSERT INTO aliases
FROM (SELECT entity, title_name(title) AS alias, 'title' FROM linked) ANTI JOIN aliases USING (entity, alias) ORDER BY ALL;
UPDATE entities SET name = title_name(title) FROM linked
WHERE id = entity AND id NOT IN (SELECT entity FROM aliases WHERE kind = 'label');
DROP TABLE listed; DROP TABLE linked;
