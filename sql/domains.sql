-- The size of each domain, and how much of it is complete.
SELECT domain, count(*) AS sentences, count(DISTINCT title) AS articles,
       round(100 * avg(CAST(incomplete IS NULL AS INTEGER))) AS percent_complete
FROM sentences
GROUP BY domain
ORDER BY sentences DESC, domain;
