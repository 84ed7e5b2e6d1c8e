"""The store's tables. docs/store.md describes them. They have no keys: stages write in bulk and keep them unique."""

from typing import Any

from duckdb_sqlalchemy import Dialect
from sqlalchemy import ARRAY, BigInteger, Column, Integer, MetaData, String, Table
from sqlalchemy.schema import CreateTable

metadata = MetaData()


def _table(table: str, /, **columns: Any) -> None:
    Table(table, metadata, *(Column(name, kind) for name, kind in columns.items()))


_table("settings", name=String, value=String)
_table("stages", stage=String, number=Integer, record=String)

_table(
    "entities",
    id=String,
    name=String,
    english_name=String,
    description=String,
    sitelink_count=Integer,
    source=String,
    revision=BigInteger,
)
_table("aliases", entity=String, alias=String, kind=String)
_table("types", entity=String, type=String)
_table("subclasses", subclass=String, superclass=String)
_table("relations", subject=String, property=String, object=String, date=String)
_table("sitelinks", entity=String, title=String)

_table("pages", title=String, page_id=BigInteger, revision=BigInteger, edited=String, kind=String, redirect=String)
_table("articles", title=String, text=String, holes=ARRAY(Integer))
_table("links", title=String, start_char=Integer, end_char=Integer, target=String)

_table("entity_types", entity=String, type=String, domain=String, coarse=String)
_table("pivots", title=String, entity=String)
_table("properties", id=String, name=String)
_table(
    "sentences",
    id=String,
    title=String,
    position=Integer,
    pivot_entity=String,
    domain=String,
    text=String,
    tokens=ARRAY(String),
    incomplete=String,
)
_table(
    "mentions",
    sentence=String,
    start_token=Integer,
    end_token=Integer,
    name=String,
    fine=String,
    coarse=String,
    entity=String,
    source=String,
)


def create_statements() -> list[str]:
    return [str(CreateTable(table).compile(dialect=Dialect())) for table in metadata.tables.values()]
