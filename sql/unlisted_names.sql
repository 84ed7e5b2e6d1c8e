-- The commonest names in the corpus that the gazetteer lacks: a start for a name list. Needs `kgannot gazetteer`.
SELECT name, coarse AS type, count(*) AS mentions
FROM mentions ANTI JOIN gazetteer ON alias = name
WHERE coarse IS NOT NULL
GROUP BY name, coarse
ORDER BY count(*) DESC, name, coarse
LIMIT 100;
