-- step: graph
SELECT (SELECT count(DISTINCT entity) FROM aliases) AS named_entities,
       (SELECT count(*) FROM pivots) AS entities_with_text,
       (SELECT count(*) FROM relations) AS relations,
       (SELECT count(*) FROM articles) AS articles,
       (SELECT count(*) FROM sentences) AS stored_sentences,
       (SELECT count(*) FROM mentions) AS stored_mentions;

-- step: domains
-- A word has a letter or a digit. Only dots make longer tokens than one character without being words.
SELECT domain, count(*) AS sentences, sum(len(tokens)) AS tokens,
       sum(len(list_filter(tokens, lambda token: strlen(token) > 3 AND token NOT LIKE '..%' OR regexp_matches(token, '[\pL\pN]')))) AS words
FROM selected GROUP BY domain ORDER BY sentences DESC, domain;

-- step: labels
SELECT domain, label, count(*), sum(end_token - start_token)
FROM labels JOIN sentences ON sentence = id GROUP BY ALL ORDER BY ALL;

-- step: sources
SELECT source, count(*) AS uses FROM labels GROUP BY source ORDER BY uses DESC, source;

-- step: not_exported
SELECT CASE WHEN id IN (SELECT id FROM eligible) THEN 'duplicate'
            WHEN getvariable('method') = 'extended' THEN incomplete
            WHEN id IN (SELECT sentence FROM mentions WHERE coarse IS NOT NULL) THEN 'eliminated domain'
            ELSE 'no mention' END AS reason,
       count(*) AS uses
FROM sentences ANTI JOIN chosen USING (id) GROUP BY reason ORDER BY uses DESC, reason;
