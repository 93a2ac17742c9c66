"""Which extractor reads a document."""

from importlib import import_module

from headworks.documents.model import Document, condensed
from headworks.documents.reading import REVISION
from headworks.documents.respelling import Respelt
from headworks.documents.simplifying import Simplified, is_traditional
from headworks.emergency.manual import extractor as manuals
from headworks.emergency.response.titles import is_a_response_plan
from headworks.graph.extraction import Extraction
from headworks.messages import HeadworksError, Message
from headworks.schemes.titles import is_titled_a_scheme, may_be_a_scheme
from headworks.workspace import profiles, triples
from headworks.workspace.models import Models
from headworks.workspace.other_kinds import is_titled_otherwise

# Imported when first needed.
_EXTRACTORS = {
    "standard": "headworks.compliance.extractor",
    "scheme": "headworks.schemes.extractor",
    "response-plan": "headworks.emergency.response.extractor",
    "triples": "headworks.workspace.triples",
}


def version(kind: str, models: Models) -> str:
    """Of the extractor that now reads a kind of document."""
    extractor = import_module(_EXTRACTORS[kind]) if kind in _EXTRACTORS else manuals
    return f"{extractor.version()}+reader-{REVISION}.{profiles.REVISION}{models.version(kind)}"


def _as_scheme(
    document: Document, document_id: str, models: Models, *, is_known: bool
) -> tuple[str, Extraction] | None:
    from headworks.schemes.extractor import extract

    extraction = Extraction(document_id)
    trained = models.of("schemes"), models.of("scheme-relations")
    is_a_scheme = extract(document.without_asides(), extraction, *trained, is_known=is_known)
    return ("scheme", extraction) if is_a_scheme else None


def _as_manual(document: Document, document_id: str, *, tables_only: bool) -> tuple[str, Extraction] | None:
    extraction = Extraction(document_id)
    found = manuals.extract(document.without_asides(), extraction, tables_only=tables_only)
    return (found, extraction) if found else None


def _as_standard(
    document: Document, document_id: str, models: Models, *, is_known: bool
) -> tuple[str, Extraction] | None:
    from headworks.compliance.extractor import extract
    from headworks.compliance.standard.clauses import is_a_standard, read_standard
    from headworks.compliance.standard.tagger import ClauseTagger

    standard, extraction = read_standard(document), Extraction(document_id)
    if not is_known and not is_a_standard(standard):
        return None
    extract(standard, extraction, ClauseTagger(models.of("clauses")))
    return "standard", extraction


def _as_response_plan(document: Document, document_id: str, models: Models) -> tuple[str, Extraction]:
    from headworks.emergency.response.extractor import extract

    extraction = Extraction(document_id)
    extract(document.without_asides(), extraction, models.of("plan-relations"))
    return "response-plan", extraction


def _unsure(kind: str) -> HeadworksError:
    return HeadworksError("error.unsure_kind", name=Message.of(f"cli.{kind}"), kind=kind)


def _by_its_content(document: Document, document_id: str, models: Models) -> tuple[str, Extraction] | None:
    """A scheme has tables of risks and numbered clauses too, so one that says what it is comes first."""
    if is_a_response_plan(document):
        return _as_response_plan(document, document_id, models)
    is_titled = is_titled_a_scheme(document)
    is_likely = is_titled or may_be_a_scheme(document)
    found = _as_scheme(document, document_id, models, is_known=is_titled) if is_likely else None
    if found := found or _as_manual(document, document_id, tables_only=False):
        return found
    # Any works' documents name machines, staff and risks. With no bridge in the title, that is only a likeness.
    if not is_likely and _as_scheme(document, document_id, models, is_known=False):
        raise _unsure("scheme")
    return _as_standard(document, document_id, models, is_known=False)


def _detected(document: Document, document_id: str, models: Models) -> tuple[str, Extraction] | None:
    found = _by_its_content(document, document_id, models)
    if found and is_titled_otherwise(document, found[0]):
        raise _unsure(found[0])
    return found


def extract(document: Document, document_id: str, kind: str | None, models: Models) -> tuple[str, Extraction]:
    """What a document proved to be, and what it adds to the graph. With no `kind`, each is tried."""
    simple = Simplified(document) if is_traditional(document) else None
    respelt = Respelt(simple.document if simple else document)
    kind, extraction = _extract(respelt.document, document_id, kind, models)
    read = respelt.document if kind == "standard" else respelt.document.without_asides()
    extraction.notices = dict.fromkeys(condensed(read.notices)) | extraction.notices
    if respelt.is_changed:
        extraction.requote(respelt.as_written)
    if simple:
        extraction.requote(simple.as_written)
        extraction.rename(simple.as_written)
    return kind, extraction


def _extract(document: Document, document_id: str, kind: str | None, models: Models) -> tuple[str, Extraction]:
    if kind == "triples" or (kind is None and triples.has_triples(document)):
        triples.extract(document, extraction := Extraction(document_id))
        return "triples", extraction
    if kind == "response-plan":
        return _as_response_plan(document, document_id, models)
    if kind is None:
        found = _detected(document, document_id, models)
    elif kind in _EXTRACTORS:
        found = (_as_scheme if kind == "scheme" else _as_standard)(document, document_id, models, is_known=True)
    else:
        found = _as_manual(document, document_id, tables_only=kind == "table")
    if found is None:
        raise HeadworksError("error.unrecognised")
    return found
