"""A report and a rulebook, to a review."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace

from headworks.compliance import citing
from headworks.compliance.consistency.citations import wrong_editions
from headworks.compliance.dossier import Dossier
from headworks.compliance.in_force import Rulebook
from headworks.compliance.judging import fields, misquotations
from headworks.compliance.judging.applicability import Leaf, is_of_the_profile
from headworks.compliance.judging.facts import Answer
from headworks.compliance.judging.judge import Judge
from headworks.compliance.judging.misquotations import ByClause
from headworks.compliance.judging.profiles import profile_of
from headworks.compliance.recalling import JudgedClause, Recall
from headworks.compliance.review import ProjectCondition, ReportRemark, Review, Structure
from headworks.compliance.sheet.entries import Value
from headworks.compliance.sheet.pointing import Pointed, number_at, value_of
from headworks.compliance.tallying import tallied
from headworks.conditions.logic import leaves
from headworks.messages import HeadworksError, Message

_MOST_CHOICES_NAMED = 40


def _profiles(dossier: Dossier, judged: Sequence[JudgedClause]) -> Iterator[ProjectCondition]:
    asked: dict[str, list[tuple[Leaf, Answer]]] = defaultdict(list)
    for (structure, _), questions in (pair for own in judged for pair in own.questions.items()):
        asked[structure] += questions.profile
    outcomes = [outcome for own in judged for _, outcome in own.outcomes if outcome.failed]
    for structure in (name for name in (*dossier.sheet.structures, "") if name in asked):
        for field, value, answer in profile_of(
            asked[structure], [own for own in outcomes if own.structure == structure]
        ):
            source = answer.quote and dossier.source(answer.quote)
            yield ProjectCondition(
                field.name, value, answer.is_given, source, structure, field.options, field.is_yes_or_no
            )


def _unused(dossier: Dossier, book: Rulebook, given: fields.Given, may_be_unused: Set[str]) -> list[Message]:
    """A condition that is mistyped must not pass for one that took effect. One that was kept may have lost its rule."""
    rules = (entry.rule for clause in book.clauses for entry in clause.rules) if given else ()
    asked = {leaf: None for rule in rules for leaf in leaves(rule.when)}

    def is_used(name: str, value: str | bool) -> bool:
        return any(
            fields.truth_given(fields.split(name, dossier.sheet.structures)[1], value, leaf) is not None
            for leaf in asked
        )

    unused = [name for name, value in given.items() if not is_used(name, value)]
    for name in (own for own in unused if own not in may_be_unused):
        value = given[name]
        shown = value if isinstance(value, str) else Message.of(f"review.{str(value).lower()}_value")
        names = Counter(fields.field_of(leaf).name for leaf in asked if is_of_the_profile(leaf))
        choices = "、".join(own for own, _ in names.most_common(_MOST_CHOICES_NAMED))
        raise HeadworksError("error.unused_condition", name=name, value=shown, choices=choices)
    return [Message.of("review.unused_condition", name=name) for name in unused]


def check_is_used(dossier: Dossier, book: Rulebook, given: fields.Given) -> None:
    _unused(dossier, book, given, frozenset())


def _of_corrections(book: Rulebook) -> Iterator[Message]:
    """Yield what no finding would show: that a rule was taken away, or that a correction has lapsed."""
    for clause in book.clauses:
        for own in clause.corrections:
            about = {"standard": clause.standard, "clause": clause.number, "who": own.signature()}
            if not own.applies:
                yield Message.of("review.lapsed_rule", **about)
            elif own.rule is None:
                yield Message.of("review.removed_rule", **about)


def _of_packs(book: Rulebook) -> Iterator[Message]:
    for pack in dict.fromkeys(own.check.pack for own in book.clauses if own.check and own.check.by == "model"):
        yield Message.of("review.model_checked", name=pack)


def _remarks(
    dossier: Dossier, judged: ByClause, numbers: Sequence[str], pointed: Sequence[Value]
) -> Iterator[ReportRemark]:
    yield from (ReportRemark(notice.message, "", source) for notice, source in dossier.notices())
    set_aside = [value for value in pointed if value.standing in ("existing", "rejected", "deferred")]
    standing = (fault for fault in dossier.faults if not any(fault.rests_on(value) for value in set_aside))
    own = [*standing, *wrong_editions(dossier.citations, numbers)]
    # A value that is past its own limit needs no second remark for the claim beside it.
    said = {fault.quotes[0] for fault in own}
    of_standards = misquotations.find(dossier.sheet, dossier.own_limits, judged)
    others = [
        fault for fault in of_standards if fault.message.key != "remark.false_claim" or fault.quotes[-1] not in said
    ]
    yield from (citing.remark_of(dossier, fault) for fault in (*own, *others))


def review(
    recall: Recall,
    book: Rulebook,
    given: Mapping[str, str | bool],
    may_be_unused: Set[str] = frozenset(),
    pointed: Sequence[Pointed] = (),
    *,
    all_clauses: bool = False,
) -> Review:
    """Where two of the `given` conditions bear on one matter, the first holds.

    Unless `all_clauses` are asked for, those that only define, give a method or address the builder are left out.
    """
    dossier = recall.dossier
    unused = _unused(dossier, book, given, may_be_unused)
    left_out = Counter(clause.sort for clause in book.clauses if clause.sort != "design" and not all_clauses)
    book = replace(book, clauses=tuple(clause for clause in book.clauses if clause.sort not in left_out))
    counts = {sort: left_out[sort] for sort in ("definition", "method", "builder")}
    of_the_others = [Message.of("review.left_out", **counts)] if left_out else []
    numbers = ((number_at(dossier.documents, own.number), own) for own in pointed)
    values = [value_of(number, own, dossier.sheet) for number, own in numbers if number]
    recall.start(pointed)
    judged = recall.judged(book.clauses, Judge(dossier.readings, given, values))
    findings = (finding for own in judged for finding in own.findings)
    made = Review(
        id=dossier.ids[0],
        report=dossier.names[0],
        standards=book.standards,
        counts={},
        clauses={},
        findings=tuple(citing.with_distinct_ids(findings)),
        remarks=tuple(_remarks(dossier, [(own.clause, own.outcomes) for own in judged], book.numbers, values)),
        conditions=tuple(_profiles(dossier, judged)),
        original=dossier.original,
        cautions=(*book.cautions, *_of_corrections(book), *_of_packs(book), *of_the_others, *unused),
        files=tuple(dossier.names),
        structures=tuple(Structure(name, works) for name, works in dossier.sheet.structures.items()),
        values=recall.sheet_values(values),
        is_a_design_report=dossier.is_a_design_report,
        given=dict(given),
    )
    return tallied(made)
