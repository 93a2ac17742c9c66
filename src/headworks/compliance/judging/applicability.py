"""Whether a rule applies to a structure, or to one of its values. An unknown condition is never taken for false."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from headworks.compliance.judging import fields, traits
from headworks.compliance.judging.facts import Answer, Facts
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.phrases import keys_of
from headworks.compliance.rules import EASING, Rule
from headworks.compliance.sheet.entries import Entry, Quote, Value
from headworks.compliance.terms import Term, distinct, role_of, set_of, vocabulary, wording
from headworks.conditions.logic import AllOf, Comparison, Condition, Not, Trait, Truth, conjuncts, evaluate, leaves
from headworks.conditions.wording import Described
from headworks.messages import Message
from headworks.reading.numbers import find_quantities

Leaf = Comparison | Trait
# No earthquake need be computed at this intensity or below.
_NO_EARTHQUAKE = Comparison("地震烈度", "≤", find_quantities("6度")[0].quantity, "intensity")
_ALWAYS_STATED = ("foundation", "soil", "firmness", "climate", "hazard")


def _is_a_case(leaf: Leaf) -> bool:
    return isinstance(leaf, Trait) and traits.is_a_case(leaf)


def _is_a_part(leaf: Leaf) -> bool:
    return isinstance(leaf, Trait) and traits.is_a_part(leaf)


def is_of_the_profile(leaf: Leaf) -> bool:
    """Return whether a condition is one of the structure, and not of each value's own case or part."""
    return not (_is_a_case(leaf) or _is_a_part(leaf))


def _is_of_a_known_kind(leaf: Leaf) -> bool:
    """Return whether a report that says nothing of it has truly left it out, and has not merely used other words."""
    if isinstance(leaf, Comparison):
        return fields.grade_of(leaf) is not None
    return bool(leaf.rivals) or fields.choice_set_of(leaf) in _ALWAYS_STATED


@dataclass(frozen=True)
class Applies:
    """`open` are the conditions that are unknown, and `false` the first that fails."""

    truth: Truth
    open: tuple[Condition, ...] = ()
    false: Condition | None = None
    quotes: tuple[Quote, ...] = ()
    is_shaky: bool = False

    def not_applicable(self) -> Outcome:
        reason = Message.of("review.does_not_hold", condition=Described(self.false or AllOf()))
        return Outcome("not_applicable", reason, quotes=self.quotes)

    def applied(self, outcome: Outcome) -> Outcome:
        """A verdict stands if the rule applies. A pass also stands where only a loosely worded condition is open."""
        outcome = replace(
            outcome, quotes=outcome.quotes and (*outcome.quotes, *self.quotes), open=self.open, is_shaky=self.is_shaky
        )
        if self.truth or outcome.verdict in ("missing", "manual"):
            return outcome
        unknown, said = [leaf for part in self.open for leaf in leaves(part)], Described(AllOf(self.open))
        if outcome.verdict == "pass" and not any(_is_a_case(leaf) or _is_of_a_known_kind(leaf) for leaf in unknown):
            return replace(outcome, reason=Message.of("review.either_way", condition=said))
        key = "review.which_case" if any(map(_is_a_case, unknown)) else "review.unknown"
        return replace(outcome, verdict="missing", reason=Message.of(key, condition=said))


@lru_cache(maxsize=1 << 12)
def _kinds(subject: str) -> list[tuple[list[Term], str]]:
    """Return the 矩形 of 矩形槽身 with its thing, and the 均质坝 of 均质坝坝坡 with none.

    混凝土或砌石 are one list, and 闸墩混凝土 is no kind of pier.
    """
    said, found = wording(subject), []
    terms = [term for term in said.terms if term.kind == "choice" and role_of(term.name) in ("kind", "project")]
    for name in dict.fromkeys(set_of(term.name) for term in terms):
        own = [term for term in terms if set_of(term.name) == name]
        thing = next((term for term in said.terms if term.kind == "thing" and term.end >= own[-1].end), None)
        if role_of(own[0].name) == "project":
            found += [(own, "")] if vocabulary().sets[name].about is None else []
        # Of 混凝土或钢筋混凝土, only the second is said to be reinforced.
        elif (
            thing and (len(own) > 1 or not re.search("[或和、]", said.text[: thing.start])) and "之间" not in said.text
        ):
            found.append((own, thing.name))
    return found


class Applicability:
    """`asked` has each condition of the profile that a rule has needed, with its answer."""

    def __init__(self, facts: Facts) -> None:
        self._facts, self._reading = facts, facts.reading
        # These are kept by identity, since a rule is costly to hash and is asked about once for each value.
        self._answers: dict[tuple[int, int], Answer] = {}
        self.asked: list[tuple[Leaf, Answer]] = []

    def _of_the_structure(self, leaf: Leaf, rule: Rule) -> Answer:
        if not is_of_the_profile(leaf):
            return Answer(None)
        answer = self._facts.answer(leaf)
        if isinstance(leaf, Trait) and not answer.is_given and not answer.truth:
            said = wording(leaf.name)
            kinds = [choice for choice in said.names("choice") if role_of(choice) == "kind"]
            things = said.things[-1:] or wording(rule.measure()).things[:1]
            known = [own for kind in kinds for thing in things if (own := self._reading.kind(kind, thing)).quote]
            if known and (not all(own.truth for own in known) or (len(known) == len(kinds) and len(said.words) < 2)):
                answer = min(known, key=lambda own: bool(own.truth))
        self.asked.append((leaf, answer))
        return answer

    def _of_a_case(self, leaf: Trait, rule: Rule, own: Truth) -> Truth:
        # One crest must meet the limit of every water level, so the case is the limit's and not the value's.
        heads = (wording(addend.name).head for limit in rule.limits for addend in limit)
        is_the_limit_s = any(head and head.name.endswith("_level") for head in heads)
        # 在设计流量下 is so unless the report says otherwise.
        is_usual = own is None and not leaf.rivals and "combination" not in wording(leaf.name).choices
        return True if is_the_limit_s or is_usual else own

    def _truth(self, leaf: Leaf, rule: Rule, entry: Entry | None, used: list[Answer]) -> Truth:
        """A value's own words come before what is so of its structure. `used` takes the answers that were needed."""
        if (key := (id(leaf), id(rule))) not in self._answers:
            self._answers[key] = self._of_the_structure(leaf, rule)
        answer, own = self._answers[key], None
        if isinstance(entry, Value) and not answer.is_given:
            own = self._reading.beside(leaf, entry) if isinstance(leaf, Comparison) else traits.of_a_value(leaf, entry)
        if isinstance(leaf, Trait) and traits.is_a_case(leaf):
            return self._of_a_case(leaf, rule, own)
        if own is not None:
            return own
        if isinstance(leaf, Trait) and entry:
            if answer.truth is None and not leaf.rivals and traits.is_shown_by(leaf, wording(rule.subject), entry):
                return True
            # A table's note eases a limit only for the parts of which the report says so.
            if leaf.axis == EASING and answer.quote and any(map(_is_a_part, leaves(rule.when))):
                return answer.truth if set(entry.owned_by.things) & set(wording(answer.quote.words).things) else None
            # That 吊环 are used somewhere is no doubt about a sentence on the 吊环.
            if answer.is_shaky and set(wording(leaf.name).things[-1:]) & keys_of(entry.sentence):
                answer = replace(answer, is_shaky=False)
        used.append(answer)
        return answer.truth

    def _other_kind(self, rule: Rule, entry: Entry | None) -> Applies | None:
        """A rule on 矩形槽身, or on 均质坝, is not for one that the report says is of another kind."""
        said = wording(rule.subject)
        for terms, thing in _kinds(rule.subject):
            choices = set_of(terms[0].name)
            if entry and (own := entry.owned_by.choices.get(choices)) and choices != "material":
                answers = [Answer(term.name in own) for term in terms]
            elif thing:
                answers = [self._reading.kind(term.name, thing) for term in terms]
            else:
                answers = [self._facts.answer(Trait(said.text[term.start : term.end])) for term in terms]
            if all(answer.truth is False for answer in answers):
                words = Trait(said.text[terms[0].start : terms[-1].end])
                return Applies(False, false=words, quotes=tuple(filter(None, [answers[0].quote])))
        return None

    def to(self, rule: Rule, entry: Entry | None = None) -> Applies:
        """Return whether a rule applies to one entry, or to the structure as a whole."""
        quotes, unknown, is_shaky = list[Quote](), list[Condition](), False
        for part in conjuncts(rule.when):
            used: list[Answer] = []
            truth = evaluate(part, partial(self._truth, rule=rule, entry=entry, used=used))
            cited = [own.quote for own in used if own.quote]
            if truth is False:
                return Applies(False, false=part, quotes=tuple(cited[-1:]))
            # An exception holds only where the report claims it.
            is_an_exception = isinstance(part, Not) and any(isinstance(own, Trait) for own in leaves(part))
            unknown += [part] if truth is None and not is_an_exception else []
            holding = [own for own in used if own.truth and not isinstance(part, Not)]
            is_shaky = is_shaky or (bool(holding) and all(own.is_shaky for own in holding))
            quotes += [own.quote for own in holding if own.quote]
        applies = Applies(None if unknown else True, tuple(unknown), None, tuple(dict.fromkeys(quotes)), is_shaky)
        return self._other_kind(rule, entry) or applies

    def _denials(self, thing: str) -> Iterator[bool]:
        for mention in self._reading.mentions.features(wording(thing)):
            if mention.is_sure and mention.entry.standing not in ("existing", "allowable"):
                yield mention.entry.standing == "rejected" or (mention.entry.is_adopted and not mention.is_there)

    def absent(self, rule: Rule) -> Outcome | None:
        """Return the outcome of a rule on something that the report says there is none of: 不设排水井."""
        named = [leaf for leaf in leaves(rule.when) if isinstance(leaf, Trait) and _is_a_case(leaf)]
        cases = [wording(own.aliases[0] if len(own.aliases) == 1 else own.name).features for own in named]
        if (
            any(wording("地震").features <= case for case in cases)
            and (calm := self._facts.answer(_NO_EARTHQUAKE)).truth
        ):
            return Applies(False, false=Not(_NO_EARTHQUAKE), quotes=tuple(filter(None, [calm.quote]))).not_applicable()
        subject = wording(rule.subject if rule.features else rule.measure())
        things = [own for own in distinct(subject.things) if len(own) > 1 and own not in self._reading.scope.things]
        for thing in (*things, *([rule.subject] if len(rule.subject) > 1 and not subject.things else [])):
            denials = list(self._denials(thing))
            in_passing = self._reading.mentions.clauses(wording(thing))
            if (
                denials
                and all(denials)
                and not any(o.is_sure and o.is_there and o.entry.is_adopted for o in in_passing)
            ):
                quote = self._reading.mentions.features(wording(thing))[0].entry.quote
                return Outcome("not_applicable", Message.of("review.none", name=thing), quotes=(quote,))
        return None
