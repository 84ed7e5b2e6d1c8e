-- Names that several entities of different types share. These are where wrong labels come from.
SELECT alias, count(DISTINCT entity) AS entities, list(DISTINCT type ORDER BY type) AS types
FROM aliases JOIN entity_types USING (entity)
WHERE coarse IN ('PER', 'LOC', 'ORG', 'MISC')
GROUP BY alias
HAVING count(DISTINCT type) > 1
ORDER BY entities DESC, alias;
