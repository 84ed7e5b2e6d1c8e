-- The ten most mentioned entities of each coarse label, with the names that the text uses for them.
SELECT coarse, entity, count(*) AS mentions, list(DISTINCT name ORDER BY name) AS names
FROM mentions
WHERE coarse IS NOT NULL AND entity IS NOT NULL
GROUP BY coarse, entity
QUALIFY row_number() OVER (PARTITION BY coarse ORDER BY count(*) DESC, entity) <= 10
ORDER BY coarse, count(*) DESC, entity;
