-- step: hierarchy
-- Only the classes above something with a name: most of Wikidata's millions are genes and chemicals.
WITH RECURSIVE above(class, distance) AS (
    SELECT DISTINCT class, 0 FROM (
        SELECT type AS class FROM types
        UNION ALL SELECT entity FROM sitelinks SEMI JOIN subclasses ON entity = subclass)
    UNION
    SELECT superclass, distance + 1 FROM above JOIN subclasses ON class = subclass
    WHERE distance + 1 < getvariable('distance'))
SELECT subclass, superclass FROM subclasses SEMI JOIN above ON class = subclass;

-- step: entity_types
DELETE FROM entity_types;
INSERT INTO entity_types
WITH votes AS (
    -- Each of an entity's classes votes for its type, and a class far from its root says less.
    SELECT entity, c.type, sum(60 // (1 + distance) // (1 + distance)) AS weight, min(distance) AS distance, min(rank) AS rank
    FROM types JOIN class_types AS c ON types.type = c.class
    GROUP BY ALL),
elected AS (
    SELECT entity, arg_min(type, (distance > 0, CASE WHEN entity LIKE 'Q%' THEN -weight ELSE 0 END, rank)) AS type, min(distance) AS distance FROM votes GROUP BY entity),
typed AS (
    SELECT id, e.distance, own.type AS own_type,
           subclass IS NOT NULL AS is_class,
           regexp_matches(name, '^\p{Ll}+( |$)') AS is_lower_case,
           coalesce(e.type, CASE WHEN is_class OR is_lower_case THEN 'concept' ELSE 'entity' END) AS type
    FROM entities LEFT JOIN elected AS e ON id = e.entity LEFT JOIN class_types AS own ON id = own.class
    LEFT JOIN (SELECT DISTINCT subclass FROM subclasses) ON id = subclass
    WHERE id NOT LIKE 'P%')
SELECT id, typed.type,
       coalesce(t.domain, own.domain),
       -- Wikidata writes common nouns in lower case, and no class is one person, place or organization.
       CASE WHEN t.coarse = 'skip' THEN 'skip'
            WHEN is_lower_case AND (is_class OR distance > 0) THEN 'O'
            WHEN is_class AND distance > 0 AND t.coarse IN ('PER', 'LOC', 'ORG') THEN 'O'
            ELSE t.coarse END
FROM typed JOIN type_table AS t USING (type) LEFT JOIN type_table AS own ON own.type = own_type;

-- Freebase's own type is the one that owns most of the entity's edges. It names the domain too.
-- The coarse label stays that of the entity's classes above: an award nominee may be a person or a company.
UPDATE entity_types SET type = owners.type, domain = coalesce(merged, owners.domain)
FROM (
    SELECT entity, split_part(path, '/', 3) AS type, split_part(path, '/', 2) AS domain FROM (
        SELECT entity, arg_min(types.type, (-edges, coalesce(rank, 1000000), types.type)) AS path
        FROM types LEFT JOIN class_types ON class = types.type WHERE edges IS NOT NULL GROUP BY entity)
    ) AS owners LEFT JOIN merged_domains USING (domain)
WHERE entity_types.entity = owners.entity;
