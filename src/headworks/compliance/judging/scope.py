"""What a data sheet has on one structure: its own entries, and those of the project that it shares in."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from headworks.compliance.judging.phrases import Keys, keys_of, own_keys
from headworks.compliance.parameters import LEVELS, OF_THE_SITE
from headworks.compliance.sheet.data_sheet import DataSheet
from headworks.compliance.sheet.entries import Entry, Feature, Value
from headworks.compliance.sheet.structures import works_in, works_named
from headworks.compliance.terms import things_of_works, wording
from headworks.text.folding import fold

Own = TypeVar("Own", bound=Entry)
# A structure with fewer entries than this share of the largest one's is only mentioned in the report.
_SUBSTANTIAL = 0.12
# A report with fewer clauses than this is an excerpt. It has little to mistake for a rule's subject, and need not have
# the words of a standard's headings, so less is asked of a value that fails.
_LONG_ENOUGH = 300


class Index(Generic[Own]):
    """Entries by the keys of their words."""

    def __init__(self, keyed: Iterable[tuple[Own, Iterable[str]]]) -> None:
        self._by_key: dict[str, list[Own]] = defaultdict(list)
        for entry, keys in keyed:
            for key in keys:
                self._by_key[key].append(entry)

    def having(self, keys: Iterable[str]) -> list[Own]:
        """Return those that have any of the keys, in the report's order."""
        found = dict.fromkeys(entry for key in sorted(keys) for entry in self._by_key.get(key, ()))
        return sorted(found, key=lambda entry: entry.place)

    def keys(self) -> Iterable[str]:
        return self._by_key.keys()

    def rarest(self, keys: Iterable[str], count: int) -> list[str]:
        known = (key for key in keys if key in self._by_key)
        return sorted(known, key=lambda key: (len(self._by_key[key]), key))[:count]


def _without_repeats(entries: Iterable[Own]) -> list[Own]:
    """A sentence or a row that stands again, word for word and under the same headings, need be judged only once."""
    firsts: dict[object, object] = {}
    return [
        own for own in entries if firsts.setdefault((own.sentence, own.topic, own.structure), own.place) == own.place
    ]


class Scope:
    """`structure` is empty for a report that names none. A `host` is the structure that this one is an annex of.

    `neighbours` gives the scopes of the project and of all its structures.
    """

    def __init__(
        self,
        sheet: DataSheet,
        structure: str,
        host: "Scope | None" = None,
        neighbours: "Callable[[], Sequence[Scope]]" = tuple,
    ) -> None:
        self.neighbours = neighbours
        self.sheet, self.structure, self.host = sheet, structure, host
        self.is_in_an_excerpt = len(sheet.clauses) < _LONG_ENOUGH
        self.works = sheet.structures.get(structure, "")
        self.siblings = [name for name, works in sheet.structures.items() if works == self.works and name != structure]
        self._is_of_the_main_type = self.works == sheet.main_works or not structure

    def has(self, entry: Entry) -> bool:
        """What names no structure is taken to be said of the report's main type of works."""
        return entry.structure == self.structure or (not entry.structure and self._is_of_the_main_type)

    def _may_have(self, entry: Entry) -> bool:
        """A report goes back to its main works unannounced, after a sentence on some other structure.

        An excerpt says too little to show which works are its main ones, so any may be.
        """
        works = self.sheet.structures.get(entry.structure, "")
        if self.has(entry) or works == "cofferdam":
            return self.has(entry)
        if not self.is_in_an_excerpt and (not self._is_of_the_main_type or works == self.sheet.main_works):
            return False
        if not works:
            return self.works != "cofferdam"
        return not entry.is_in_a_table and works not in works_named(entry.sentence) | works_named(entry.topic)

    def is_its_own(self, entry: Entry) -> bool:
        return entry.structure == self.structure or (self.has(entry) and not self.siblings)

    def _is_of_its_site(self, value: Value) -> bool:
        """One reservoir's levels are those of each of its dams, but a bridge's flood level is no sluice's."""
        is_beside_it = not value.structure or value.structure in self.siblings
        is_of_the_host = self.host is not None and value.structure == self.host.structure
        is_a_level = value.parameter in LEVELS and (is_beside_it or is_of_the_host)
        return value.parameter in OF_THE_SITE or is_a_level

    @cached_property
    def things(self) -> frozenset[str]:
        """The catalogue's words for the structure itself, which its values need not repeat."""
        if self.structure:
            return frozenset(wording(self.structure).things[-1:]) | things_of_works(self.works)
        title = fold(self.sheet.title.clause) if self.sheet.title else ""
        return frozenset().union(*(things_of_works(works) for _, _, works in works_in(title)))

    @cached_property
    def values(self) -> Index[Value]:
        own = _without_repeats(v for v in self.sheet.values if self._may_have(v) or self._is_of_its_site(v))
        return Index((v, {v.parameter, *v.other_parameters, *own_keys(v.name or v.said.text)}) for v in own)

    @cached_property
    def features(self) -> Index[Feature]:
        own = _without_repeats(filter(self._may_have, self.sheet.features))
        return Index((feature, keys_of(feature.words)) for feature in own)

    @cached_property
    def clauses(self) -> Index[Entry]:
        title = [self.sheet.title] if self.sheet.title and self._is_of_the_main_type else []
        own = _without_repeats((*title, *filter(self.has, self.sheet.clauses)))
        return Index((entry, keys_of(entry.clause)) for entry in own)

    @cached_property
    def keys(self) -> Keys:
        """All that is said of it."""
        return frozenset(self.clauses.keys())

    @cached_property
    def size(self) -> int:
        return [own.structure for own in (*self.sheet.values, *self.sheet.features)].count(self.structure)

    def is_substantial(self, others: Sequence["Scope"]) -> bool:
        return self.size >= _SUBSTANTIAL * max(own.size for own in others)
