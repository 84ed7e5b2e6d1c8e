-- What domain-independent noise reduction changes. For the domain-dependent kind, use mentions_dd.
SELECT raw.name, raw.fine AS before, reduced.fine AS after, raw.coarse IS DISTINCT FROM reduced.coarse AS changes_coarse,
       count(*) AS mentions
FROM mentions AS raw JOIN mentions_di AS reduced USING (sentence, start_token)
WHERE raw.fine <> reduced.fine
GROUP BY ALL
ORDER BY mentions DESC, raw.name, before;
