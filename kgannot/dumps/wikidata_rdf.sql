-- step: merge
-- Builds the rows that wikidata.py makes from JSON. A test holds the two to the same result.
CREATE TEMP VIEW triples AS
FROM read_csv(getvariable('files'), delim = '\t', quote = '', escape = '', header = false, auto_detect = false,
              columns = {s: 'VARCHAR', p: 'VARCHAR', o: 'VARCHAR'});

-- A statement's id starts with its entity's.
CREATE OR REPLACE TEMP MACRO owner(subject) AS upper(split_part(subject, '-', 1));
CREATE TEMP TABLE own AS
SELECT owner(s) AS id, * FROM triples
WHERE owner(s) IN (
    SELECT owner(s) FROM triples
    WHERE p IN ('title', 'P279', 'label@mul', 'altLabel@mul') OR ends_with(p, '@' || getvariable('lang')) OR s LIKE 'P%'
    UNION ALL SELECT entity FROM page_items UNION ALL SELECT id FROM entities);

-- RDF has the Gregorian day where the statement gives a Julian one, and counts a year 0.
-- The Julian calendar repeats every 1,461 days, as ours does from March 2000. These are days since its 1 March 0000.
CREATE OR REPLACE TEMP MACRO days(gregorian) AS CAST(try_cast(gregorian AS DATE) - DATE '1970-01-01' + 719470 AS INTEGER);
CREATE OR REPLACE TEMP MACRO in_cycle(gregorian) AS DATE '2000-03-01' + days(gregorian) % 1461;
CREATE OR REPLACE TEMP MACRO julian_day(gregorian) AS
printf('%04d', days(gregorian) // 1461 * 4 + year(in_cycle(gregorian)) - 2000) || strftime(in_cycle(gregorian), '-%m-%d');
CREATE OR REPLACE TEMP MACRO written_date(value, digits) AS
CASE WHEN NOT regexp_matches(value, '^-?\d{4}-') THEN NULL
     WHEN value LIKE '-%' OR value LIKE '0000%'
     THEN printf('-%04d', CAST(ltrim(value, '-')[:4] AS INTEGER) + 1) || ltrim(value, '-')[5:digits]
     ELSE value[:digits] END;

CREATE TEMP TABLE claims AS
WITH times AS (
    SELECT s AS node, min(try_cast(o AS INTEGER)) FILTER (p = 'Precision') AS detail, bool_or(o = 'Q1985786') AS is_julian
    FROM triples WHERE p IN ('Precision', 'CalendarModel') GROUP BY s),
detailed AS (SELECT DISTINCT id FROM own WHERE contains(s, '-')),
stated AS (
    SELECT id, s, p, o FROM own
    WHERE regexp_matches(p, '^P\d') AND (contains(s, '-') OR id NOT IN (FROM detailed))
      AND s NOT IN (SELECT s FROM own WHERE p = 'rank')),
precise AS (
    -- A truthy dump has no precision, and writes a year as its first day.
    SELECT id, p, o, coalesce(detail, CASE WHEN o LIKE '%-01-01' THEN 9 ELSE 11 END) AS detail, is_julian
    FROM stated LEFT JOIN (SELECT s, o AS node FROM own WHERE p = 'value') USING (s) LEFT JOIN times USING (node))
SELECT DISTINCT id, p, o FROM (
    SELECT id, p, o FROM precise WHERE o LIKE 'Q%'
    UNION ALL
    SELECT id, p, written_date(CASE WHEN is_julian AND detail >= 11 AND o > '0002' THEN julian_day(o) ELSE o END,
                               least(10, 3 * detail - 23))
    FROM precise WHERE o NOT LIKE 'Q%' AND detail >= 9)
WHERE o IS NOT NULL;

CREATE TEMP TABLE incoming AS
WITH texts AS (
    SELECT id, coalesce(max(try_cast(o AS BIGINT)) FILTER (p = 'version'), 0) AS revision,
           min(o) FILTER (p = 'label@' || getvariable('lang')) AS label, min(o) FILTER (p = 'label@en') AS english,
           min(o) FILTER (p = 'label@mul') AS shared_label, min(o) FILTER (p = 'title') AS title,
           min(o) FILTER (p = 'description@' || getvariable('lang')) AS description,
           coalesce(sum(try_cast(o AS INTEGER)) FILTER (p = 'sitelinks'), 0) AS sitelink_count,
           list(o) FILTER (p = 'altLabel@' || getvariable('lang')) AS own_aliases,
           list(o) FILTER (p = 'altLabel@mul') AS shared_aliases
    FROM own GROUP BY id),
edges AS (
    SELECT id, list(o ORDER BY o) FILTER (p = 'P31' AND o LIKE 'Q%') AS types,
           list(o ORDER BY o) FILTER (p = 'P279' AND o LIKE 'Q%') AS superclasses,
           list(p ORDER BY p, o) FILTER (p NOT IN ('P31', 'P279')) AS properties,
           list(o ORDER BY p, o) FILTER (p NOT IN ('P31', 'P279')) AS objects
    FROM claims GROUP BY id),
named AS (
    SELECT *, title IS NOT NULL OR entity IS NOT NULL AS has_article,
           has_article OR label IS NOT NULL OR NOT list_has_any(coalesce(types, []), getvariable('bulk')) AS shares,
           coalesce(label, CASE WHEN shares THEN shared_label END) AS name,
           list_concat(own_aliases, CASE WHEN shares THEN list_append(shared_aliases, shared_label) END) AS all_aliases
    FROM texts LEFT JOIN edges USING (id) LEFT JOIN (SELECT DISTINCT entity FROM page_items) ON entity = id)
SELECT id, revision, name, coalesce(english, CASE WHEN shares THEN shared_label END) AS english_name, description, title,
       sitelink_count,
       list_sort(list_filter(list_distinct(all_aliases), lambda alias: alias IS DISTINCT FROM name)) AS aliases,
       types, superclasses, properties, objects,
       has_article OR name IS NOT NULL OR len(aliases) > 0 OR superclasses IS NOT NULL OR id LIKE 'P%' AS is_kept
FROM named ORDER BY length(id), id;

DROP VIEW triples; DROP TABLE own; DROP TABLE claims;
