"""A response plan, read into the graph."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

from headworks.documents.model import Document, Locator
from headworks.emergency.response.criteria import LONGEST, read_ways
from headworks.emergency.response.levels import Level, Written, grade_levels, read_criteria
from headworks.emergency.response.parts import in_words, to_json
from headworks.emergency.response.relations import GENRE, sentences_of
from headworks.emergency.response.stages import read_actions, read_deadlines
from headworks.emergency.response.vocabulary import data, hazard_phrases, hazards_named, name_of
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity, Evidence, content_id
from headworks.learning.prose import add_triples
from headworks.learning.tagging import Reader
from headworks.messages import HeadworksError, Language
from headworks.reading import reader as trained
from headworks.reading.bounds import Endpoints
from headworks.reading.outline import Line, read_lines
from headworks.reading.places import jurisdiction_of, places_in
from headworks.text import knowledge
from headworks.text.folding import fold, is_chinese

# Raise this whenever a change makes the same plan give other facts.
_REVISION = 2
_TITLE = re.compile(
    r"(?:[^\s《》印发，。：]|发(?=[事环地公])|(?<=突)发){2,40}?预案(?:[（(]?简本[）)]?)?|^[^.]{3,80}\b[Pp]lan\b[^.]{0,20}$"
)
_ISSUER = re.compile(
    r"^([^\s，。《按本各]{2,20}?)(?:关于)?印发|本预案由(?!各)([^\s，。]{2,24}?)(?:负责"
    r"|牵头|组织|会同\S+?)*(?:解释|制定|编制)|[Ii]ssued by (?:the )?([^.,]+)"
)
_SCOPE = re.compile("适用于|applies to|covers")
_EXCLUDES = re.compile("不适用|除外|按照?.{0,30}(?:执行|办理)|另行|does not (?:apply|cover)")
# 由洪水、地震等引发的 names causes, which the plan is not for.
_CAUSES = re.compile("(?:由于?|因)[^，。；]{0,40}?(?:引发|导致|造成)的?|[^，。；、]{0,12}等引发的")
_GRADED = re.compile("[ⅠⅡⅢⅣ一二三四iv]级(?:应急)?响应|特别重大|level [iv1-4]+ response")


def version() -> str:
    return f"response-plan-{_REVISION}+{knowledge.fingerprint('headworks.emergency.response')}+{trained.version()}"


def _title(document: Document, lines: Sequence[Line]) -> Evidence:
    """The first near the top, unless a notice has broken that over two lines; and otherwise the file's name."""
    found = [
        (match[0], line)
        for line in lines[:12]
        if len(line.evidence.quote) < 90 and (match := _TITLE.search(line.evidence.quote.split("印发")[-1]))
    ]
    if not found:
        return Evidence(Locator(), PurePath(document.name).stem)
    whole = [own for own in found if own[0].endswith(found[0][0]) and hazards_named(own[0])]
    title, line = (whole or found)[0]
    return Evidence(line.evidence.locator, re.sub(r"^\d+-", "", title))


def _parts(document: Document) -> list[tuple[Evidence, list[Line]]]:
    """A file may hold several plans, each with a title of its own above a 总则."""
    lines = read_lines(document)
    starts = {0: _title(document, lines)}
    for n, line in enumerate(lines):
        is_titled = n - max(starts) > 40 and not line.is_numbered and _TITLE.fullmatch(line.evidence.quote)
        if (
            is_titled
            and any(other.title in ("总则", "编制目的") for other in lines[n : n + 6])
            and line.evidence.quote != starts[max(starts)].quote
        ):
            starts[n] = line.evidence
    return [(starts[start], lines[start:end]) for start, end in pairwise((*starts, len(lines)))]


def _endpoints(lines: Sequence[Line]) -> Endpoints:
    text = "".join(line.text for line in lines if "本数" in line.text)
    below, above = (
        re.search(rf"{word}[”\"]?(?:[、和][“\"]?以[上下内][”\"]?)*均?(不)?(?:含|包括|包含)本数", text)
        for word in ("以下", "以上")
    )
    return Endpoints(bool(below and not below[1]), not (above and above[1]))


def _sentences(lines: Sequence[Line]) -> Iterator[Evidence]:
    return (Evidence(line.evidence.locator, sentence) for line in lines for sentence in line.sentences())


def _track(line: Line, title: str) -> tuple[str, ...]:
    """Return the hazards of the nearest section that names any. In a plan for 森林火灾, a bare 火灾 is one of those."""
    heading = next((own for own in reversed(line.titles) if hazards_named(own)), "")
    names = [heading[found.start : found.end] for found in hazard_phrases().find(heading)]
    if hazards_named(heading).isdisjoint(hazards_named(title)) and any(name in title for name in names):
        return tuple(sorted(hazards_named(title)))
    return tuple(sorted(hazards_named(heading)))


class _Plan:
    def __init__(self, extraction: Extraction, title: Evidence, lines: Sequence[Line]) -> None:
        self._extraction, self._lines, self._title = extraction, lines, title
        self._language: Language = "zh" if is_chinese(title.quote) else "en"
        self._endpoints = _endpoints(lines)
        self.entity = extraction.statement("response_plan", title.quote, title, **self._endpoints._asdict())

    def _link(self, relation: str, kind: str, name: str, evidence: Evidence, **attributes: object) -> Entity:
        thing = self._extraction.entity(kind, name, evidence)
        self._extraction.fact(self.entity, relation, thing, evidence, self.entity, **attributes)
        return thing

    def _hazard(self, relation: str, hazard: str, evidence: Evidence, **attributes: object) -> None:
        self._link(
            relation, "hazard", name_of("hazards", hazard).text(self._language), evidence, key=hazard, **attributes
        )

    def add_scope(self) -> None:
        lines, title = self._lines, self._title
        own = [line for line in lines if re.search("适用范围|scope", "".join(line.titles[-1:])) and line.text]
        scope = list(_sentences(own)) or [s for s in _sentences(lines) if _SCOPE.search(s.quote)][:1]
        titled = set(hazards_named(title.quote))
        for hazard in sorted(titled):
            self._hazard("covers", hazard, title, is_titled=True)
        for sentence in scope:
            excluded = _EXCLUDES.search(sentence.quote) and not re.search(
                "参照|本预案执行|(?<!不)适用于", sentence.quote
            )
            self._link("excludes" if excluded else "has_scope", "scope", sentence.quote, sentence)
            # A plan for trains or ships covers their fires, and is no plan for fires.
            named = hazards_named(_CAUSES.sub("", sentence.quote)) - titled
            kin = {other for hazard in titled for other in data()["hazards"][hazard].get("brings", ())}
            for hazard in sorted(named if excluded or not titled else named & kin):
                self._hazard("leaves_out" if excluded else "covers", hazard, sentence, is_titled=not titled or None)
        place, whole = jurisdiction_of(title.quote), {"zh": "全国", "en": "anywhere"}[self._language]
        self._link("applies_in", "jurisdiction", "".join(place) or whole, title, place=place)
        for sentence in (*(line.evidence for line in lines[:6]), *_sentences(lines)):
            if found := _ISSUER.search(sentence.quote):
                self._link("issued_by", "body", next(filter(None, found.groups())).removesuffix("关于"), sentence)
                break

    def _add_criterion(self, order: int, written: Written) -> None:
        """It is parsed here, once. `read_from` tells whether a person has since changed its text."""
        extraction, (level, text, evidence, line) = self._extraction, written
        ways = read_ways(text, self._endpoints)
        if len(text) > LONGEST:
            extraction.notice("long_criterion", evidence.locator, limit=LONGEST)
        step = self._link("has_response_level", "response_level", level, evidence)
        criterion = extraction.entity(
            "criterion", text, evidence, (self.entity.id, level, text), condition=in_words(ways)
        )
        parsed = {
            "hazards": _track(line, self._title.quote),
            "order": order,
            "read_from": content_id(text),
            "ways": to_json(ways),
        }
        extraction.fact(step, "triggered_by", criterion, evidence, self.entity, **parsed)
        for head in (part.head for way in ways for part in way if part.head.is_a_measure):
            measure = extraction.entity("measure", head.entry[self._language], evidence)
            extraction.fact(criterion, "measures", measure, evidence, self.entity)

    def add_levels(self, grades: dict[str, Level]) -> set[str]:
        """Returns the sentences that state a criterion."""
        written = list(read_criteria(self._lines, grades))
        # One grade alone, as in 重大海上溢油, is the plan's threshold and no scale.
        if len({criterion.level for criterion in written}) < 2:
            written = []
        for order, criterion in enumerate(written):
            self._add_criterion(order, criterion)
        graded = (s for s in _sentences(self._lines) if _GRADED.search(fold(s.quote)))
        if not written and (first := next(graded, None)):
            self._extraction.notice("no_criteria", first.locator)
        return {criterion.evidence.quote for criterion in written}

    def add_actions(self, grades: dict[str, Level], criteria: set[str]) -> int:
        actions = list(read_actions(self._lines, grades, criteria))
        for stage, levels, text, body, line in actions:
            evidence = Evidence(line.evidence.locator, text)
            own = {
                "stage": stage,
                "levels": levels,
                "hazards": _track(line, self._title.quote),
                "body": body,
                "heading": line.heading,
            }
            action = self._link("requires", "action", text, evidence, **own)
            if body:
                self._extraction.fact(
                    action, "done_by", self._extraction.entity("body", body, evidence), evidence, self.entity
                )
        for minutes, sentence in read_deadlines(self._lines):
            self._link("has_deadline", "deadline", sentence.quote, sentence, minutes=minutes)
        return len(actions)

    def add_terms(self) -> None:
        """How often it names each hazard's words, which is what mutual information is worked out from."""
        counts, first = Counter[str](), dict[str, Evidence]()
        for line in self._lines:
            text = fold(line.evidence.quote)
            for term in (
                *(text[p.start : p.end] for p in hazard_phrases().find_longest_first(text)),
                *(n.place[0] for n in places_in(text)),
            ):
                counts[term] += 1
                first.setdefault(term, line.evidence)
        for term, count in counts.items():
            self._link("mentions", "term", term, first[term], count=count)


def extract(document: Document, extraction: Extraction, reader: Reader | None) -> None:
    found = 0
    for title, part in _parts(document):
        plan, grades = _Plan(extraction, title, part), grade_levels(part)
        plan.add_scope()
        criteria = plan.add_levels(grades)
        found += len(criteria) + plan.add_actions(grades, criteria)
        plan.add_terms()
        if reader:
            add_triples(GENRE, sentences_of(part), reader, extraction, plan.entity)
    if not found:
        raise HeadworksError("error.empty_plan")
