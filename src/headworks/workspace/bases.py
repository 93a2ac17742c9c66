"""Format 4 did not record what a clause said when its rules were corrected. That is filled in when it is next read."""

import json

from headworks.compliance.amendments import CORRECTION, Amendment, bases_of
from headworks.compliance.in_force import EVERY_RULE, SHORT_ID
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity, StoredDocument
from headworks.graph.store import Store


def complete_bases(store: Store, document: StoredDocument, extraction: Extraction) -> None:
    """One whose standard had been removed is tied to the first that has its clause and the rules that it replaces."""
    made = map(Amendment, store.graph.decisions(CORRECTION) if document.kind == "standard" else ())
    if not (incomplete := [own for own in made if own.is_incomplete]):
        return
    entities = [Entity(key, kind, name, json.loads(data)) for key, (kind, name, data, _) in extraction.entities.items()]
    bases = bases_of(document.id, document.name, [own for own in entities if own.kind == "clause"])
    rules = {EVERY_RULE, *(own.id[:SHORT_ID] for own in entities if own.kind == "rule")}
    for own in incomplete:
        if (basis := bases.get(own.decision.subject)) is None:
            continue
        if own.basis.document_id == document.id or (not own.basis.document and rules.issuperset(own.replaces)):
            store.decisions.put_basis(own.decision, basis.as_json())
