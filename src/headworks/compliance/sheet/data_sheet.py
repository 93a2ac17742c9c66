"""A report's files, read into one data sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from headworks.compliance.sheet.entries import Claim, Entry, Feature, Place, Quote, Value
from headworks.compliance.sheet.options import Options
from headworks.compliance.sheet.prose import Stated, read_paragraph
from headworks.compliance.sheet.structures import (
    Roster,
    closed_up,
    names_in,
    numbered_name,
    works_in,
    works_named,
    works_of,
)
from headworks.compliance.sheet.table_frames import Frame, frame_of
from headworks.compliance.sheet.table_words import OF_SEVERAL, symbol_in
from headworks.compliance.sheet.tables import names_of_structures, read_table
from headworks.compliance.terms import wording
from headworks.documents.captions import TABLE_LABEL
from headworks.documents.model import Document, Heading, Paragraph, Table
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold

Own = TypeVar("Own", bound=Entry)
_TITLE = re.compile("报告|说明书?|设计书|计算书|(?:初步|施工图|方案)设计|[送报][审批]稿|report|memorandum")
_HEADING_NUMBER, _LONGEST_PLAIN_NAME = (
    re.compile(r"^(?:[\d.]+[ 、]+|第.{1,3}[章节篇]|[(（]?[一二三四五六七八九十]+[、)）])"),
    6,
)
_LONGEST_TITLE, _LINES_OF_A_COVER = 90, 8
# A name must be read this often, or stand in a heading or a table, to be a structure of a long report.
_FEWEST_READINGS, _LONG_REPORT, _MOST_NAMES = 3, 150, 200
# Main works that no title names are named in the first share of a report's clauses, or are the subject of the second.
_OFTEN_NAMED, _MOSTLY_OF = 0.12, 0.3


@dataclass(frozen=True, eq=False)
class DataSheet:
    """`structures` has the type of works of each, the one with the most values first. `tables` are by their blocks.

    `main_works` is the type that the report is about. It is empty if that is none of its structures' types.
    """

    title: Entry | None
    structures: dict[str, str]
    main_works: str
    values: tuple[Value, ...]
    features: tuple[Feature, ...]
    claims: tuple[Claim, ...]
    clauses: tuple[Entry, ...]
    tables: dict[tuple[int, int], tuple[Table, Frame]]

    @cached_property
    def by_line(self) -> dict[Place, list[Value]]:
        """The values of each sentence and row."""
        found = defaultdict(list)
        for value in self.values:
            found[value.place].append(value)
        return dict(found)

    @cached_property
    def by_block(self) -> dict[tuple[int, int], list[Value]]:
        found = defaultdict(list)
        for value in self.values:
            found[value.place[:2]].append(value)
        return dict(found)


def _title(document: Document) -> Paragraph | None:
    lines = document.paragraphs[:_LINES_OF_A_COVER]
    short = (own for own in lines if len(own.text) < _LONGEST_TITLE and not re.search(r"[。，]|\.$", own.text))
    return next((own for own in short if _TITLE.search(fold(own.text))), None)


def _gives_a_size(heading: str) -> bool:
    """A numbered line with no full stop looks like a heading, and may give a size all the same: 2 池深0.4m."""
    return any(own.quantity.dimension not in ("number", "count") and own.start for own in find_quantities(heading))


def _under_headings(documents: Sequence[Document]) -> Iterator[tuple[Place, Paragraph | Table, tuple[str, ...]]]:
    """Yield each table and each paragraph of prose. A title is no heading, since all of a report stands under it."""
    for file, document in enumerate(documents):
        headings, title = list[Heading](), _title(document)
        for number, block in enumerate(document.blocks):
            if isinstance(block, Heading) and block is not title:
                headings = [own for own in headings if own.level < block.level]
            is_a_caption = (
                isinstance(block, Paragraph) and TABLE_LABEL.match(fold(block.text)) and "。" not in block.text
            )
            is_a_bare_heading = isinstance(block, Heading) and not _gives_a_size(block.text)
            if not (block is title or is_a_caption or is_a_bare_heading):
                yield Place(file, number, 0), block, tuple(own.text for own in headings)
            if isinstance(block, Heading) and block is not title:
                headings.append(block)


def _plainly_named(clauses: Sequence[Entry], fewest: int) -> list[str]:
    """Return the names that are a section's whole heading, and the numbered ones that open clauses: 2号闸."""
    headings = dict.fromkeys(line for own in clauses for line in own.topic.split("\n"))
    numbered = Counter(filter(None, (numbered_name(own.clause) for own in clauses if own.is_adopted)))
    of_sections = (name for own in headings for name in names_in(_HEADING_NUMBER.sub("", own)))
    return [
        *(own for own in of_sections if len(own) <= _LONGEST_PLAIN_NAME),
        *(own for own, n in numbered.items() if n >= fewest),
    ]


def _roster(prose: Stated, tables: Iterable[tuple[Table, Frame]], title: str) -> Roster:
    entries = [own for own in (*prose.values, *prose.features) if own.is_adopted]
    counts = Counter(name for own in entries for name in names_in(own.structure))
    headings = closed_up("\n".join({own.topic for own in prose.clauses}))
    by_table = [{name for text in names_of_structures(*table) for name in names_in(text)} for table in tables]
    cells = {name for names in by_table for name in names}
    fewest = _FEWEST_READINGS if len(entries) >= _LONG_REPORT else 1
    kept = Counter({name: n for name, n in counts.items() if n >= fewest or name in headings or name in cells})
    # A name that the reader missed is a structure's if a table has it, and it is numbered or is spoken of often.
    text = closed_up("\n".join(own.clause for own in prose.clauses))
    others = sorted(cells - kept.keys())[:_MOST_NAMES]
    kept.update(
        name for name in others if re.search(r"\d", name) or name in headings or text.count(name) >= _FEWEST_READINGS
    )
    kept.update(name for name in _plainly_named(prose.clauses, fewest) if name not in kept)
    # So is one that a table lists beside another of its type.
    peers = (
        own
        for names in by_table
        for own in sorted(names - kept.keys())
        if works_of(own) in map(works_of, names & kept.keys())
    )
    kept.update([own for own in peers if re.match("[主副引左右东西南北]", own)])
    listed = {
        a
        for names in by_table
        for a in names
        if any(works_of(a) == works_of(b) and a not in b and b not in a for b in names & kept.keys())
    }
    return Roster(kept, title, {name for name in listed if len(name) > 1 and not name.endswith(("体", "身", "室"))})


class _Placing:
    """Gives entries their structures, block by block. One that names none is of its section's, or the last one's."""

    def __init__(self, roster: Roster) -> None:
        self._roster, self._topic, self._of_the_heading, self._in_the_section = roster, "", list[str](), set[str]()
        self._last: list[str] = []

    def _enter(self, topic: str) -> None:
        if topic != self._topic:
            named = (
                self._roster.split(own)[0] or self._roster.meant_by(own.split(" ")[-1])
                for own in reversed(topic.split("\n"))
            )
            self._topic, self._of_the_heading, self._in_the_section = topic, next(filter(None, named), []), set()

    def _structures(self, entry: Entry) -> tuple[list[str], tuple[str, ...]]:
        """Return an entry's structures, and its owners without their names."""
        in_force = self._last or self._of_the_heading
        in_force = in_force or (list(self._in_the_section) if len(self._in_the_section) == 1 else [])
        named, owners = self._roster.meant_by(entry.structure, in_force), list[str]()
        # What the reader took for a structure may be a part of one: 消力池.
        parts = [own for own in entry.structure.split("、") if wording(own).things and not works_of(own)]
        for own in (*(parts if not named else ()), *entry.owners):
            inside, rest = self._roster.split(own)
            named = inside or named
            owners += [rest] if rest else []
        named = named or ([] if entry.is_in_a_table else self._roster.opening(entry.clause))
        is_of_the_project = bool(entry.structure) and not named and not parts and not names_in(entry.structure)
        return named or ([] if is_of_the_project else in_force), tuple(dict.fromkeys(owners))

    def placed(self, stated: Stated) -> Stated:
        entries = [*stated.values, *stated.features, *stated.claims, *stated.clauses]
        if not entries:
            return stated
        self._enter(entries[0].topic)
        self._last, found = [], dict[Entry, tuple[list[str], tuple[str, ...]]]()
        for entry in sorted(entries, key=lambda own: (own.place, own.sentence.find(own.clause))):
            found[entry] = self._structures(entry)
            self._last = [] if entry.is_in_a_table or not entry.is_adopted else found[entry][0]
        self._in_the_section |= {name for names, _ in found.values() for name in names}

        def each(entries: Sequence[Own]) -> list[Own]:
            return [
                replace(own, structure=name, owners=found[own][1]) for own in entries for name in found[own][0] or [""]
            ]

        return Stated(each(stated.values), each(stated.features), each(stated.claims), each(stated.clauses))


def _with_symbols_named(values: Sequence[Value]) -> list[Value]:
    """A column headed K′ is of the property that its section last wrote out beside that symbol."""
    spelt: dict[tuple[str, str], Value] = {}
    found = []
    for value in values:
        symbol = symbol_in(value.name)
        key = "\n".join(value.topic.split("\n")[: -1 if value.is_in_a_table else None]), symbol
        if symbol and value.named.head:
            spelt[key] = value
        elif symbol and (full := spelt.get(key)) and full.quantity.dimension == value.quantity.dimension:
            own = full.named
            kept = (term for term in own.terms if term.kind == "property" or term.name.startswith("mode:"))
            name = "".join(own.text[term.start : term.end] for term in kept)
            value = replace(value, name=f"{name} {value.name}", parameter=full.parameter)
        found.append(value)
    return found


def _main_works(structures: Mapping[str, str], title: str, clauses: Sequence[Entry]) -> str:
    """The report of a landfill names a pond, and is not about it. A title may also name the canal of its siphon."""
    types = [works for works in dict.fromkeys(structures.values()) if works != "cofferdam"]
    named = [works for _, _, works in works_in(fold(title)) if works != "road"]
    if named and not OF_SEVERAL.search(title):
        return named[-1] if named[-1] in types else ""
    titled = [works for works in named if works in types]
    mentions = Counter(works for own in clauses for works in works_named(own.clause))
    placed = Counter(structures.get(own.structure) for own in clauses)
    most = max(titled or types, key=lambda works: mentions[works] + placed[works], default="")
    is_its_subject = mentions[most] >= _OFTEN_NAMED * len(clauses) or placed[most] >= _MOSTLY_OF * len(clauses)
    return most if titled or is_its_subject else ""


def _as_an_entry(title: Paragraph) -> Entry:
    return Entry(
        place=Place(0, -1, 0), quote=Quote(0, title.locator, title.text), clause=title.text, sentence=title.text
    )


def read_sheet(documents: Sequence[Document]) -> DataSheet:
    blocks, prose = list(_under_headings(documents)), Stated()
    read: dict[Place, Stated] = {}
    tables: dict[tuple[int, int], tuple[Table, Frame]] = {}
    frames: list[Frame] = []
    for place, block, headings in blocks:
        if isinstance(block, Table):
            frames.append(frame_of(block, frames[-8:], follows_a_table=(place.file, place.block - 1) in tables))
            tables[place[:2]] = block, frames[-1]
        else:
            read[place] = read_paragraph(block, headings, place)
            prose.extend(read[place])
    title = _title(documents[0])
    roster = _roster(prose, tables.values(), title.text if title else "")
    placing, whole = _Placing(roster), Stated()
    for place, _, headings in blocks:
        stated = read.pop(place) if place in read else read_table(*tables[place[:2]], headings, place, roster)
        whole.extend(placing.placed(stated))
    options, optional = (
        Options(whole.clauses),
        [own for own in (*whole.values, *whole.features, *whole.claims, *whole.clauses) if own.option],
    )
    values = _with_symbols_named(options.applied(whole.values, optional))
    features = options.applied(whole.features, optional)
    counts = Counter(own.structure for own in (*values, *features) if own.structure and own.is_adopted)
    structures = {name: roster.types[name] for name, _ in counts.most_common()}
    return DataSheet(
        _as_an_entry(title) if title else None,
        structures,
        _main_works(structures, title.text if title else "", whole.clauses),
        tuple(values),
        tuple(features),
        tuple(options.applied(whole.claims, optional)),
        tuple(options.applied(whole.clauses, optional)),
        tables,
    )
