-- Every name of the rivers, clubs and universities. Needs `kgannot gazetteer --types fine`.
SELECT alias AS name, type, entity, popularity
FROM gazetteer
WHERE type IN ('river', 'football_club', 'sports_team', 'university')
ORDER BY type, popularity DESC, name;
