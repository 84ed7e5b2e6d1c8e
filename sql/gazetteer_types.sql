-- How many names each gazetteer type has, and how many of those another type has too. Needs `kgannot gazetteer`.
SELECT type, count(*) AS names, count_if(types > 1) AS shared
FROM (SELECT type, count(*) OVER (PARTITION BY alias) AS types FROM gazetteer)
GROUP BY type
ORDER BY names DESC, type;
