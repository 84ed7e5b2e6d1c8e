-- step: from_graph
-- Section 3.2: aliases of at most six tokens, their six most popular classes, and then the coarser types.
-- Classes that reach no type are dropped first, so that genes and diseases take none of the six places.
CREATE OR REPLACE TEMP TABLE from_graph AS
WITH senses AS (
    SELECT alias, class, label, arg_min(entity, (-sitelink_count, length(entity), entity)) AS entity,
           max(sitelink_count) AS popularity
    FROM aliases
    JOIN types USING (entity)
    JOIN entities ON id = entity
    JOIN class_types ON class = types.type
    JOIN type_labels ON type_labels.type = class_types.type
    WHERE len(string_split(alias, ' ')) <= 6 AND regexp_matches(alias, '\pL')
    GROUP BY alias, class, label
    QUALIFY row_number() OVER (PARTITION BY alias ORDER BY max(sitelink_count) DESC, min(distance), min(rank), class) <= 6)
SELECT alias, label AS type, arg_min(entity, (-popularity, length(entity), entity)) AS entity,
       max(popularity) AS popularity, 'graph' AS source
FROM senses GROUP BY alias, label;

-- step: store_graph
DELETE FROM gazetteer WHERE source = 'graph';
INSERT INTO gazetteer FROM from_graph ORDER BY alias, type;

-- step: store_list
DELETE FROM gazetteer WHERE source = getvariable('source');
INSERT INTO gazetteer SELECT DISTINCT *, getvariable('source') FROM name_list ORDER BY ALL;

-- step: entries
-- A user's own name outranks the graph's. Of equally popular entities, the older id is the better known.
SELECT alias, type, entity, popularity + CASE WHEN source = 'graph' THEN 0 ELSE 1000 END AS rank
FROM query_table(getvariable('table'))
ORDER BY alias, rank DESC, length(entity), entity, type;
