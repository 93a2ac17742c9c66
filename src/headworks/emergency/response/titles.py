"""Whether a document calls itself a response plan. Every file is asked, so this loads nothing more."""

import re

from headworks.documents.model import Document
from headworks.text.folding import fold

_PLAN = re.compile(r"预案|(?:emergency|response|contingency) plan")
_STAGED = re.compile("应急响应|分级响应|响应分级|级响应|响应程序|适用范围|level \\w+ response|response levels?")


def is_a_response_plan(document: Document) -> bool:
    """A rescue plan of "风险事件：" passages is a manual's, and is read as one."""
    titles = fold(" ".join((document.name, *(paragraph.text[:80] for paragraph in document.paragraphs[:3]))))
    if not _PLAN.search(titles) or "手册" in titles:
        return False
    text = fold("\n".join(paragraph.text for paragraph in document.paragraphs))
    return bool(_STAGED.search(text)) and not re.search("风险事件:|risk event:", text)
