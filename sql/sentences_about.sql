-- Every sentence that mentions an entity, under any of its names. Q406 is İstanbul.
SELECT title, name, source, text
FROM mentions JOIN sentences ON sentence = id
WHERE entity = 'Q406'
ORDER BY title, position, start_token;
