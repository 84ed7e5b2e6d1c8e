"""Each entity's type, domain and coarse label (TWNERTC section 3.1), into the table `entity_types`."""

from kgannot.ontology.hierarchy import MAX_DISTANCE, nearest_roots
from kgannot.ontology.tables import Ontology
from kgannot.store.connection import Store
from kgannot.store.steps import sql_steps


def type_entities(store: Store, ontology: Ontology) -> None:
    steps = sql_steps(__file__)
    nearest = nearest_roots(store.rows(steps["hierarchy"], distance=MAX_DISTANCE), list(ontology.classes))
    ranks = {root: rank for rank, root in enumerate(ontology.classes)}
    store.temporary_table(
        "class_types",
        "class VARCHAR, type VARCHAR, distance INTEGER, rank INTEGER",
        [(item, ontology.classes[root], distance, ranks[root]) for item, (root, distance) in nearest.items()],
    )
    store.temporary_table(
        "type_table",
        "type VARCHAR, domain VARCHAR, coarse VARCHAR",
        [(kind.name, kind.domain, kind.coarse) for kind in ontology.types.values()],
    )
    store.run(steps["entity_types"])
