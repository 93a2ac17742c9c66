"""The words of the trade: parts and signs, and the hazards that they and an event's name stand for."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cache, lru_cache

from headworks.messages import Language
from headworks.text import knowledge
from headworks.text.phrases import Phrase, Phrases, expand

# What separates the events of a compound name: 围岩失稳、衬砌破坏; "sliding or cracking"
_BETWEEN_EVENTS = re.compile(r"[、，,；;]|或者?|导致(?!的)|引起| or | and ")


@dataclass(frozen=True)
class Hazard:
    """An entry of hazards.toml. A sign is a list of choices of word groups, one of each of which must be there."""

    labels: Mapping[str, str]
    gravity: int
    signs: tuple[tuple[frozenset[str], ...], ...]
    near: Mapping[str, float]
    narrows: Mapping[str, list[str]]

    def shown_by(self, groups: set[str]) -> bool:
        """Whether one of its signs is among these word groups."""
        return any(all(map(groups.intersection, sign)) for sign in self.signs)


class Lexicon:
    def __init__(self) -> None:
        sections = knowledge.load("headworks.emergency", "words")
        self.reservations = Phrases({key: knowledge.words(entry) for key, entry in sections["reservations"].items()})
        sections = {name: section for name, section in sections.items() if name != "reservations"}
        self.parts, self.signs = frozenset(sections["parts"]), frozenset(sections["signs"])
        usual = knowledge.built_in("headworks.emergency", "words")["signs"]
        self.added_signs = Phrases(
            {
                group: set(knowledge.words(entry)) - set(knowledge.words(usual.get(group, [])))
                for group, entry in sections["signs"].items()
            }
        )
        self.part_words = Phrases({group: knowledge.words(entry) for group, entry in sections["parts"].items()})
        hazards = knowledge.load("headworks.emergency", "hazards")
        self.names = Phrases({hazard: knowledge.words(entry.get("names", [])) for hazard, entry in hazards.items()})
        groups = {group: knowledge.words(entry) for section in sections.values() for group, entry in section.items()}
        named = [name for entry in hazards.values() for name in knowledge.words(entry.get("names", []))]
        # A hazard's name is a word too, unless that would hide the words within it.
        within = Phrases(groups)
        own = [name for entry in named for name in expand(entry) if not within.labels_in(name)]
        self.words = Phrases(groups | {"hazard_name": own})
        self.hazards = {
            hazard: Hazard(
                {language: entry.get(language, hazard) for language in ("zh", "en")},
                entry.get("gravity", 2),
                tuple(tuple(frozenset(c.split("/")) for c in sign.split("+")) for sign in entry.get("signs", ())),
                entry.get("near", {}),
                entry.get("narrows", {}),
            )
            for hazard, entry in hazards.items()
        }

    def signs_in(self, text: str) -> list[Phrase]:
        """The words for something that may be wrong, and the names of hazards."""
        return [word for word in self.words.find_longest_first(text) if word.labels & {*self.signs, "hazard_name"}]

    def shown_in(self, text: str) -> frozenset[str]:
        """The hazards whose signs a stretch of a note has."""
        groups = {group for word in self.words.find_longest_first(text) for group in word.labels}
        return frozenset(name for name, hazard in self.hazards.items() if hazard.shown_by(groups))

    def named_in(self, text: str) -> frozenset[str]:
        """The hazards that a stretch of a note names outright."""
        named = self.names.labels_in(text)
        return frozenset(_narrowed(hazard, parts_in(text)) for hazard in named)


@cache
def lexicon() -> Lexicon:
    return Lexicon()


def hazard_label(hazard: str, language: Language) -> str:
    return lexicon().hazards[hazard].labels[language]


@lru_cache(maxsize=4096)
def parts_in(text: str) -> frozenset[str]:
    return frozenset(label for word in lexicon().part_words.find_overlapping(text) for label in word.labels)


@lru_cache(maxsize=4096)
def subjects_by_hazard(name: str) -> dict[str, frozenset[str]]:
    """The hazards that an event's name stands for, each with the parts that it is said of."""
    found: dict[str, frozenset[str]] = {}
    subject: frozenset[str] = frozenset()
    for piece in _BETWEEN_EVENTS.split(name):
        hazards = lexicon().names.labels_in(piece)
        subject = parts_in(piece) | subject if not found else parts_in(piece) or subject
        for hazard in sorted(_narrowed(hazard, subject) for hazard in hazards):
            found[hazard] = found.get(hazard, frozenset()) | subject
    return found


def hazards_named(name: str) -> frozenset[str]:
    """
    >>> sorted(hazards_named("边坡失稳")), sorted(hazards_named("挡墙失稳、渗漏"))
    (['slide'], ['instability', 'seepage'])
    """
    return frozenset(subjects_by_hazard(name))


@lru_cache(maxsize=4096)
def event_names(event: str) -> tuple[str, ...]:
    """An event's name, and each piece of it that is an event too.

    >>> event_names("槽墩、裹头冲刷")
    ('槽墩、裹头冲刷', '裹头冲刷')
    """
    pieces = [piece for piece in event.split("、") if hazards_named(piece) or not hazards_named(event)]
    return tuple(name for name in dict.fromkeys((event, *pieces)) if len(name) > 1 and name not in ("其他", "其它"))


def _narrowed(hazard: str, parts: frozenset[str]) -> str:
    narrower = [name for name, entry in lexicon().hazards.items() if parts & set(entry.narrows.get(hazard, ()))]
    return narrower[-1] if narrower else hazard


def answers(hazard: str, named: Set[str]) -> float:
    """How well an event of the named hazards answers a report of this one, from 0 to 1."""
    near = lexicon().hazards[hazard].near
    return 1.0 if hazard in named else max((near.get(other, 0.0) for other in named), default=0.0)
