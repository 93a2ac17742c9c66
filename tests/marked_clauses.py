"""Rules from clauses whose marks are given, so that a test of the logic does not depend on the trained tagger."""

import re

from headworks.compliance.standard.clauses import read_standard
from headworks.compliance.standard.marks import Marking
from headworks.compliance.standard.passages import tidy
from headworks.compliance.standard.reading import rules_by_clause
from headworks.documents.reading import read_document
from training.clauses.notation import parse

_A_MARKED_LINE = re.compile(r"^(?P<number>[\d.]+ |注:)?(?P<marked>[DBMTC] .+)$", re.MULTILINE)


class Given:
    def __init__(self, markings):
        self._markings = markings

    def markings(self, text, lead_in=""):
        return self._markings.get(text, [Marking("definition")])


def read_marked(text, name="standard.md"):
    """Each line in the guide's notation is one sentence, and may begin with a clause's or an item's number."""
    markings = {}

    def plain(line):
        sentence, marking = parse(line["marked"])
        markings[tidy(sentence)] = [marking]
        return (line["number"] or "") + sentence

    standard = read_standard(read_document(name, _A_MARKED_LINE.sub(plain, text).encode()))
    return list(rules_by_clause(standard, Given(markings)))


def rules_in(text, language="zh", name="standard.md"):
    """Return the last clause's rules as sentences. A draft begins with its doubts."""
    cited = read_marked(text, name)[-1].rules
    return ["".join(f"{doubt}? " for doubt in own.doubts) + own.rule.sentence(language) for own in cited]
