"""Whether a document calls itself something that is not ingested, such as a design report."""

import re
from itertools import takewhile
from pathlib import PurePath

from headworks.documents.model import Document
from headworks.text.folding import fold

_SHORTEST_TITLE, _LONGEST_TITLE, _LINES_OF_A_COVER = 6, 80, 10
# What a title ends in says what the document is. A remark in brackets may follow, as in 报告（报批稿）.
_TAIL = r"(?: ?\([^()]*\)| ?[\d._v-]++| ?[送报][审批]稿| ?(?:第.{1,3}|[上中下])[册卷])*+ ?$"
_A_DESIGN_REPORT = re.compile(
    rf"(?:(?:设计|可行性研究|可研|鉴定)(?:报告书?|总?说明书?)|(?:初步|施工图)设计|计算书"
    rf"|design (?:report|memorandum)){_TAIL}"
)
_ANOTHER_DOCUMENT = re.compile(
    rf"(?:报告书?|说明书|计划|总结|纪要|调度方案|\b(?:report|minutes|operating plan)){_TAIL}"
)
_ONE_THAT_IS_INGESTED = re.compile(
    rf"(?:方案|预案|手册|规[范程定]|标准|导则|施工组织设计|statement|scheme|plan|manual|standard|code|criteria){_TAIL}"
)


def _title(document: Document) -> str:
    """Return the first line of the cover that says what the document is, or else the file's name."""
    lines = (fold(own.text) for own in document.paragraphs[:_LINES_OF_A_COVER])
    cover = takewhile(lambda line: not re.match(r"\d{1,2}(?:\W|$)", line), lines)
    titles = (own for own in cover if _SHORTEST_TITLE <= len(own) < _LONGEST_TITLE and not re.search("[:。]", own))
    kinds = _A_DESIGN_REPORT, _ANOTHER_DOCUMENT, _ONE_THAT_IS_INGESTED
    return next((own for own in titles if any(kind.search(own) for kind in kinds)), fold(PurePath(document.name).stem))


def is_titled_otherwise(document: Document, kind: str) -> bool:
    """Return whether its title speaks against the kind that its content suggests. Any report may assess risks."""
    title = _title(document)
    if _A_DESIGN_REPORT.search(title):
        return True
    return kind not in ("manual", "table") and _ANOTHER_DOCUMENT.search(title) is not None
