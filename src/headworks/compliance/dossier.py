"""A report's files, read once. All that no standard and no person's answer can change is kept here."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from headworks.compliance.consistency import citations
from headworks.compliance.consistency.faults import Fault
from headworks.compliance.consistency.own_limits import OwnLimits
from headworks.compliance.consistency.sums import wrong_sums
from headworks.compliance.consistency.two_values import two_values
from headworks.compliance.consistency.units import implausible_units
from headworks.compliance.judging.gaps import Gaps
from headworks.compliance.judging.readings import Readings
from headworks.compliance.sheet.data_sheet import read_sheet
from headworks.compliance.sheet.entries import Quote
from headworks.compliance.terms import vocabulary, wording
from headworks.documents.model import Document, Notice, condensed
from headworks.documents.respelling import Respelt
from headworks.graph.model import Source, content_id

# A standard or a plan says what shall be done in most of its sentences, and a design report in few.
_AN_ORDER = re.compile(r"(?<![相对反适效感供响])[应宜须](?![力急变用])|\b(?:shall|must)\b")
_MOST_ORDERS, _FEWEST_SENTENCES = 0.45, 8


class Dossier:
    """`files` are each file as it was read, with its bytes. The first gives the report its name and its id."""

    def __init__(self, files: Sequence[tuple[Document, bytes]]) -> None:
        self.names = [document.name for document, _ in files]
        self.ids = [content_id(document.name, content) for document, content in files]
        self.original = files[0][1]
        self._respelt = [Respelt(document) for document, _ in files]
        self.documents = [own.document for own in self._respelt]
        self.sheet = read_sheet(self.documents)
        self.readings, self.own_limits = Readings(self.sheet), OwnLimits(self.sheet)
        self.gaps = Gaps(self.documents)
        self.citations = citations.citations_in(self.documents)
        self._sources: dict[Quote, Source] = {}

    def source(self, quote: Quote) -> Source:
        if quote not in self._sources:
            words = self._respelt[quote.file].as_written(quote.words, quote.locator)
            self._sources[quote] = Source(self.names[quote.file], self.ids[quote.file], quote.locator, words)
        return self._sources[quote]

    def notices(self) -> Iterator[tuple[Notice, Source]]:
        for file, document in enumerate(self.documents):
            yield from ((own, self.source(Quote(file, own.locator, ""))) for own in condensed(document.notices))

    @cached_property
    def faults(self) -> list[Fault]:
        """What the checks that need no standard find, other than editions."""
        sheet = self.sheet
        return [*self.own_limits.faults(), *two_values(sheet), *wrong_sums(self.readings), *implausible_units(sheet)]

    @cached_property
    def is_a_design_report(self) -> bool:
        """It is one if it gives a size or names a part of some works, and does not mostly give orders."""
        sentences = {own.sentence for own in self.sheet.clauses if not own.is_in_a_table}
        orders = sum(1 for own in sentences if _AN_ORDER.search(own.lower()))
        known = vocabulary()
        has_a_size = any(own.parameter in known.known and own.parameter != "count" for own in self.sheet.values)
        has_a_part = any(thing in known.classes for own in self.sheet.clauses for thing in wording(own.clause).things)
        return (has_a_size or has_a_part) and (
            len(sentences) < _FEWEST_SENTENCES or orders < _MOST_ORDERS * len(sentences)
        )
