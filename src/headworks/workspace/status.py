"""A store's documents, its counts, and what in it needs a person."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from headworks.documents.model import Notice
from headworks.graph import ontology
from headworks.graph.editions import Doubt, Edition
from headworks.graph.model import StoredDocument, StoredModel
from headworks.graph.store import Store
from headworks.workspace.correcting import Corrected, Corrections, RuleCorrection
from headworks.workspace.defects import Defect, defects
from headworks.workspace.models import models_of
from headworks.workspace.routing import version
from headworks.workspace.rule_triples import DERIVED_KINDS, DERIVED_RELATIONS


@dataclass(frozen=True)
class DocumentStatus:
    """`outdated` if an earlier release, or other knowledge, read it: `reread` brings it up to date."""

    document: StoredDocument
    outdated: bool
    facts: int
    notices: tuple[Notice, ...]
    edition: Edition = field(compare=False)


@dataclass(frozen=True)
class StoreStatus:
    """Stale corrections no longer apply: their fact, their clause's wording or their document is gone.

    `earlier_editions` are kept and give no facts. `doubts` are the pairs that may be editions of one document.
    """

    format_version: int
    documents: tuple[DocumentStatus, ...]
    entities: Mapping[str, int]
    facts: Mapping[str, int]
    models: tuple[StoredModel, ...]
    defects: tuple[Defect, ...]
    stale_corrections: tuple[Corrected, ...]
    stale_rule_corrections: tuple[RuleCorrection, ...]
    earlier_editions: tuple[Edition, ...] = field(compare=False)
    doubts: tuple[Doubt, ...] = field(compare=False)


def documents(store: Store) -> list[DocumentStatus]:
    stored, models, facts = store.documents(), models_of(store), store.graph.facts_by_document()
    versions = {kind: version(kind, models) for kind in {d.kind for d in stored}}
    editions = {own.id: own for own in store.lines.all()}
    return [
        DocumentStatus(d, d.extractor != versions[d.kind], facts[d.id], tuple(store.notices(d.id)), editions[d.id])
        for d in stored
    ]


def status(store: Store) -> StoreStatus:
    entities, facts = store.graph.entity_counts(), store.graph.fact_counts()
    return StoreStatus(
        store.format_version,
        tuple(documents(store)),
        {kind: entities.get(kind, 0) for kind in ontology.kinds() if kind not in DERIVED_KINDS},
        {relation: facts.get(relation, 0) for relation in ontology.relations() if relation not in DERIVED_RELATIONS},
        models_of(store).held,
        tuple(defects(store)),
        tuple(own for own in Corrections(store).all() if not own.applies),
        tuple(own for own in Corrections(store).to_rules() if not own.applies),
        tuple(own for own in store.lines.all() if own.superseded_by),
        tuple(store.lines.doubts()),
    )
