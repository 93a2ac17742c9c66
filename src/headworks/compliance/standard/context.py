"""What a clause has said so far. Whatever a statement leaves out is carried over from the one before."""

import re
from dataclasses import dataclass, replace

from headworks.compliance.rules import Severity
from headworks.compliance.standard.grammar import RuleTree
from headworks.compliance.standard.preconditions import family, joined, precondition, together
from headworks.compliance.standard.statements import Statement
from headworks.compliance.terms import is_a, role_of, set_of, vocabulary, wording
from headworks.conditions.logic import AllOf, AnyOf, Comparison, Condition, Not, Trait

# What ends the subject of a lead-in, and names nothing: 承台[的构造要求]应符合下列规定
_EMPTY_ENDING = re.compile(r"(?:的?(?:设置|布置|构造|尺寸|设计|要求|规定|(?<=构件)钢筋|(?<=构件的)钢筋)|除|当)+$")
_OTHERWISE = re.compile("其[他它余]|other|^(?:否则|[未不](?:设置?|配置?|采用)?时?|无时?)$")


def glued(*phrases: str) -> str:
    """One phrase of several, without what is said twice."""
    given = list(dict.fromkeys(filter(None, phrases)))
    kept = [phrase for n, phrase in enumerate(given) if not any(later.startswith(phrase) for later in given[n + 1 :])]
    kept = [phrase for n, phrase in enumerate(kept) if n == 0 or not kept[n - 1].endswith(phrase)]
    return (" " if all(phrase.isascii() for phrase in kept) else "").join(kept)


def _within(outer: str, subject: str) -> str:
    """The lead-in's subject owns an item's, unless the item names that or a structure of its own."""
    own, theirs = wording(subject).things, wording(outer).things
    is_named = any(is_a(thing, other) or is_a(other, thing) for thing in own for other in theirs)
    is_whole = any(vocabulary().classes.get(thing) == "structures" for thing in own)
    return subject if own and (is_named or is_whole or not theirs) else glued(outer, subject)


def _spelt_out(condition: Condition, earlier: tuple[Condition, ...]) -> Condition:
    """螺纹钢筋的直径≤25mm时…；[直径]>25mm时."""
    if not isinstance(condition, Comparison):
        return condition
    short = condition.name.removeprefix("其")
    names = (c.name for c in reversed(earlier) if isinstance(c, Comparison) and family(c) == family(condition))
    condition = replace(condition, name=next((name for name in names if name.endswith(short)), short))
    # After 三层及以下, 三层以上 leaves out the three.
    return (
        replace(condition, operator=">")
        if condition.operator == "≥" and replace(condition, operator="≤") in earlier
        else condition
    )


def _of(subject: str, condition: Condition) -> Condition:
    """In 长度超过2km的隧洞, and "a levee more than 5 m high", the size is the subject's."""
    own = wording(subject)
    thing = next((own.text[term.start : term.end] for term in own.terms if term.kind == "thing"), "")
    if not isinstance(condition, Comparison) or not thing:
        return condition
    said = wording(name := re.sub(r"^its?\b ?", "", condition.name))
    is_bare = len(said.terms) == 1 and said.head is not None and said.head.name in vocabulary().general
    return replace(condition, name=glued(thing, name)) if is_bare or name != condition.name else condition


def _kinds_named(phrase: str) -> list[str]:
    """An English subject keeps its words, though they are conditions too: "a coastal levee"."""
    said = wording(phrase if phrase.isascii() else "")
    kinds = (term for term in said.terms if term.kind == "choice" and role_of(term.name) == "project")
    return [said.text[t.start : t.end] for t in kinds if vocabulary().sets[set_of(t.name)].about is None]


def _thing_named_by(texts: list[str]) -> str:
    """A condition may bring in the subject: 设有[排水井]时，内径…; [T梁]的高度."""
    for said in map(wording, texts):
        kinds = {term[2:4] for term in said.terms if term.kind == "choice"}
        is_brought_in = re.search("设|配[有置]|采用|provided|used|installed", said.text)
        for term in reversed(said.terms):
            if term.kind == "thing" and (is_brought_in or any(start <= term.start < end for start, end in kinds)):
                return said.text[term.start : term.end]
    return ""


@dataclass
class Context:
    """`outer` and `lasting` come from a lead-in, `inherited` from the last sentence, `topic` from before the comma,
    and `introduced` from 应设….
    """

    outer: str = ""
    topic: str = ""
    subject: str = ""
    property: str = ""
    lasting: tuple[Condition, ...] = ()
    conditions: tuple[Condition, ...] = ()
    inherited: tuple[Condition, ...] = ()
    severity: Severity = "required"
    introduced: str = ""
    has_a_comma: bool = False

    def when(self) -> Condition:
        return joined(AllOf, [*self.lasting, *self.inherited, *self.conditions])

    def for_items(self) -> "Context":
        subject = _EMPTY_ENDING.sub("", self.subject)
        named = _EMPTY_ENDING.sub("", self.property)
        return Context(subject, "", subject, named, (*self.lasting, *self.conditions), severity=self.severity)

    def of_the_subject(self) -> tuple[Condition, ...]:
        """后张法构件… holds for the rest of its paragraph."""
        said = (*self.inherited, *self.conditions)
        return tuple(c for c in said if isinstance(c, Trait | AnyOf) and family(c) not in ("trait", "not"))

    def _take_conditions(self, statement: Statement, said: list[str], *, starts_afresh: bool) -> None:
        others = [Not(self.conditions[-1])] if self.conditions and _OTHERWISE.search(" ".join(said)) else []
        read = [_spelt_out(condition, self.conditions) for text in said if (condition := precondition(text)) != AllOf()]
        conditions = others or together(read)
        if statement.after_a_semicolon and starts_afresh:
            self.conditions = () if said else self.of_the_subject()
        replaced = set(map(family, (*conditions, *self.conditions[-1:] * bool(others))))
        self.inherited = tuple(c for c in self.inherited if family(c) not in replaced)
        self.conditions = (*(c for c in self.conditions if family(c) not in replaced), *conditions)

    def take_in(self, statement: Statement, tree: RuleTree) -> None:
        """Bring the context up to a statement's subject, property and conditions."""
        objects = ["、".join(step) for step in tree.objects]
        steps = (*(step for check in tree.checks if not check.is_condition for step in check.path), *tree.unfinished)
        subject, named = glued(*objects), glued(*("、".join(step) for step in steps))
        said = [
            glued(*(s[0] for s in c.path), c.comparison, "或".join(c.values)) for c in tree.checks if c.is_condition
        ]
        said += _kinds_named(glued(subject, named))
        has_a_thing = bool(wording(glued(subject, named)).things)
        self._take_conditions(statement, said, starts_afresh=has_a_thing and bool(named))
        is_a_structure = any(vocabulary().classes.get(thing) == "structures" for thing in wording(subject).things)
        self.inherited = () if is_a_structure else self.inherited
        is_about_a_level = any(term.name.endswith("_level") for term in wording(statement.text).terms)
        if has_a_thing and not named and statement.after_a_semicolon and is_about_a_level:
            self.property = ""
        if named and has_a_thing:
            is_the_same = self.introduced and wording(self.introduced).things[-1:] == wording(subject).things
            is_the_same = is_the_same and not is_a_structure
            self.subject = self.introduced if is_the_same else _within(self.outer, subject)
            self.introduced = self.introduced if is_the_same else ""
            comma = statement.text.rfind(",")
            before = glued(*(step for step in objects if statement.text.find(step) < comma))
            self.topic, self.has_a_comma = before or self.subject, bool(before)
        elif named:
            self.subject, named = self.introduced or _thing_named_by(said) or self.subject, glued(subject, named)
            # 普通钢筋保护层 is one term, and needs no subject.
            self.subject = "" if re.search("筋.{0,5}保护层", named) and "其" not in statement.text else self.subject
            self.topic = self.subject
        elif subject:
            # 预制混凝土板不应小于60mm: a kind of the subject, with the property as before.
            known = wording(self.topic).things
            is_a_kind = self.property and all(thing in known or len(thing) == 1 for thing in wording(subject).things)
            is_a_place = not has_a_thing and not self.property and wording(self.subject).things and not self.outer
            owner = (
                self.topic * (self.has_a_comma or not has_a_thing) if is_a_kind else _thing_named_by(said) or self.topic
            )
            self.subject = glued(owner, subject) if is_a_kind or is_a_place else _within(self.outer, subject)
            self.introduced = ""
        elif thing := _thing_named_by(said) * (not self.subject):
            self.subject = thing
        self.property = named or self.property
        self.conditions = tuple(_of(self.subject, condition) for condition in self.conditions)
