"""From a clause's sentences to its rules, with their exceptions."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest

from headworks.compliance.rules import Addend, Rule, Severity
from headworks.compliance.standard import limits
from headworks.compliance.standard.branches import as_branches
from headworks.compliance.standard.clauses import MODAL, Clause
from headworks.compliance.standard.context import Context
from headworks.compliance.standard.definitions import with_symbols_spelt_out
from headworks.compliance.standard.grammar import parse
from headworks.compliance.standard.preconditions import joined, precondition
from headworks.compliance.standard.requirements import Made, requirements
from headworks.compliance.standard.statements import RELAXATION, Statement, is_item, sentences, statements
from headworks.compliance.terms import property_measured_in, wording
from headworks.conditions.logic import AllOf, Not
from headworks.documents.captions import TABLE_LABEL
from headworks.graph.model import Evidence
from headworks.learning.tagging import Tagger
from headworks.reading.numbers import find_quantities
from headworks.text.quantities import NUMBER

# 对工厂预制的构件，…可将表中相应数值减小5mm: this changes a table, and is no rule of its own.
ADJUSTMENT = re.compile(r"(?:对于?|当|采用|^(?!表中))([^,;]{2,20}?)(?:的[^,;]*|时)?,([^;]*?(?:表中|表值|表列)[^;]*)")
# -25~60℃地区可选用氯丁橡胶支座
_PERMISSION = re.compile(r"(?P<range>[^,;\d]*+\d[^,;]*?)(?:地区|时|条件下)?,?可(?:选用|采用|使用)(?P<what>[^,;]+)")
LONGEST_SENTENCE = 800
_EXEMPTION = re.compile("不受|除外|可不(?![大小高低])|need not|可(?:适当)?(?:放宽|降低|减[小少])")


@dataclass(frozen=True)
class Draft:
    """`table` is the label of the table that holds the rule's limit; `words` is the rule's own part of `sentence`."""

    rule: Rule
    evidence: Evidence
    sentence: str
    table: str = ""
    words: str = ""


def _severity(text: str, otherwise: Severity) -> Severity:
    modal = MODAL.search(text)
    return otherwise if modal is None else "recommended" if modal[0] in ("宜", "should") else "required"


def _with_branches(drafts: list[Draft]) -> Iterator[Draft]:
    for _, group in groupby(drafts, key=lambda draft: draft.sentence):
        own = list(group)
        yield from (replace(d, rule=rule) for d, rule in zip(own, as_branches([d.rule for d in own]), strict=True))


def _without_preambles(drafts: list[Draft]) -> Iterator[Draft]:
    """In 应分层填筑，每层厚度不应大于0.3m, the number says what the words before it mean."""
    for draft, after in zip_longest(drafts, drafts[1:]):
        modal = MODAL.search(draft.words)
        if draft.rule.type() == "manual" and modal and after and after.rule.limits and after.sentence == draft.sentence:
            asked = wording(draft.words[modal.end() :]).features
            is_graded = re.search("较[高大小低]", draft.words) and not after.rule.property
            if is_graded or (asked & wording(after.rule.property).features and not find_quantities(draft.words)):
                continue
        yield draft


def _permitted(statement: Statement, severity: Severity) -> Rule | None:
    """What may be used within a range may be used only there."""
    found = _PERMISSION.fullmatch(statement.text)
    amounts = find_quantities(found["range"]) if found else []
    if not found or len(amounts) != 1 or amounts[0].quantity.high is None:
        return None
    (start, _, amount), when = amounts[0], precondition(f"采用{found['what']}")
    named = found["range"][:start].strip("在为") or property_measured_in(amount)
    return Rule("", named, "in", ((Addend(amount),),), when=when, severity=severity) if wording(named).head else None


def _relaxed(statement: Statement, drafts: list[Draft], line: Evidence, sentence: str) -> None:
    """An exception takes its case out of the rules before it, and may set a limit of its own there."""
    word = RELAXATION.search(statement.text)
    case, rest = (statement.text[: word.start()], statement.text[word.start() :]) if word else ("", "")
    case = case.strip(", 的者").removeprefix("但")
    demand = limits.demand("", re.sub("^可(?:放宽[至到为])?|^may", "", rest)) if find_quantities(rest) else None
    is_an_exception = _EXEMPTION.match(rest) or (demand and demand.operator not in ("=", "in"))
    if (
        not case
        or not is_an_exception
        or re.search("表[中值]|可不[计验核]算|(?:case|condition)s? (?:need not|may be)", statement.text)
    ):
        return
    # 岩基上的挡土墙不受此限: the last words only repeat the subject.
    subjects = {thing for draft in drafts[-4:] for thing in wording(draft.rule.measure()).things}
    pieces = [piece for piece in re.split("[,的]", case) if piece]
    pieces = [p for p in pieces if not wording(p).features <= subjects] or pieces
    condition = joined(AllOf, list(map(precondition, pieces)))
    for n in [n for n, draft in enumerate(drafts) if draft.sentence == drafts[-1].sentence]:
        draft, rule = drafts[n], drafts[n].rule
        drafts[n] = replace(draft, rule=replace(rule, when=joined(AllOf, [rule.when, Not(condition)])))
        if demand and demand.limits and rule.limits:
            eased = replace(rule, limits=demand.limits, when=joined(AllOf, [rule.when, condition]))
            drafts.append(replace(draft, rule=eased, evidence=line, sentence=sentence))


class RuleMaker:
    def __init__(self, clause: Clause, tagger: Tagger, symbols: Mapping[str, str]) -> None:
        self._clause, self._tagger, self._symbols = clause, tagger, symbols
        self._drafts: list[Draft] = []

    def _made(self, statement: Statement, context: Context, earlier: list[Rule]) -> list[Made]:
        tree = parse(statement.text, self._tagger.tag(statement.text))
        if tree:
            context.take_in(statement, tree)
        base = Rule(when=context.when(), severity="mandatory" if self._clause.mandatory else context.severity)
        made: list[Made] = []
        for check in (check for check in tree.checks if not check.is_condition) if tree else ():
            value = "的".join((*check.of, "或".join(check.values))) if check.of else "、".join(check.values)
            made += requirements(base, check.comparison, value, context, earlier)
        if made or (statement.is_lead_in and not TABLE_LABEL.search(statement.text)):
            return made
        return [Made(replace(base, subject=context.subject, property=context.property))]

    def _read(self, sentence: str, line: Evidence, context: Context, *, is_under_way: bool) -> Context | None:
        """Returns the context for the items that follow, if the sentence leads into a list."""
        first, lead_in = len(self._drafts), None
        for statement in statements(
            with_symbols_spelt_out(sentence, self._symbols), is_under_way and not MODAL.search(sentence)
        ):
            context.severity = _severity(statement.text, context.severity)
            if not RELAXATION.search(statement.text) or MODAL.search(statement.text):
                made = self._made(statement, context, [draft.rule for draft in self._drafts[first:]])
            elif permitted := _permitted(statement, context.severity):
                made = [Made(permitted)]
            else:
                made = []
                _relaxed(statement, self._drafts, line, sentence)
            self._drafts += [Draft(rule, line, sentence, table, statement.text) for rule, table in made]
            lead_in = context.for_items() if statement.is_lead_in else None
        return lead_in

    def _changes_a_table(self, sentence: str) -> bool:
        amounts = [
            found.quantity for found in find_quantities(sentence) if found.quantity.dimension in ("length", NUMBER)
        ]
        return bool(self._clause.tables and amounts) and limits.adjusted(amounts[-1], sentence) is not None

    def drafts(self) -> list[Draft]:
        # The first lead-in holds to the end of the clause; a later one, as long as its own list.
        lists: list[Context] = []
        previous, was_an_item = Context(), False
        for line in self._clause.lines:
            if was_an_item and not is_item(line.quote):
                del lists[1:]
            was_an_item = is_item(line.quote)
            is_under_way = (bool(lists) or was_an_item) and not line.quote.startswith("注")
            for n, sentence in enumerate(sentences(line.quote)):
                if len(sentence) > LONGEST_SENTENCE:
                    self._drafts.append(Draft(Rule(), line, sentence))
                    continue
                if ADJUSTMENT.search(sentence) and ("可" in sentence or self._changes_a_table(sentence)):
                    continue
                context = replace(lists[-1]) if lists else Context()
                if n:
                    # A sentence with no subject of its own goes on about that of the one before.
                    context.subject, context.introduced = previous.subject, previous.introduced
                    context.topic, context.inherited = previous.topic, previous.of_the_subject()
                if lead_in := self._read(sentence, line, context, is_under_way=is_under_way):
                    lists[1:] = [lead_in]
                previous = context if "时," not in sentence else replace(context, conditions=(), inherited=())
        return list(_without_preambles(list(_with_branches(self._drafts))))
