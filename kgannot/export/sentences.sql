-- step: sentences
-- An article's split comes from its title alone, so it stays the same when the corpus grows.
WITH spans AS (
    SELECT sentence, to_json(list({start: start_token, "end": end_token, label: label, entity: entity, source: source, name: name})) AS mentions
    FROM labels GROUP BY sentence)
SELECT CAST(md5_number_lower(title) % 10000 AS INTEGER),
       json_array(id, title, pivot_entity, domain, text, tokenized, coalesce(mentions, '[]'::JSON))
FROM selected LEFT JOIN spans ON sentence = id
ORDER BY title, position;
