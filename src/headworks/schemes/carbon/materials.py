"""Which material a line of a bill is of. A wrong one gives a wrong total unseen, so doubt gives none."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from headworks.text import knowledge
from headworks.text.folding import fold, one_line
from headworks.text.phrases import Phrase, Phrases

# Marks that name a material alone: C30, HRB400, Q355D, P.O 42.5
_GRADE = re.compile(r"(?<![a-z\d])c ?-?(\d\d)(/\d\d)?(?![\d.]\d|\d)")
_MARKS = {
    "concrete": _GRADE,
    "rebar": re.compile(r"(?<![a-z])(?:hrb|hpb|hrbf)\d{3}|\bb500[abc]?\b"),
    "steel": re.compile(r"(?<![a-z])[qs](?:235|275|345|355|370|390|420|460|500)(?!\d)"),
    "cement": re.compile(r"(?<![a-z])p[.· ]?o ?[345]2\.5"),
}
_BREAK = re.compile(r"[\n,;:()\[\]。]| (?:in|to|for|of|at|on|with|including|as) | - ")
_SIZES = re.compile(r"[a-zφфΦФ]{0,20}[\d#][a-z\d.#]*|(?<![a-z])[a-z]{1,2}(?![a-z])|[\W_φфΦФⅠ-Ⅹ]")
# Kinds that the material's factor does not cover, wherever in the specification they stand.
_KINDS_APART = {
    **dict.fromkeys(("rebar", "steel", "plate"), "不锈钢|玻璃纤维|stainless|gfrp"),
    "cement": r"p\.[csf]|矿渣|复合|硫铝",
    "concrete": "钢纤维|泡沫混凝土|轻质|加气|片石|毛石|uhpc|lightweight|foamed",
}
_ORDINARY = re.compile(
    r"\S*电网|用?电力?|外购|普通|硅酸盐|热轧|带肋|商品|预拌|\d+[#号]|综合|平均|electricity|grid|power|mains|ready-?mix(?:ed)?|portland"
)
_ELECTRICITY = re.compile(r"电|electric|power|grid")


class Material(NamedTuple):
    """`key` is "" for a thing that is known to be no listed material. `is_near` if the factor only resembles it."""

    key: str
    grade: str = ""
    is_near: bool = False


NOTHING = Material("")


@cache
def bill_words() -> dict[str, Phrases]:
    words = knowledge.load("headworks.schemes", "bills")["words"]
    return {name: Phrases({name: knowledge.words(entry)}) for name, entry in words.items()}


@cache
def _phrases() -> Phrases:
    factors, words = (knowledge.load("headworks.schemes", name) for name in ("factors", "bills"))
    entries = {key: factor.get("names", []) for key, factor in factors["factors"].items()} | factors["unrated"]
    entries |= {f"~{key}": factor["near"] for key, factor in factors["factors"].items() if "near" in factor}
    entries |= {f"={key}": [factor["zh"], factor["en"]] for key, factor in factors["factors"].items()}
    entries |= {f".{name}": words["words"][name] for name in ("parts", "filler", "deduction", "other", "things")}
    entries["concrete"] = factors["concrete"]["names"]
    return Phrases({label: knowledge.words(entry) for label, entry in entries.items()})


def _material(phrase: Phrase) -> Material | None:
    label = min((label for label in phrase.labels if label[0] != "."), default="")
    return Material(label.lstrip("~="), is_near=label[0] == "~") if label else None


def is_only_a_place(text: str) -> bool:
    """Whether a text says no more than where a material goes, and its size: 1#承台, Φ25, "pile caps"."""
    text, rest, at = fold(text), "", 0
    for phrase in _phrases().find_longest_first(text):
        if phrase.labels & {".parts", ".filler", ".deduction"}:
            rest, at = f"{rest}{text[at : phrase.start]} ", phrase.end
    return not _SIZES.sub("", rest + text[at:])


def is_a_place(text: str) -> bool:
    """Whether a text names a part of the works, a bridge or a month, and nothing else."""
    return bool(re.search("(?:桥|bridge)$", fold(text)) or (is_only_a_place(text) and bill_words()["parts"].find(text)))


def ends_there(text: str, end: int) -> bool:
    """Whether a name is whole, as 水泥 is in 水泥用量 and is not in 水泥瓦."""
    rest = text[end:]
    return is_only_a_place(rest if text.isascii() else re.split(r"[ (,]", rest)[0])


def _piece(text: str) -> Material | None:
    """The last material of a phrase is its head: 混凝土箱梁钢筋 is steel."""
    found = _phrases().find_longest_first(text)
    if any(".other" in phrase.labels for phrase in found):
        return NOTHING
    # 水 and 砂 are parts of too many words.
    named = [(p, m) for p in found if (m := _material(p)) and (p.end - p.start > 1 or is_only_a_place(text[: p.start]))]
    named = [(p, m) for p, m in named if p.end - p.start > 1 or ends_there(text, p.end)]
    marked = [key for key, mark in _MARKS.items() if mark.search(text)]
    if not named:
        is_a_thing = bool(found) and ".things" in found[-1].labels
        return NOTHING if is_a_thing else Material(marked[0], is_near=marked[0] == "steel") if marked else None
    phrase, material = next((pair for pair in reversed(named) if pair[1].key != "steel"), named[-1])
    if material.key == "concrete":
        return NOTHING if any(p.start >= phrase.end and ".things" in p.labels for p in found) else material
    return material if ends_there(text, named[-1][0].end) else NOTHING


def _pieces(text: str) -> Iterator[str]:
    """A name of the table itself may hold brackets."""
    text = text.replace("中(粗)", "中粗")
    whole = _phrases().find(text)
    is_whole = len(whole) == 1 and (whole[0].start, whole[0].end) == (0, len(text))
    return filter(None, map(str.strip, [text] if is_whole else _BREAK.split(text)))


def _grade(*texts: str) -> str:
    """That of the first text to give one. Two grades, or a class such as C30/37, are no grade of the table."""
    for text in texts:
        if grades := dict.fromkeys(f"C{cube}{other}" for cube, other in _GRADE.findall(text)):
            return "/".join(grades)
    return ""


def materials_named(text: str) -> set[str]:
    """All that a heading mentions."""
    text = fold(text)
    found = {m.key for p in _phrases().find_longest_first(text) if p.end - p.start > 1 and (m := _material(p))}
    return found or {key for key, mark in _MARKS.items() if mark.search(text)}


def _refined(material: Material, pieces: list[str]) -> Material:
    """钢材 with the specification H型钢 is that; 钢筋 with 不锈钢 is something else."""
    for piece in pieces:
        other = _piece(piece)
        if other and other.key and (material.is_near or material.key == "pipe") and not other.is_near:
            return other
        if other and material.key == "rebar" and other.key in ("strand", "threaded_bar"):
            return other
        if other == NOTHING and re.search(_KINDS_APART.get(material.key, "$^"), piece):
            return NOTHING
    return material


@lru_cache(maxsize=16384)
def identify(name: str, spec: str = "", headings: tuple[str, ...] = (), dimension: str = "") -> Material | None:
    """By its name, or else its specification, or else the nearest heading. `headings` run from the innermost.

    >>> identify("承台", "1.混凝土强度等级：C30", dimension="volume"), identify("C30混凝土承台模板").key
    (Material(key='concrete', grade='C30', is_near=False), 'formwork')
    """
    name, spec = fold(one_line(name)), fold(spec)
    pieces = [*_pieces(name), *_pieces(spec)]
    if dimension == "labour":
        return Material("labour")
    if dimension == "energy":
        is_bought = not any(".other" in phrase.labels for phrase in _phrases().find(f"{name} {spec}"))
        is_named = _ELECTRICITY.search(" ".join((name, spec, *map(fold, headings[:1]))))
        return Material("electricity") if is_named and is_bought else NOTHING
    around = [fold(heading) for heading in headings if len(materials_named(heading)) == 1]
    material, is_open, in_name = None, True, len([*_pieces(name)])
    for n, piece in enumerate(pieces):
        found = _piece(piece)
        # A specification lists the work that the price covers: 制作、运输、养护.
        if found and not (found == NOTHING and n >= in_name and dimension == "volume" and _GRADE.search(spec)):
            material = _refined(found, pieces[n + 1 :]) if is_open or found.key == "concrete" else NOTHING
            break
        is_open = is_open and (is_only_a_place(piece) or n >= in_name)
    if material is None and around:
        material = next(filter(None, map(_piece, _pieces(around[0]))), None)
        is_concrete = material and material.key == "concrete" and dimension == "volume"
        material = material if is_open or is_concrete else None
    if material and material.key == "concrete":
        return material._replace(grade=_grade(name, spec, *around))
    return material


def residue(name: str) -> list[str]:
    """What a name says beyond its material and grade, less the words that fit any of its kind.

    >>> residue("HRB400热轧钢筋"), residue("C30 ready-mixed concrete")
    (['hrb400'], [])
    """
    text = _GRADE.sub(" ", fold(name))
    for phrase in reversed(_phrases().find_longest_first(text)):
        if _material(phrase):
            text = f"{text[: phrase.start]} {text[phrase.end :]}"
    return re.findall(r"[a-z\d.]+|[一-鿿]+", _ORDINARY.sub(" ", text))


def marks(text: str) -> set[str]:
    """The marks of steel or cement in a text: HRB400, Q355, P.O 42.5."""
    found = (own for key, mark in _MARKS.items() if key != "concrete" for own in mark.findall(fold(text)))
    return {re.sub(r"[.· ]", "", own) for own in found}
