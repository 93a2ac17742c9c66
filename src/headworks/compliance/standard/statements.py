"""A marked sentence as the words of each of its requirements, with what its lead-in and earlier sentences supply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from headworks.compliance.catalogue import catalogue
from headworks.compliance.naming import names_a_size
from headworks.compliance.rules import Severity
from headworks.compliance.standard.clauses import MODAL
from headworks.compliance.standard.glossary import SYMBOL, Glossary
from headworks.compliance.standard.marks import Marking, Role, Span
from headworks.compliance.standard.preconditions import precondition
from headworks.compliance.standard.verbs import PERMITS
from headworks.compliance.terms import Wording, role_of, set_of, vocabulary, wording
from headworks.conditions.logic import (
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    Not,
    Trait,
    conjuncts,
    joined,
    leaves,
    with_leaves,
)
from headworks.text.folding import fold

POINTS_TO_THE_ITEMS = re.compile(r"下列|以下[几各情规]|如下|下述|following")
_OTHERWISE = re.compile(
    r"^(?:其[他它余]|否则|(?:in )?(?:all )?other|elsewhere)"
    r"|^[未不](?:设置?|配置?|采用)?时?$|^(?:it|they) (?:is|are|do|does) (?:not|greater|less|more|higher|lower)$"
)
_AS_BEFORE = re.compile("^(?:此$|此时|这时|此种情况|in that case)")
# What ends a subject, and names nothing: 承台[的构造要求]应符合下列规定
_EMPTY_ENDING = re.compile(r"(?<=..)(?:的?(?:(?:基本)?(?:抗震)?构造措施|(?:结构)?布置|设置|构造|设计|要求|规定))+$")
_A_TOPIC = re.compile("(?:[布设配]置|构造|措施|建设|设计|[计验]算|要求|处理)$")
_ONLY_LISTS = re.compile(r"、|,?(?:以及|或者?|[和及与])|,? (?:and|or|nor) (?:the |an? )?|, ")
_BARE_NUMERAL = re.compile(r"[\d一二三四五Ⅰ-Ⅹ]")
# A bracket that only explains: 墩帽(盖梁), 厚度(包括垫层)
_GLOSS = re.compile(r"(?<=[一-鿿])\((?=[^()]*[一-鿿])[^()\d]{1,40}\)")
_RECOMMENDS = re.compile(r"(?<![适便事])宜|(?<![认许不])可(?![靠能行见])|一般|\b(?:should|may)\b")
_PROVIDES = re.compile(r"(?<![不未])(?:设[有置]?|采用)([^,、或和]+)$|^an? (.+?) is (?:provided|used|fitted)")
_REACH = 6


@dataclass(frozen=True)
class Statement:
    """One requirement in the clause's words. Each of its `subjects` and `properties` has a rule of its own.

    `before` and `after` are the words around its `datum`, and `following` those after its `value`.
    It is `otherwise` if it holds wherever the requirements before it do not.
    """

    role: Role = "judgement"
    value: str = ""
    verb: str = ""
    subjects: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()
    when: Condition = AllOf()  # noqa: RUF009
    severity: Severity = "required"
    datum: str = ""
    before: str = ""
    after: str = ""
    following: str = ""
    is_otherwise: bool = False
    is_denied: bool = False
    chance: float = 1.0

    def brings_in_a_thing(self) -> bool:
        is_provided = re.search("设|配|布置|provided|fitted", self.verb) and not self.verb.endswith(("在", "于"))
        return self.role == "feature" and not self.is_denied and bool(is_provided)


def glued(*phrases: str) -> str:
    """Return one phrase of several, without what is said twice."""
    given = list(dict.fromkeys(filter(None, phrases)))
    kept = [phrase for n, phrase in enumerate(given) if not any(later.startswith(phrase) for later in given[n + 1 :])]
    kept = [phrase for n, phrase in enumerate(kept) if n == 0 or not kept[n - 1].endswith(phrase)]
    return (" " if all(phrase.isascii() for phrase in kept) else "").join(kept)


def _within(outer: str, subject: str) -> str:
    """The lead-in's subject owns an item's, unless the item names that or a structure of its own."""
    if outer in subject or any(vocabulary().classes.get(thing) == "structures" for thing in wording(subject).things):
        return subject
    # 板式橡胶支座 and 支座锚栓 share their 支座.
    shared = next((outer[n:] for n in range(len(outer) - 1) if subject.startswith(outer[n:])), "")
    return glued(outer, subject) if outer.isascii() else outer + subject.removeprefix(shared)


def _is_a_topic(words: str) -> bool:
    return not names_a_size(words) and bool(_A_TOPIC.search(words))


def _as_a_noun(words: str) -> str:
    """Return "thickness" for "thick", and leave any other words as they are."""
    said = wording(words)
    parameter = catalogue().parameters.get(said.head.name) if said.head else None
    if (
        parameter is None
        or said.head is None
        or not re.fullmatch(
            r"(?:thick|wid|deep|long|steep|high|tall)e?r?|spaced|compacted|apart",
            said.text[said.head.start : said.head.end],
        )
    ):
        return words
    noun = next(name for name in parameter.names if name.isascii() and len(name) > 3)
    return said.text[: said.head.start] + noun + said.text[said.head.end :]


def _either_of_a_set(conditions: Sequence[Condition]) -> list[Condition]:
    """All must hold; but of two values of one condition, which cannot both hold, either will do: 节制闸和泄洪闸."""
    groups: dict[object, list[Condition]] = {}
    for n, condition in enumerate(conditions):
        choices = wording(condition.name).names("choice") if isinstance(condition, Trait) else []
        sets = [set_of(choice) for choice in choices if role_of(choice) in ("project", "case")]
        groups.setdefault(sets[0] if len(sets) == 1 else n, []).append(condition)
    return [joined(AnyOf, group) for group in groups.values()]


def _kinds_named(phrase: str) -> list[Condition]:
    """An English subject keeps its words, though they are conditions too: "a coastal levee"."""
    said = wording(phrase if phrase.isascii() else "")
    kinds = (term for term in said.terms if term.kind == "choice" and role_of(term.name) == "project")
    return [Trait(said.text[own.start : own.end]) for own in kinds if vocabulary().sets[set_of(own.name)].about is None]


def _first_thing(said: Wording) -> str:
    """Return the first thing that a phrase names. The catalogue may know only the 窗架 of 天窗架."""
    term = next((own for own in said.terms if own.kind == "thing"), None)
    if term is None:
        return ""
    is_cut = any(own.kind == "word" and own.end == term.start for own in said.terms)
    return said.text[: term.end].rpartition("的")[2] if is_cut else said.text[term.start : term.end]


def _brought_in_by(when: Condition) -> tuple[str, ...]:
    """In 设有防浪墙时,其高度…, the height is the wall's."""
    found = (_PROVIDES.search(own.name) for own in conjuncts(when) if isinstance(own, Trait))
    things = [own[1] or own[2] for own in found if own]
    return tuple(things) if len(things) == 1 and wording(things[0]).things else ()


class SentenceReader:
    """`lead_in` is what the sentence's lead-in says of all its items, and `earlier` the requirement before it."""

    def __init__(self, text: str, glossary: Glossary, lead_in: Statement | None, earlier: Statement | None) -> None:
        self._text = fold(text) if text.isascii() and text.count(" ") > 2 else text
        self._glossary, self._lead_in, self._earlier = glossary, lead_in or Statement(), earlier

    def _words(self, spans: Sequence[Span], role: Role) -> list[str]:
        return [self._text[span.start : span.end] for span in spans if span.role == role]

    def _name(self, words: str) -> str:
        words = _GLOSS.sub("", words).removeprefix("其").strip(" ,")
        symbol = re.search(f"(?<=[一-鿿])\\(?({SYMBOL})\\)?$", words)
        if symbol and self._glossary.meaning(symbol[1]) != symbol[1]:
            return words[: symbol.start()]
        return self._glossary.meaning(words) or _as_a_noun(words)

    def _levels(self, spans: Sequence[Span]) -> list[list[str]]:
        """Return the subjects in lists, each list a part of the one before it: [节制闸和泄洪闸]的[翼墙]."""
        levels: list[list[str]] = []
        last: Span | None = None
        for span in (own for own in spans if own.role in ("sobj", "obj")):
            between = self._text[last.end : span.start] if last else ""
            is_listed = last and (
                _ONLY_LISTS.fullmatch(between)
                or (last.role == span.role and _ONLY_LISTS.search(between) and "其" not in between)
            )
            if not is_listed:
                levels.append([])
            levels[-1].append(_EMPTY_ENDING.sub("", self._name(self._text[span.start : span.end])))
            last = span
        return levels

    def _subjects(self, spans: Sequence[Span], properties: Sequence[str]) -> tuple[str, ...]:
        *outermost, outers, inners = [[""], [""], *self._levels(spans)]
        whole = glued(*("、".join(level) for level in outermost))
        own = [glued(whole, outer, inner) for outer in outers for inner in inners if outer or inner]
        if own:
            owners = self._lead_in.subjects if len(self._lead_in.subjects) == 1 else ("",)
            return tuple(dict.fromkeys(_within(owners[0], subject) for subject in own))
        if properties and all(wording(name).things for name in properties):
            return (
                self._lead_in.subjects
                if all(_within("".join(self._lead_in.subjects), name) != name for name in properties)
                else ()
            )
        is_bare = all(len(wording(name).terms) < 3 for name in properties)
        if self._earlier is None or not is_bare:
            return self._lead_in.subjects
        # After 应设防浪墙, a sentence with no subject of its own is about the wall.
        is_introduced = self._earlier.brings_in_a_thing() and bool(properties)
        return (self._earlier.value,) if is_introduced else self._earlier.subjects or self._lead_in.subjects

    def _of_the_subject(self, leaf: Comparison | Trait, subjects: Sequence[str]) -> Condition:
        """In 长度超过2km的隧洞, the length is the subject's."""
        if not isinstance(leaf, Comparison) or leaf.term:
            return leaf
        said, owner = (
            wording(name := re.sub(r"^(?:its?\b ?|其)", "", leaf.name)),
            wording(subjects[0] if len(subjects) == 1 else ""),
        )
        is_bare = len(said.terms) == 1 and said.head is not None and said.head.name in vocabulary().general
        thing = _first_thing(owner)
        return replace(leaf, name=glued(thing, _as_a_noun(name)) if is_bare or name != leaf.name else name)

    def conditions(self, spans: Sequence[Span], earlier: Sequence[Statement] = ()) -> Condition:
        found: list[Condition] = []
        # In 抗震等级为一级时…,二级时…, and in 直径小于20mm时…,大于20mm时…, the first name holds for the second.
        compared = [leaf for own in earlier for leaf in leaves(own.when) if isinstance(leaf, Comparison)]
        names = [leaf.name for leaf in compared if not leaf.term]
        grades = {own.unit: own for leaf in compared if (own := catalogue().grades.get(leaf.term))}
        glossary = replace(self._glossary, grades={**self._glossary.grades, **grades}) if grades else self._glossary
        for span in (own for own in spans if own.role == "ARprop"):
            words = self._text[span.start : span.end]
            # In 一、二级分别…, the 一 is a grade too.
            shared = re.match(r"[、和及\d一二三四五Ⅰ-Ⅹ]+([级类度])", self._text[span.end :])
            words += shared[1] if shared and _BARE_NUMERAL.fullmatch(words) else ""
            if _AS_BEFORE.match(words) and (last := earlier[-1] if earlier else self._earlier):
                found.append(last.when)
            elif POINTS_TO_THE_ITEMS.search(words):
                found.append(Trait(words))
            elif not _OTHERWISE.search(words):
                condition = precondition(words, names[-1] if names else "", glossary=glossary)
                is_excepted = self._text.startswith("除外", span.end) or self._text.endswith(
                    ("除", "unless "), 0, span.start
                )
                found.append(Not(condition) if is_excepted and not isinstance(condition, Not) else condition)
        return joined(AllOf, _either_of_a_set(found))

    def _severity(self, demand: Span, verb: str, earlier: Sequence[Statement]) -> Severity:
        """A verb with no 应 or 宜 of its own goes by the nearest before it."""
        own = verb or self._text[demand.start : demand.end][:_REACH]
        for words in (own, re.split("[,;]", self._text[: demand.start])[-1]):
            if MODAL.search(words) or _RECOMMENDS.search(words):
                return "recommended" if _RECOMMENDS.search(words) else "required"
        if earlier:
            return earlier[-1].severity
        modals = MODAL.findall(self._text[: demand.start])
        return self._lead_in.severity if not modals else "recommended" if modals[-1] in ("宜", "should") else "required"

    def _statement(self, demand: Span, spans: Sequence[Span], earlier: Sequence[Statement]) -> Statement:
        named = list(dict.fromkeys(map(self._name, self._words(spans, "prop"))))
        # In 宽度应…确定,但最小宽度不宜小于, the second name only repeats the first.
        named = [own for own in named if not any(other != own and other.endswith(own) for other in named)]
        # A lead-in's 结构布置 is a topic, and its 厚度 is not what a feature is of.
        inherited = [own for own in self._lead_in.properties if demand.role != "feature" and not _is_a_topic(own)]
        properties = tuple(named or inherited)
        if (
            not properties
            and demand.role == "limit"
            and self._earlier
            and not self._words(spans, "obj") + self._words(spans, "Robj")
        ):
            properties = self._earlier.properties
        verb = (" " if self._text.isascii() else "").join(self._words(spans, "cmp"))
        if not verb.strip("为取是=:") and self._lead_in.verb:
            verb = self._lead_in.verb
        if re.match(r"(?:no|neither|in no case) ", self._text) and not re.search(r"\b(?:no|not|neither)\b", verb):
            verb = f"not {verb}"
        opening = re.split("[,;]", self._text[: demand.start])[-1]
        if demand.role == "feature" and PERMITS.match(opening) and not MODAL.search(opening + verb):
            verb = f"可{verb}"
        subjects, datum = self._subjects(spans, properties), next((own for own in spans if own.role == "Robj"), None)
        last = next((own for own in reversed(earlier) if own.role != "limit"), None)
        is_of_the_last = (
            last and last.brings_in_a_thing() and subjects in (last.subjects, ()) and demand.role == "limit"
        )
        if last and is_of_the_last and named and not any(wording(name).things for name in named):
            # In 梁内应设箍筋,其直径不应小于8mm, the diameter is the stirrup's.
            subjects = tuple(glued(own, last.value) for own in subjects or [""])
        when = with_leaves(self.conditions(spans, earlier), lambda leaf: self._of_the_subject(leaf, subjects))
        if not subjects and named and not any(wording(name).things for name in named):
            subjects = _brought_in_by(when)
        kinds = _kinds_named(subjects[0]) if len(subjects) == 1 else []
        return Statement(
            demand.role,
            self._text[demand.start : demand.end],
            verb,
            subjects,
            properties,
            joined(AllOf, [self._lead_in.when, when, *_either_of_a_set(kinds)]),
            self._severity(demand, verb, earlier),
            self._glossary.spelt_out(self._name(self._text[datum.start : datum.end])) if datum else self._lead_in.datum,
            self._text[max(datum.start - 2 * _REACH, 0) : datum.start] if datum else self._lead_in.before,
            self._text[datum.end : datum.end + _REACH] if datum else self._lead_in.after,
            re.split("[,;。]", self._text[demand.end :])[0],
            any(_OTHERWISE.search(words) for words in (*self._words(spans, "ARprop"), *self._words(spans, "obj"))),
            bool(re.search(r"严禁|禁止|不[得应宜可允准能]|避免|[清挖]除|\b(?:no|not|never|neither)\b", verb)),
        )

    def statements(self, marking: Marking) -> list[Statement]:
        """A title that leads into items has no demand, and all its spans are then for those items."""
        found: list[Statement] = []
        for n in marking.demands():
            own = self._statement(marking.spans[n], marking.linked_to(n), found)
            found.append(replace(own, chance=marking.chance_of_links(n)))
        if not found and marking.spans:
            found.append(self._statement(Span(0, 0, "lead"), marking.spans, found))
        return found
