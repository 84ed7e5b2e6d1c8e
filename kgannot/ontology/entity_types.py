"""Each entity's type, domain and coarse label (TWNERTC section 3.1), into the table `entity_types`."""

from collections.abc import Mapping

from kgannot.ontology.hierarchy import nearest_roots
from kgannot.ontology.tables import Ontology
from kgannot.store.connection import Store
from kgannot.store.steps import sql_steps

# Far enough up, everything in Wikidata is a kind of everything else.
MAX_DISTANCE = 6


def type_classes(store: Store, roots: Mapping[str, str], max_distance: int = MAX_DISTANCE) -> None:
    """Make the temporary table `class_types`: each class in use, with the type of its nearest root."""
    hierarchy = store.rows(sql_steps(__file__)["hierarchy"], distance=max_distance)
    nearest = nearest_roots(hierarchy, list(roots), max_distance)
    ranks = {root: rank for rank, root in enumerate(roots)}
    store.temporary_table(
        "class_types",
        "class VARCHAR, type VARCHAR, distance INTEGER, rank INTEGER",
        [(item, roots[root], distance, ranks[root]) for item, (root, distance) in nearest.items()],
    )


def type_entities(store: Store, ontology: Ontology) -> None:
    type_classes(store, ontology.classes)
    store.temporary_table(
        "type_table",
        "type VARCHAR, domain VARCHAR, coarse VARCHAR",
        [(kind.name, kind.domain, kind.coarse) for kind in ontology.types.values()],
    )
    store.temporary_table("merged_domains", "domain VARCHAR, merged VARCHAR", ontology.merged_domains.items())
    store.run(sql_steps(__file__)["entity_types"])
