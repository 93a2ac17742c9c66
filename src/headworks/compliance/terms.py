"""A phrase of a standard or a report, as the things, the property and the choices that it names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import Literal, NamedTuple, cast

from headworks.compliance.catalogue import catalogue, names_in
from headworks.messages import HeadworksError
from headworks.text import knowledge
from headworks.text.folding import fold
from headworks.text.phrases import Phrases
from headworks.text.quantities import CLASSES, Quantity

Kind = Literal["thing", "property", "choice", "word", "numeral"]

_IN_THE_CATALOGUE = {"things", "properties", "measured", "choices"}
_RUN = re.compile(r"[一-鿿]+|[a-z]{2,}|[Ⅰ-Ⅹ]")
# A table's header, above keys that are parts of the works.
PART_AXIS = re.compile(r"部位|构件|位置|member|part|location|element")
_BETWEEN_CLAUSES = re.compile("([,;])")
_UNIT = re.compile(r"[一-鿿Ⅰ-Ⅹ]|[a-z]+")
_NUMERALS = {word: numeral for words in ("1234", "一二三四") for word, numeral in zip(words, "ⅠⅡⅢⅣ", strict=True)}
_NUMERALS |= {"ii": "Ⅱ", "i": "Ⅰ"}
# 特殊组合[1], 非常运用条件[II]
_NUMBERED_CASE = re.compile(r"(?:(?<=组合)|(?<=条件)|(?<=特殊)|(?<=非常)) ?\(?(ii|i|[1-4一二三四])\)?(?![\d.a-z])")
_NOT_OF_A_NAME = "一二两三四五六七八九十单双多逐表首底顶铺开打通距满空原老新全过入出进跨沿靠近穿接装选做筑挖填置"
# A negation reaches to the end of its phrase. 不小于 and 不透水 deny nothing.
_NEGATION = re.compile(
    r"(?:不|未|没有?)(?![小大低高少多超陡缓透均同锈论仅足得应宜]|计入|(?<=\(不)[含计包])|"
    r"(?<![有])无(?![压缝黏粘冰论砂纺铰])|取消|省[去略]|代替|替代|免设|缺少"
    r"|非(?![常溢])|严?禁[止用]|严禁|杜绝"
    r"|(?:\b(?:no|not|non|cannot|without|neither|nor|never|free of|clear of)|n['’]t)\b"
    r"(?! (?:less|more|exceed|\w+er than))"
)
# 排水井不再设置; a table's row that ends in 无
_DENIED_AFTERWARDS = re.compile(
    r"(?:[不未][再另予]?(?:设置?|做|配置?|采用|保留)|取消|, [无否]|, 不设.*|\bnone"
    r"|(?:\bnot?|n['’]t) (?:be )?(?:provided|used|required|proposed|fitted|installed"
    r"|needed)(?: (?:as|for|in|on|at|under|behind) [a-z ]{1,24})?)[ ,]*$"
)
_DENIED_TOO = re.compile(r"(?: [a-z]+){0,2} n?or ")
_END_OF_A_NEGATION = re.compile(r"[,;。.]|但|而|改|只|仅|\bbut\b")


class Term(NamedTuple):
    """`name` is the first word of a thing's list, a property's key, or a choice's "set:number"."""

    kind: Kind
    name: str
    start: int
    end: int
    denied: bool = False


@dataclass(frozen=True)
class ChoiceSet:
    of: str
    about: re.Pattern[str] | None
    options: tuple[str, ...]


def _with_plurals(words: Sequence[str]) -> list[str]:
    return [*words, *(f"{word}s" for word in words if word.isascii() and len(word) > 2)]


class Vocabulary:
    """The catalogue's names and the words of `terms.toml`, ready to be found in a text."""

    def __init__(self) -> None:
        data, listed = knowledge.load("headworks.compliance", "terms"), catalogue()
        if moved := data.keys() & _IN_THE_CATALOGUE:
            raise HeadworksError("error.moved_to_catalogue", name=min(moved))
        entries: dict[str, list[str]] = defaultdict(list, {"filler:": _with_plurals(names_in(data["filler"]))})
        entries |= {f"property:{key}": _with_plurals(own.names) for key, own in listed.parameters.items()}
        self.general = frozenset(key for key, own in listed.parameters.items() if own.is_general)
        self.known = frozenset(listed.parameters)
        self.dimensions = {key: own.dimensions for key, own in listed.parameters.items()}
        self.akin = {name: tuple(knowledge.words(entry)) for name, entry in data["akin"].items()}
        self.situations = {name: knowledge.words(entry) for name, entry in data["situations"].items()}
        self.members = {name: knowledge.words(entry) for name, entry in data["members"].items()}
        self.classes: dict[str, str] = {}
        for group, things in listed.things.items():
            for key, names in things.items():
                entries[f"thing:{key}"] += _with_plurals(names)
                self.classes[key] = group
        self.sets: dict[str, ChoiceSet] = {}
        for key, own in listed.choices.items():
            self.sets[key] = ChoiceSet(own.of, own.about, tuple(f"{key}:{n}" for n in range(len(own.values))))
            entries |= {f"choice:{key}:{n}": _with_plurals(names) for n, names in enumerate(own.values)}
        self.words = Phrases(entries)
        self.same = Phrases(
            {fold(name): [name, *_with_plurals(names_in(entry))] for name, entry in data["same"].items()}
        )
        self.kinds = Phrases({name: _with_plurals(names_in(entry)) for name, entry in data["kinds_of"].items()})
        things, properties = data["thing_endings"], data["property_endings"]
        self.property_endings: str = properties
        self.unlisted = re.compile(
            rf"(?P<thing>[^{things}{_NOT_OF_A_NAME}][{things}]{{1,2}}|[墙板池井槽沟栅壳])|(?P<property>.[{properties}]$)"
        )

    def wider(self, thing: str) -> list[str]:
        """Return the things that this one is a kind of: a 箱梁 is a 主梁, and a 梁."""
        kinds = [kind for kind, members in self.members.items() if thing in members]
        return [*kinds, *([thing[-1]] if len(thing) > 1 and is_a(thing, thing[-1]) else [])]


@lru_cache(maxsize=1 << 8)
def things_of_works(works: str) -> frozenset[str]:
    """Return the things that are a type of works itself: 坝 for a dam."""
    return frozenset(thing for name in catalogue().works.get(works, ()) for thing in wording(name).things[-1:])


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


def set_of(choice: str) -> str:
    return choice.partition(":")[0]


def role_of(choice: str) -> str:
    return vocabulary().sets[set_of(choice)].of


@dataclass(frozen=True, eq=False)
class Wording:
    """`text` is folded, with phrases replaced by those that they stand for; the terms point into it."""

    text: str
    terms: tuple[Term, ...]

    def names(self, kind: Kind) -> list[str]:
        return [term.name for term in self.terms if term.kind == kind]

    @cached_property
    def head(self) -> Term | None:
        """The property that the phrase is about: the last, unless it only says when (正常蓄水位[时])."""
        named = [
            t
            for t in self.terms
            if t.kind == "property" and not (t.name.endswith(("_level", "_flow")) and _WHEN.match(self.text, t.end))
        ]
        # In "lifts no thicker than", the second word only repeats the first.
        named = [t for t in named if t.name == "lift"] or named
        specific = [term for term in named if term.name.endswith("_level") and term.name != "water_level"]
        if named and named[-1].name in ("water_level", "elevation") and specific:
            return specific[-1]
        return (named[0] if " of " in self.text[named[0].end :][:4] else named[-1]) if named else None

    @cached_property
    def things(self) -> tuple[str, ...]:
        """From the outermost in, which in English is not the order of "the top of the wall"."""
        cuts = [match.start() for match in re.finditer(" (?:of|in|on|behind|under|at|for) ", self.text)]
        named = (term for term in self.terms if term.kind == "thing")
        return tuple(dict.fromkeys(t.name for t in sorted(named, key=lambda t: -sum(cut < t.start for cut in cuts))))

    @cached_property
    def choices(self) -> Mapping[str, frozenset[str]]:
        chosen: dict[str, frozenset[str]] = defaultdict(frozenset)
        for term in self.terms:
            if term.kind == "choice" and not term.denied:
                chosen[set_of(term.name)] |= {term.name}
        return dict(chosen)

    @cached_property
    def words(self) -> frozenset[str]:
        """What no list knows: Chinese characters and English stems."""
        return frozenset(self.names("word"))

    @cached_property
    def features(self) -> frozenset[str]:
        return frozenset(term.name for term in self.terms)

    @cached_property
    def _units(self) -> list[tuple[int, int, str]]:
        inside = {at for term in self.terms for at in range(term.start, term.end)}
        return [(*unit.span(), stem(unit[0])) for unit in _UNIT.finditer(self.text) if unit.start() in inside]

    @cached_property
    def letters(self) -> frozenset[str]:
        """The characters, or English stems, of all its terms: these match where no list knows the words."""
        return frozenset(unit for _, _, unit in self._units)

    @cached_property
    def pairs(self) -> frozenset[str]:
        gap = int(self.text.isascii())
        return frozenset(f"{a} {b}" for (_, end, a), (start, _, b) in pairwise(self._units) if start - end <= gap)

    @cached_property
    def keys(self) -> frozenset[str]:
        return self.features | self.letters | self.pairs


_WHEN = re.compile(r" ?(?:时|下(?!游|限)|情况|工况|挡水|泄水|稳定渗流)")


@lru_cache(maxsize=1 << 14)
def has_a_negation(text: str) -> bool:
    """The 未经处理的 of 未经处理的淤泥 only describes a thing."""
    return _NEGATION.search(re.sub("未经[^的]*的", "", fold(text))) is not None


def stem(word: str) -> str:
    return re.sub("(?<=...)(?:ing|ed|es|s|e)$", "", word) if len(word) > 3 else word


def _unlisted(run: re.Match[str]) -> Iterator[Term]:
    word, start = run[0], run.start()
    if not "一" <= word[0] <= "鿿":
        yield (Term("word", stem(word), *run.span()) if word.isascii() else Term("numeral", word, *run.span()))
        return
    at = 0
    for found in vocabulary().unlisted.finditer(word):
        yield from (Term("word", word[n], start + n, start + n + 1) for n in range(at, found.start()))
        yield Term("thing" if found["thing"] else "property", found[0][-2:], start + found.start(), start + found.end())
        at = found.end()
    yield from (Term("word", word[n], start + n, start + n + 1) for n in range(at, len(word)))


@lru_cache(maxsize=1 << 12)
def _kinds(labels: frozenset[str]) -> list[tuple[Kind, str]]:
    named = (label.partition(":") for label in sorted(labels) if label != "filler:")
    return [(cast("Kind", kind), name) for kind, _, name in named]


def _with_standard_names(text: str) -> str:
    known, parts, at = vocabulary(), [], 0
    for start, end, labels in known.same.find_longest_first(text):
        parts += [text[at:start], min(labels)]
        at = end
    return _NUMBERED_CASE.sub(lambda found: _NUMERALS[found[1]], "".join(parts) + text[at:])


def _of_one_clause(phrase: str) -> Wording:
    text = _with_standard_names(phrase)
    terms, rest = list[Term](), list(text)
    for start, end, labels in vocabulary().words.find_longest_first(text):
        rest[start:end] = " " * (end - start)
        for kind, name in _kinds(labels):
            terms.append(Term(kind, name, start, end))
    denied = []
    for negation in _NEGATION.finditer(text):
        if not any(term.start <= negation.start() < term.end for term in terms):
            # 未经处理的淤泥 is 淤泥 all the same.
            is_a_modifier = (
                text.startswith(("未经", "不含", "不带", "无"), negation.start()) and "的" in text[negation.end() :]
            )
            stop = (re.compile("的") if is_a_modifier else _END_OF_A_NEGATION).search(text, negation.end())
            denied.append(range(negation.end(), stop.start() if stop else len(text)))
            rest[negation.start() : negation.end()] = " " * len(negation[0])
    for run in _RUN.finditer("".join(rest)):
        terms += _unlisted(run)
    if denied:
        terms = [term._replace(denied=any(term.start in span for span in denied)) for term in terms]
    return Wording(text, tuple(sorted(terms, key=itemgetter(2))))


@lru_cache(maxsize=1 << 17)
def wording(phrase: str) -> Wording:
    """A sentence is put together from its clauses, each of which is read only once.

    >>> said = wording("消力池底板的最小厚度")
    >>> said.things, said.head.name, list(said.choices)
    (('消力池', '底板'), 'thickness', ['extreme'])
    """
    folded = fold(phrase)
    clauses = _BETWEEN_CLAUSES.split(folded)
    if len(clauses) == 1:
        said = _of_one_clause(folded)
    else:
        text, terms = "", list[Term]()
        for n, piece in enumerate(clauses):
            if n % 2 == 0:
                own, at = wording(piece), len(text)
                # "No clay, peat or rubble is used."
                goes_on = bool(terms) and terms[-1].denied and _DENIED_TOO.match(piece) is not None
                terms += [Term(kind, name, a + at, b + at, no or goes_on) for kind, name, a, b, no in own.terms]
            text += piece if n % 2 else own.text
        said = Wording(text, tuple(terms))
    if _DENIED_AFTERWARDS.search(said.text, max(len(said.text) - 40, 0)):
        return Wording(said.text, tuple(term._replace(denied=True) for term in said.terms))
    return said


def is_a_case(term: Term) -> bool:
    """Whether a term can say which load case a value is for."""
    return (term.kind == "choice" and role_of(term.name) == "case") or (
        term.name.endswith("_level") and term.name != "water_level"
    )


def is_a_measure_of(name: str, amount: Quantity) -> bool:
    """Whether a property can have such an amount. A bare number may be of anything, and so may an unlisted property."""
    dimensions = vocabulary().dimensions.get(name)
    says_itself = amount.dimension.isupper() or amount.dimension in CLASSES
    return not dimensions or not amount.unit or says_itself or amount.dimension in dimensions


@lru_cache(maxsize=1 << 16)
def is_a(thing: str, kind: str) -> bool:
    """盖梁 is a 梁, and 钢管 a 管; but 底板 is no 顶板."""
    if thing in vocabulary().members.get(kind, ()):
        return True
    return thing == kind or (len(kind) == 1 and thing.endswith(kind) and vocabulary().classes.get(kind) != "structures")


def distinct(things: Sequence[str]) -> list[str]:
    """人行道板…预制板 is one thing."""
    return [thing for n, thing in enumerate(things) if not any(other.endswith(thing) for other in things[:n])]


def share(wanted: Iterable[str], within: frozenset[str]) -> float:
    wanted = set(wanted)
    return len(wanted & within) / len(wanted) if wanted else 1.0
