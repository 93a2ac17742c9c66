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
# 抢险措施： or 【抢险措施】, at the start of a paragraph or of a sentence within it
_KEYWORD = re.compile(
    rf"(?:^{_MARKER}|(?<=[；;。.\n])\s?)([^:：【】\[\]；;。\n]{{2,24}}?)\s{{0,4}}[:：]|(?:^{_MARKER})?[【\[]([^【】\[\]]{{2,24}})[】\]][:：]?"
)
_STEP = re.compile(r"[（(]?\d{1,2}[）).、](?!\d)|[-*•①-⑳]")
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


def _fields(text: str) -> list[tuple[str, str]]:
    """A paragraph as its keywords' meanings, each with its text. What stands before any keyword has the meaning ""."""
    marks = [(m, meaning) for m in _KEYWORD.finditer(text) if (meaning := _keywords().get(name_key(m[1] or m[2])))]
    ends = [*(mark.start() for mark, _ in marks), len(text)]
    fields = [
        (meaning, text[mark.end() : end].strip("；; \n")) for (mark, meaning), end in zip(marks, ends[1:], strict=True)
    ]
    if any(_DEFINITION.match(said) for _, said in fields):
        return []
    return [("", text[: ends[0]].strip()), *fields]


def _passages(document: Document, extraction: Extraction) -> list[_Passage]:
    """A passage starts at an event's keyword, or at a heading that names a hazard, and ends at the next of either."""
    passages: list[_Passage] = []
    current: _Passage | None = None
    meaning = ""
    for paragraph in document.paragraphs:
        fields = _fields(paragraph.text)
        # In plain text a short numbered step looks like a heading.
        is_step = meaning == "control" and _STEP.match(paragraph.text)
        if isinstance(paragraph, Heading) and len(fields) < 2 and not is_step:
            name, meaning = re.sub(f"^{_MARKER}", "", one_line(paragraph.text)), ""
            current = _Passage(name, _cite(paragraph)) if hazards_named(name) else None
            passages += [current] if current else []
            continue
        for keyword, text in fields:
            if keyword == "event":
                passages.append(current := _Passage(one_line(text).rstrip("。."), _cite(paragraph, text)))
                meaning = ""
            elif keyword and not current:
                extraction.notice("passage_without_event", paragraph.locator)
            elif current and (keyword or meaning == "control" or (meaning and _STEP.match(text))):
                meaning = keyword or meaning
                current.fields += [(meaning, _cite(paragraph, text))] if text else []
            elif current and current.fields and text:
                extraction.notice("passage_unused", paragraph.locator)
    return [passage for passage in passages if passage.event and passage.fields]


def read_passages(document: Document, extraction: Extraction, *, general: bool) -> list[ControlEntry]:
    entries = []
    for passage in _passages(document, extraction):
        extraction.count_rows(1, 1)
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
