-- The store's tables; docs/store.md describes them. They have no keys: stages write in bulk and keep them unique.

CREATE TABLE settings (name VARCHAR, value VARCHAR);
CREATE TABLE stages (stage VARCHAR, number INTEGER, record VARCHAR);

-- The graph
CREATE TABLE entities (
    id VARCHAR, name VARCHAR, english_name VARCHAR, description VARCHAR, sitelink_count INTEGER, source VARCHAR,
    revision BIGINT);
CREATE TABLE aliases (entity VARCHAR, alias VARCHAR, kind VARCHAR);
CREATE TABLE types (entity VARCHAR, type VARCHAR, edges INTEGER);
CREATE TABLE subclasses (subclass VARCHAR, superclass VARCHAR);
CREATE TABLE relations (subject VARCHAR, property VARCHAR, object VARCHAR, date VARCHAR);
CREATE TABLE sitelinks (entity VARCHAR, title VARCHAR);
CREATE TABLE page_items (page_id BIGINT, entity VARCHAR);

-- Wikipedia
CREATE TABLE pages (title VARCHAR, page_id BIGINT, revision BIGINT, edited VARCHAR, kind VARCHAR, redirect VARCHAR);
CREATE TABLE articles (title VARCHAR, text VARCHAR, holes INTEGER[]);
CREATE TABLE links (title VARCHAR, start_char INTEGER, end_char INTEGER, target VARCHAR);

CREATE TABLE gazetteer (alias VARCHAR, type VARCHAR, entity VARCHAR, popularity INTEGER, source VARCHAR);

-- The crawl
CREATE TABLE entity_types (entity VARCHAR, type VARCHAR, domain VARCHAR, coarse VARCHAR);
CREATE TABLE pivots (title VARCHAR, entity VARCHAR);
CREATE TABLE article_types (title VARCHAR, type VARCHAR);
CREATE TABLE properties (id VARCHAR, name VARCHAR);
CREATE TABLE sentences (
    id VARCHAR, title VARCHAR, position INTEGER, pivot_entity VARCHAR, domain VARCHAR, text VARCHAR, tokenized VARCHAR,
    incomplete VARCHAR,
    -- Computed on reading: a list takes far longer to store than one string.
    tokens VARCHAR[] GENERATED ALWAYS AS (string_split(tokenized, ' ')));
CREATE TABLE mentions (
    sentence VARCHAR, start_token INTEGER, end_token INTEGER, name VARCHAR, fine VARCHAR, coarse VARCHAR,
    entity VARCHAR, source VARCHAR);
