"""Everything that a report states, indexed for the rules that will ask."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from headworks.compliance.report.claims import claims
from headworks.compliance.report.prose import read_paragraph
from headworks.compliance.report.tables import read_table
from headworks.compliance.report.values import Remark, Value, as_a_return_period
from headworks.compliance.terms import vocabulary, wording
from headworks.documents.captions import TABLE_LABEL
from headworks.documents.model import Document, Heading, Paragraph
from headworks.graph.model import Evidence
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold

_TITLE = re.compile("报告|说明书?|设计书|(?:初步|施工图|方案)设计|[送报][审批]稿|report|memorandum")
_OPTION = re.compile("方案 ?([一二三四1-4a-dⅠ-Ⅳ])")
_RECOMMENDED = re.compile(f"(?:推荐|选定|最终)(?:采用|选用)?{_OPTION.pattern}")


def _title(document: Document) -> Paragraph | None:
    short = (p for p in document.paragraphs[:8] if len(p.text) < 90 and not re.search(r"[。，]|\.$", p.text))
    return next((paragraph for paragraph in short if _TITLE.search(fold(paragraph.text))), None)


def _as_chosen(value: Value, chosen: set[str]) -> Value:
    """A value of 方案二 is rejected where 方案一 is recommended."""
    named = _OPTION.findall(f"{value.lead_in} {value.label} {value.case}")[-1:] if chosen else []
    return replace(value, role="rejected") if named and named[0] not in chosen else value


def _in_years(value: Value) -> Value:
    """A flood frequency of 1/50 is a return period of 50 years, which is how rules have it."""
    return replace(value, quantity=as_a_return_period(value.quantity)) if value.head == "return_period" else value


def _gives_a_size(heading: str) -> bool:
    """Return whether a heading ends in a measured value of a property, as "2 消力池底板厚0.4m" does."""
    last = find_quantities(heading)[-1:]
    is_measured = bool(last) and last[0].quantity.unit != "" and last[0].end == len(heading.rstrip("。；;. "))
    return is_measured and wording(heading).head is not None


def _by_block(document: Document, title: Paragraph | None) -> Iterator[tuple[list[Value], list[Remark]]]:
    headings: list[Heading] = []
    for number, block in enumerate(document.blocks):
        path = "\n".join(fold(heading.text) for heading in headings)
        if not isinstance(block, Paragraph):
            yield read_table(block, path, number)
        elif block is title:
            said = wording(block.text)
            yield [], [Remark(said, "design", said.things, said, Evidence(block.locator, block.text), is_title=True)]
        elif isinstance(block, Heading):
            headings = [heading for heading in headings if heading.level < block.level] + [block]
            # A numbered line with no full stop looks like a heading, and may give a size all the same.
            yield read_paragraph(block, path, number) if _gives_a_size(block.text) else ([], [])
        else:
            is_a_caption = TABLE_LABEL.match(fold(block.text)) and "。" not in block.text
            yield ([], []) if is_a_caption else read_paragraph(block, path, number)


class Statements:
    """`whole` is what the project as a whole is, such as 闸: what a value is of when nothing else is named."""

    def __init__(self, document: Document) -> None:
        title = _title(document)
        chosen = {found[1] for p in document.paragraphs for found in _RECOMMENDED.finditer(fold(p.text))}
        read = [
            ([_in_years(_as_chosen(v, chosen)) for v in values], remarks)
            for values, remarks in _by_block(document, title)
        ]
        self.values = [value for values, _ in read for value in values]
        self.remarks = [remark for _, remarks in read for remark in remarks]
        self.claims = dict(claims(document.blocks, [values for values, _ in read]))
        self.by_head: dict[str, list[Value]] = defaultdict(list)
        self.by_group: dict[tuple[int, int], list[Value]] = defaultdict(list)
        for value in self.values:
            self.by_head[value.head].append(value)
            self.by_group[value.group].append(value)
        firsts: dict[object, tuple[int, int]] = {}
        for group, own in self.by_group.items():
            firsts.setdefault(
                tuple((v.evidence.quote, v.label, v.owners, v.around, v.role, v.wider) for v in own), group
            )
        self._firsts = frozenset(firsts.values())
        self.by_feature: dict[str, list[Remark]] = defaultdict(list)
        for remark in self.remarks:
            for feature in sorted(remark.said.features):
                self.by_feature[feature].append(remark)
        self.things = sorted({thing for remark in self.remarks for thing in remark.said.things})
        classes = vocabulary().classes
        structures = Counter({t: len(found) for t, found in self.by_feature.items() if classes.get(t) == "structures"})
        named = [thing for thing in wording(title.text if title else "").things if thing in structures]
        self.whole = frozenset(named[-1:] or [thing for thing, _ in structures.most_common(1)])

    def without_repeats(self, values: Iterable[Value]) -> list[Value]:
        """A sentence or a row that stands again, word for word, need be judged only once."""
        return [value for value in values if value.group in self._firsts]

    def whole_under(self, standards: Iterable[str]) -> frozenset[str]:
        """With whatever the standards' titles are about, if the report speaks of it."""
        return self.whole | {
            thing for title in standards for thing in wording(title).things if thing in self.by_feature
        }
