-- Each class with the types that its members got. Those with type `entity` come first: add them to classes.tsv.
FROM (
    SELECT types.type AS class, english_name, entity_types.type, coarse, count(*) AS members
    FROM types JOIN entity_types USING (entity) LEFT JOIN entities ON id = types.type
    GROUP BY ALL)
ORDER BY type <> 'entity', members DESC, class, type, coarse;
