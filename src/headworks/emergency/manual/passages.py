"""Passages of the form "keyword: text", as an overall rescue plan has them."""

import re
from dataclasses import dataclass, field
from functools import cache

from headworks.documents.model import Document, Heading, Paragraph
from headworks.emergency.controls import Control
from headworks.emergency.lexicon import hazards_named
from headworks.emergency.manual.control_entries import ControlEntry, add_control_entry
from headworks.graph.extraction import Extraction
from headworks.graph.model import Evidence
from headworks.text import knowledge
from headworks.text.folding import name_key, one_line
from headworks.text.phrases import expand

# （1）, 2., 三、, 3.1, -
_MARKER = r"(?:[（(]?[\d一二三四五六七八九十]{1,2}(?:\.\d{1,2}){0,3}[）).、]?|[-*•①-⑳])?\s{0,4}"
_KEYWORD_LINE = re.compile(rf"{_MARKER}[【\[]?([^:：【】\[\]]{{2,24}})[】\]]?\s{{0,4}}[:：]\s*(.*)", re.DOTALL)
_STEP = re.compile(r"[（(]?\d{1,2}[）).、]|[-*•①-⑳]")
# A preface defines the same keywords: 风险事件：指能够触发…
_DEFINITION = re.compile(r"是?指(?![挥令示])|means\b")


@cache
def _keywords() -> dict[str, str]:
    passages = knowledge.load("headworks.emergency", "headers")["passages"]
    return {name_key(word): meaning for meaning, entries in passages.items() for e in entries for word in expand(e)}


@dataclass
class _Passage:
    event: str
    evidence: Evidence
    fields: list[tuple[str, Evidence]] = field(default_factory=list)


def _cite(paragraph: Paragraph, quote: str = "") -> Evidence:
    return Evidence(paragraph.locator, quote or paragraph.text)


def _passages(document: Document, extraction: Extraction) -> list[_Passage]:
    """A passage starts at an event's keyword, or at a heading that names a hazard."""
    passages: list[_Passage] = []
    current: _Passage | None = None
    meaning = ""
    for paragraph in document.paragraphs:
        line = _KEYWORD_LINE.fullmatch(paragraph.text)
        keyword = _keywords().get(name_key(line[1]), "") if line and not _DEFINITION.match(line[2]) else ""
        if line and keyword == "event":
            passages.append(current := _Passage(one_line(line[2]).rstrip("。."), _cite(paragraph)))
            meaning = ""
        elif line and keyword and current:
            meaning = keyword
            current.fields += [(meaning, _cite(paragraph, line[2]))] if line[2] else []
        elif keyword:
            extraction.notice("passage_without_event", paragraph.locator)
        elif current and meaning and _STEP.match(paragraph.text) and not isinstance(paragraph, Heading):
            current.fields.append((meaning, _cite(paragraph)))
        elif isinstance(paragraph, Heading):
            name, meaning = re.sub(f"^{_MARKER}", "", one_line(paragraph.text)), ""
            current = _Passage(name, _cite(paragraph)) if hazards_named(name) else None
            passages += [current] if current else []
        else:
            meaning = ""
    return [passage for passage in passages if passage.event and passage.fields]


def read_passages(document: Document, extraction: Extraction, *, general: bool) -> list[ControlEntry]:
    entries = []
    for passage in _passages(document, extraction):
        measures = [cited for meaning, cited in passage.fields if meaning == "control"]
        details = [(meaning, cited) for meaning, cited in passage.fields if meaning != "control"]
        entries.append(
            add_control_entry(
                extraction,
                Control(passage.event, is_passage=True),
                passage.evidence,
                measures,
                details,
                general=general,
            )
        )
    return entries
