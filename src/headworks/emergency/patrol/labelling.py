"""Patrol notes to train on: templates, filled from the graph."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from headworks.emergency.lexicon import lexicon
from headworks.emergency.patrol.gazetteer import Gazetteer, Work
from headworks.graph.queries import Graph
from headworks.learning.tagging import Example, Tag
from headworks.messages import HeadworksError
from headworks.text import knowledge
from headworks.text.folding import is_chinese
from headworks.text.phrases import expand

_NOTES_A_TEMPLATE, _BLOCKS, _LONGEST_NAME = 20, 10, 20
_CHATTY = 0.15
Choices = Mapping[str, Sequence[str]]


def _usable(names: Iterator[str] | Sequence[str], chinese: bool) -> list[str]:
    longest = _LONGEST_NAME if chinese else 3 * _LONGEST_NAME
    # A manual's list of several, 甲、乙，丙, is no one name.
    single = {name.strip() for name in names if 1 < len(name) <= longest and not re.search("[，、；,;/]", name)}
    return sorted(name for name in single if is_chinese(name) == chinese)


def _listed(entries: Iterator[str | list[str]]) -> Iterator[str]:
    return (word for entry in entries for choice in knowledge.words(entry) for word in expand(choice))


def _shared_choices(graph: Graph, chinese: bool) -> Choices:
    """People name an event by its manual's words, or by a sign of it."""
    words, hazards = (knowledge.load("headworks.emergency", name) for name in ("words", "hazards"))
    signs = {
        group for hazard in lexicon().hazards.values() for sign in hazard.signs if len(sign) == 1 for group in sign[0]
    }
    said = _listed(entry for group, entry in words["signs"].items() if group in signs)
    named = _listed(entry.get("names", []) for entry in hazards.values())
    return {
        "event": _usable([*graph.names("event"), *named, *said], chinese),
        "chatter": knowledge.words(
            knowledge.load("headworks.emergency", "templates")["chatter"]["zh" if chinese else "en"]
        ),
        "factor": _usable(graph.names("factor"), chinese),
        "part": _usable([*graph.names("part"), *_listed(iter(words["parts"].values()))], chinese),
    }


def _chainage(work: Work, chance: random.Random) -> str:
    place = work.chainage
    metres = (
        chance.randint(int(place.start), max(int(place.start), int(place.end))) if place else chance.randrange(10**6)
    )
    made = f"{chance.choice(('K', 'K', 'k', ''))}{metres // 1000}+{metres % 1000:03}"
    return work.written_chainage if place and chance.random() < 0.2 else made


def _filled(template: str, choices: Choices, chance: random.Random, group: str) -> Example:
    text, tags = "", []
    for n, piece in enumerate(re.split(r"\{(\w+)\}", template)):
        if not n % 2 and chance.random() < _CHATTY:
            mark = chance.choice(("", " ", "，") if is_chinese(choices["chatter"][0]) else (" ", ", "))
            piece += f"{mark}{chance.choice(choices['chatter'])}{mark}"
        words = chance.choice(choices.get(piece) or [""]) if n % 2 else piece
        tags += [Tag(len(text), len(text) + len(words), piece)] if n % 2 and words else []
        text += words
    return Example(text, tuple(tags), group)


def label_notes(graph: Graph, seed: int) -> list[Example]:
    """Offices and templates are dealt into the same blocks, so that a split by block keeps both on one side."""
    gazetteer, chance = Gazetteer(graph), random.Random(seed)
    works: dict[str, list[Work]] = defaultdict(list)
    for work in sorted(gazetteer.works, key=lambda work: work.id):
        works[work.office_id].append(work)
    if not works:
        raise HeadworksError("error.no_manual")
    chinese = is_chinese("".join(work.name for work in gazetteer.works))
    templates = list(knowledge.load("headworks.emergency", "templates")["zh" if chinese else "en"])
    offices, shared, examples = sorted(works), _shared_choices(graph, chinese), []
    addresses = {o: [fact.object.name for fact in graph.facts(subject=o, relation="located_in")] for o in offices}
    chance.shuffle(templates)
    chance.shuffle(offices)
    for n, template in enumerate(templates):
        for _ in range(_NOTES_A_TEMPLATE):
            office = chance.choice(offices[n % _BLOCKS :: _BLOCKS] if len(offices) >= _BLOCKS else offices)
            work = chance.choice(works[office])
            own = {
                "office": [work.office, work.office, work.office.removesuffix("管理处")],
                "work": _usable([work.name], chinese),
                "address": addresses[office],
                "chainage": [_chainage(work, chance)],
                "risk_value": [f"{chance.uniform(1, 25):.1f}"],
            }
            examples.append(_filled(template, {**shared, **own}, chance, f"block {n % _BLOCKS + 1}"))
    return examples
