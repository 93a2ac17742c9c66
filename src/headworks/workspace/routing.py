"""Which extractor reads a document."""

from headworks.documents.model import Document
from headworks.emergency.manual import extractor as manuals
from headworks.graph.extraction import Extraction
from headworks.messages import HeadworksError


def version(kind: str) -> str:
    """Of the extractor that now reads a kind of document."""
    if kind != "standard":
        return manuals.version()
    from headworks.compliance import extractor

    return extractor.version()


def extract(document: Document, document_id: str, kind: str | None) -> tuple[str, Extraction]:
    """What a document proved to be, and what it adds to the graph. With no `kind`, each is tried."""
    if kind != "standard":
        extraction = Extraction(document_id)
        if found := manuals.extract(document, extraction, tables_only=kind == "table"):
            return found, extraction
    from headworks.compliance import extractor
    from headworks.compliance.standard.clauses import is_a_standard, read_standard
    from headworks.compliance.standard.tagger import PatternTagger

    standard, extraction = read_standard(document), Extraction(document_id)
    if kind != "standard" and (kind or not is_a_standard(standard)):
        raise HeadworksError("error.unrecognised")
    extractor.extract(standard, extraction, PatternTagger())
    return "standard", extraction
