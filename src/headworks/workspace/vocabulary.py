"""The kinds of entity and relation, as a front end labels and offers them."""

from headworks.graph.names import fusable_kinds
from headworks.graph.ontology import correctable, ends, kind_label, kinds, relation_label

__all__ = ["additions", "correctable", "fusable_kinds", "kind_label", "kinds", "relation_label"]


def additions(kind: str) -> list[str]:
    """Return the relations whose facts a person may add to an entity of a kind."""
    return [own for own in correctable("add") if any(head == kind for head, _ in ends(own))]
