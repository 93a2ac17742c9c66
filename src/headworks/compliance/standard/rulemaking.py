"""From a clause's statements to its rules. What a statement leaves out is carried over from the one before."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from headworks.compliance.rules import Rule, Severity
from headworks.compliance.standard import limits
from headworks.compliance.standard.clauses import MODAL, Clause
from headworks.compliance.standard.grammar import RuleTree, parse
from headworks.compliance.standard.preconditions import family, joined, precondition, together
from headworks.compliance.standard.statements import RELAXATION, Statement, is_item, sentences, statements
from headworks.compliance.terms import wording
from headworks.conditions.logic import AllOf, Condition, Not, Trait
from headworks.documents.outline import TABLE_LABEL
from headworks.graph.model import Evidence
from headworks.learning.tagging import Tagger
from headworks.text.quantities import find_quantities

_FORBIDS = re.compile(r"严禁|禁止|不[得应宜]|\bnot\b")
_HAS = re.compile(
    r"设|配|装|布置|留|有$|做成|采用|选用|使用|采取|为$|予$|provided|fitted|equipped|protected|have|include"
)
_WHAT_IT_IS_FOR = re.compile(r"(?:回填|填筑|筑[堤坝]|制作|砌筑|作为?|用[作于]).*$")
_PASSIVE = re.compile(
    r"(?:used|provided|installed|fitted|placed|permitted|allowed|planted)\b ?(?:as |for |in |on |at )?(.*)"
)
# 在墙后[设置]排水孔
_VERB_WITHIN = re.compile(r"(.{1,20}?)(?:设置|增设|布置|配置|种植|采用|使用|设(?![计施备]))(.+)")
_LIST = re.compile(r"、|以及|(?<![之饱])和|及(?!以)|, and |, | and ")
_ALTERNATIVES = re.compile(r"或者?|、|和|及|, or |, | or | and ")
# 直径不小于8mm的箍筋; "weep holes not less than 90 mm in diameter"
_WITH_SIZES = re.compile(
    r"(?P<sizes>.*\d.*?)的(?P<thing>[^的\d]+)|(?P<english>[a-z -]+?) (?P<english_sizes>(?:at least|not? \w+ than) .*)"
)
# Words that ask for work to be done, or for a judgement, and not for a thing that a report would name.
_NEEDS_A_PERSON = re.compile(
    r"根据|按.*[条款]|第[\d.]+|《|考虑|确定|计算|满足|符合|适当|足够|有效|可靠|必要|合理|appropriate|adequate|suitable"
)


@dataclass(frozen=True)
class Draft:
    """A rule before its tables are looked up. `table` is the label of the one that holds its limit."""

    rule: Rule
    evidence: Evidence
    sentence: str
    table: str = ""


@dataclass
class _Context:
    """What has been said so far. `outer` and `lasting` come from a lead-in, and `topic` from before the comma."""

    outer: str = ""
    topic: str = ""
    subject: str = ""
    property: str = ""
    lasting: tuple[Condition, ...] = ()
    conditions: tuple[Condition, ...] = ()
    severity: Severity = "required"
    introduced: str = ""
    drafts: list[Draft] = field(default_factory=list)

    def when(self) -> Condition:
        return joined(AllOf, [*self.lasting, *self.conditions])


def _glued(*phrases: str) -> str:
    kept = list(dict.fromkeys(filter(None, phrases)))
    return (" " if all(phrase.isascii() for phrase in kept) else "").join(kept)


def _severity(text: str, otherwise: Severity) -> Severity:
    modal = MODAL.search(text)
    return otherwise if modal is None else "recommended" if modal[0] in ("宜", "should") else "required"


def _is_of_the_subject(condition: Condition, sentence: str) -> bool:
    """后张法构件… holds for the rest of its paragraph, as 当…时 does not."""
    return family(condition) not in ("trait", "not") and isinstance(condition, Trait) and "时" not in sentence


def _with_overrides(drafts: list[Draft]) -> list[Draft]:
    """不应小于1m；岩基上不应小于0.5m: the particular limit takes its case out of the general one."""
    for n, general in enumerate(drafts):
        rule = general.rule
        for other in (draft.rule for draft in drafts[n + 1 : n + 4] if draft.sentence == general.sentence):
            mine, theirs = (set(r.when.parts if isinstance(r.when, AllOf) else [r.when]) for r in (rule, other))
            alike = (rule.subject, rule.property, rule.operator) == (other.subject, other.property, other.operator)
            if alike and rule.limits and mine < theirs:
                extra = joined(AllOf, sorted(theirs - mine, key=repr))
                drafts[n] = replace(general, rule=replace(rule, when=joined(AllOf, [drafts[n].rule.when, Not(extra)])))
    return drafts


def coordinated(phrase: str) -> list[str]:
    """闸底板和闸墩; 上游和下游护坡; "waterside and landside slopes". A list shares the words before and after it."""
    pieces = [piece for piece in _LIST.split(wording(phrase).text) if piece.strip()]
    if len(pieces) < 2 or re.search("之[间和比差]|between", phrase):
        return [phrase]
    last = wording(pieces[-1])
    found = []
    for piece in pieces[:-1]:
        own = wording(piece)
        kinds = {term.kind for term in own.terms} - {"word"} or {"word"}
        alike = next((term for term in last.terms if own.terms and term.kind == own.terms[-1].kind), None)
        ending = last.text[alike.end :] if alike and kinds != {"word"} else ""
        found.append(piece + ending)
    first = wording(pieces[0])
    opening = next(
        (first.text[: t.start] for t in reversed(first.terms) if last.terms and t.kind == last.terms[0].kind), ""
    )
    shared = opening if re.search("的$| (?:of|in|against) (?:the )?$", opening) or (opening and not last.things) else ""
    return [found[0], *(shared + piece for piece in (*found[1:], pieces[-1]))]


class RuleMaker:
    def __init__(self, clause: Clause, tagger: Tagger) -> None:
        self._clause, self._tagger = clause, tagger

    def drafts(self) -> list[Draft]:
        lead_in, drafts, previous = _Context(), list[Draft](), _Context()
        is_listed = False
        for line in self._clause.lines:
            for n, sentence in enumerate(sentences(line.quote)):
                context = replace(lead_in, drafts=[])
                if n:
                    # A sentence with no subject of its own goes on about that of the one before.
                    context.subject, context.introduced = previous.subject, previous.introduced
                    context.conditions = tuple(
                        c
                        for c in previous.conditions
                        if previous.drafts and _is_of_the_subject(c, previous.drafts[0].sentence)
                    )
                for statement in statements(
                    sentence, (is_listed or is_item(line.quote)) and not line.quote.startswith("注")
                ):
                    self._read(statement, context, line, sentence, drafts)
                    if statement.is_lead_in:
                        subject, is_listed = (
                            re.sub("的?(?:设置|布置|构造|尺寸|设计)(?:要求)?$", "", context.subject),
                            True,
                        )
                        conditions = (*context.lasting, *context.conditions)
                        lead_in = _Context(
                            subject, "", subject, context.property, conditions, severity=context.severity
                        )
                drafts += context.drafts
                previous = context
        return _with_overrides(drafts)

    @staticmethod
    def _take_in(statement: Statement, tree: RuleTree, context: _Context) -> None:
        """Bring the context up to a statement's subject, property and conditions."""
        objects = ["、".join(step) for step in tree.objects]
        steps = (*(step for check in tree.checks if not check.is_condition for step in check.path), *tree.unfinished)
        subject, named = _glued(*objects), _glued(*("、".join(step) for step in steps))
        said = [
            _glued(*(s[0] for s in c.path), c.comparison, "或".join(c.values)) for c in tree.checks if c.is_condition
        ]
        others = (
            [Not(context.conditions[-1])]
            if context.conditions and re.search("其[他它余]|other", " ".join(said))
            else []
        )
        conditions = others or together([condition for text in said if (condition := precondition(text)) != AllOf()])
        has_a_thing = bool(wording(_glued(subject, named)).things)
        if statement.after_a_semicolon and has_a_thing and named and said:
            context.conditions = ()
        replaced = set(map(family, (*conditions, *context.conditions[-1:] * bool(others))))
        context.conditions = (*(c for c in context.conditions if family(c) not in replaced), *conditions)
        if (
            has_a_thing
            and not named
            and statement.after_a_semicolon
            and any(term.name.endswith("_level") for term in wording(statement.text).terms)
        ):
            context.property = ""
        if named and has_a_thing:
            context.subject, context.introduced = _glued(context.outer, subject), ""
            context.topic = (
                _glued(*(step for step in objects if statement.text.find(step) < statement.text.rfind(",")))
                or context.subject
            )
        elif named:
            there = next((text for text in said if wording(text).things and re.search("设有|provided", text)), "")
            own = wording(there)
            thing = next((own.text[term.start : term.end] for term in reversed(own.terms) if term.kind == "thing"), "")
            context.subject, named = context.introduced or thing or context.subject, _glued(subject, named)
            context.topic = context.subject
        elif subject:
            # 预制混凝土板不应小于60mm: a kind of the subject, with the property as before.
            is_a_kind = context.property and not any(
                thing not in wording(context.topic).things and len(thing) > 1 for thing in wording(subject).things
            )
            context.subject, context.introduced = _glued(context.topic if is_a_kind else context.outer, subject), ""
        context.property = named or context.property

    def _read(
        self, statement: Statement, context: _Context, line: Evidence, sentence: str, earlier: list[Draft]
    ) -> None:
        tree = parse(statement.text, self._tagger.tag(statement.text))
        checks = [check for check in tree.checks if not check.is_condition] if tree else []
        relaxes = RELAXATION.search(statement.text) and not MODAL.search(statement.text)
        context.severity = _severity(statement.text, context.severity)
        if relaxes:
            self._relax(statement, tree, context, line, sentence, context.drafts or earlier)
            return
        if tree:
            self._take_in(statement, tree, context)
        base = Rule(when=context.when(), severity="mandatory" if self._clause.mandatory else context.severity)
        made = []
        for check in checks:
            value = "的".join((*check.of, "或".join(check.values))) if check.of else "、".join(check.values)
            made += list(self._rules(base, check.comparison, value, context))
        if not made and not (statement.is_lead_in and not TABLE_LABEL.search(statement.text)):
            made = [(replace(base, subject=context.subject, property=context.property), "")]
        context.drafts += [Draft(rule, line, sentence, table) for rule, table in made]

    def _relax(
        self,
        statement: Statement,
        tree: RuleTree | None,
        context: _Context,
        line: Evidence,
        sentence: str,
        drafts: list[Draft],
    ) -> None:
        """An exception takes its case out of the rules before it, and may set a limit of its own there."""
        word = RELAXATION.search(statement.text)
        case, rest = (statement.text[: word.start()], statement.text[word.start() :]) if word else ("", "")
        case = case.strip(", 的者").removeprefix("但")
        is_exemption = re.match("不受|除外|可不|need not|可(?:适当)?(?:放宽|降低|减[小少])", rest) is not None
        demand = limits.demand("", re.sub("^可(?:放宽[至到为])?|^may", "", rest)) if find_quantities(rest) else None
        targets = [n for n, draft in enumerate(drafts) if draft.sentence == drafts[-1].sentence]
        if (
            not case
            or not targets
            or re.search("表[中值]|可不[计验核]算", statement.text)
            or not (is_exemption or (demand and demand.operator not in ("=", "in")))
        ):
            return
        condition = joined(AllOf, [precondition(piece) for piece in re.split("[,的]", case) if piece])
        for n in targets:
            draft, rule = drafts[n], drafts[n].rule
            drafts[n] = replace(draft, rule=replace(rule, when=joined(AllOf, [rule.when, Not(condition)])))
            if demand and demand.limits and rule.limits:
                eased = replace(rule, limits=demand.limits, when=joined(AllOf, [rule.when, condition]))
                drafts.append(replace(draft, rule=eased, evidence=line, sentence=sentence))

    def _rules(self, base: Rule, comparison: str, value: str, context: _Context) -> Iterator[tuple[Rule, str]]:
        has = _HAS.search(comparison) is not None
        if value == "provided":
            has, comparison, value, context.subject, context.property = (
                True,
                f"{comparison} have",
                _glued(context.subject, context.property),
                "",
                "",
            )
        if earlier := re.search(r"that \w+$", value):
            names = [a.name for draft in context.drafts for limit in draft.rule.limits for a in limit if a.name]
            value = value[: earlier.start()] + names[-1] if names else value
        if comparison.strip() == "or" and context.drafts:
            comparison = context.drafts[-1].rule.operator or ""
        sized = _WITH_SIZES.fullmatch(value) if has else None
        demand = (
            None if sized and not wording(sized["thing"] or sized["english"]).head else limits.demand(comparison, value)
        )
        if demand and (found := list(self._measured(base, demand, context))):
            yield from found
        elif features := list(
            self._features(base, comparison, sized["thing"] or sized["english"] if sized else value, context)
        ):
            yield from ((rule, "") for rule in features)
            place = features[0].subject if not value.isascii() and len(wording(features[0].subject).terms) < 4 else ""
            context.introduced = "" if features[0].forbids else _glued(place, features[-1].features[0])
            if context.introduced and wording(context.introduced).things:
                context.property = ""
            for size in re.split("且|、|和|,", sized["sizes"] or sized["english_sizes"]) if sized else ():
                name = re.match(r"[^\d不为至大小a-z]*", size)
                part = _Context(subject=context.introduced, property=name[0] if name and name[0] else context.property)
                context.property = part.property
                if demand := limits.demand("", size[len(name[0]) :] if name else size):
                    yield from self._measured(base, demand, part)

    @staticmethod
    def _measured(base: Rule, demand: limits.Demand, context: _Context) -> Iterator[tuple[Rule, str]]:
        glue = " " * (context.subject + context.property).isascii()
        first = demand.limits[0][0] if demand.limits else None
        adds = (
            bool(glue)
            or wording(demand.rest).head is not None
            or (first is not None and first.amount.dimension == "count")
        )
        named = f"{context.property}{glue}{demand.rest}".strip() if adds else context.property
        says_itself = first and (
            first.name
            or not first.amount.dimension.islower()
            or first.amount.unit == ":"
            or first.amount.dimension == "count"
        )
        if not (demand.table or says_itself or wording(context.subject + glue + named).head or demand.operator != "="):
            return
        if first and first.name and demand.operator == "=" and wording(first.name).head is None:
            return
        for subject in coordinated(context.subject):
            for name in [named] if demand.table else coordinated(named):
                rule = replace(base, subject=subject, property=name, operator=demand.operator)
                groups = (
                    [demand.limits] if demand.either or not demand.limits else [(limit,) for limit in demand.limits]
                )
                yield from ((replace(rule, limits=group), demand.table) for group in groups)

    @staticmethod
    def _features(base: Rule, comparison: str, value: str, context: _Context) -> Iterator[Rule]:
        subject, forbids = (
            context.subject + " " * value.isascii() + context.property * (not context.drafts),
            bool(_FORBIDS.search(comparison)),
        )
        if passive := _PASSIVE.fullmatch(value):
            subject, value = passive[1], subject
        elif not _HAS.search(comparison) or comparison.endswith("在"):
            within = _VERB_WITHIN.fullmatch(" " + value)
            if within is None:
                return
            subject, value = subject + within[1].strip(), within[2]
        if use := _WHAT_IT_IS_FOR.search(value, 1):
            subject, value = subject + use[0], value[: use.start()]
        if _NEEDS_A_PERSON.search(value) or len(wording(value).terms) > 14 or not wording(value).terms:
            return
        is_a_choice = forbids or re.search("或| or ", value)
        for wanted in [value] if is_a_choice else coordinated(value):
            features = tuple(
                filter(None, (re.sub("^(?:an? |the )|等$", "", piece.strip()) for piece in _ALTERNATIVES.split(wanted)))
            )
            yield replace(
                base, subject=subject.strip(), features=features if is_a_choice else (wanted,), forbids=forbids
            )


def definitions(clauses: Sequence[Clause]) -> dict[str, str]:
    """本标准所称最高洪水位，指闸上校核洪水位."""
    lines = (
        sentence
        for clause in clauses
        for line in clause.lines
        for sentence in sentences(line.quote)
        if "所称" in sentence
    )
    return {
        term: meaning
        for line in lines
        for term, meaning in re.findall(r"(?:所称|;)([^,;]{2,12}),?[系是]?指([^,;]{2,20})", line)
    }
