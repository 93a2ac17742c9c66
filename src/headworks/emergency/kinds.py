"""Kinds of work: which one a name is, and the words that manuals and people use for each."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from headworks.messages import Language
from headworks.text import knowledge
from headworks.text.phrases import Phrases

CANAL, RIVER, OTHER = "canal", "river", "structure"
OFFICE_WORD = r"管理处|管理所|管理站|管理局|管理中心|河务局|分局|泵站"
_BRACKETED = re.compile(r"[（(][^（）()]*[）)]")


class WorkKinds:
    def __init__(self) -> None:
        data = knowledge.load("headworks.emergency", "works")
        self._kinds = data["kinds"]
        self.same: dict[str, str] = data["same"]
        self._context = Phrases({name: knowledge.words(entry) for name, entry in data["context"].items()})
        ends, called, said = ({k: knowledge.words(e.get(f, [])) for k, e in self._kinds.items()} for f in _LISTS)
        self._ends = Phrases(ends)
        self._called = Phrases({kind: ends[kind] + called[kind] for kind in ends})
        spoken: dict[str, list[str]] = defaultdict(list, {kind: ends[kind] + said[kind] for kind in ends})
        for family, entry in data["families"].items():
            for kind in ends:
                spoken[kind] += knowledge.words(entry) if self.family(kind) == family else []
        # Every word of a name that says what it is, or nothing, rather than which it is. Filler has the label "".
        self.generic = Phrases(spoken | {"": knowledge.words(data["filler"])})

    def label(self, kind: str, language: Language) -> str:
        return str(self._kinds.get(kind, {}).get(language, kind))

    def family(self, kind: str) -> str:
        return str(self._kinds.get(kind, {}).get("family", kind))

    def hazard_at(self, kind: str, hazard: str) -> str:
        return str(self._kinds.get(kind, {}).get("reads", {}).get(hazard, hazard))

    def parts(self, kind: str) -> frozenset[str]:
        return frozenset(self._kinds.get(kind, {}).get("parts", ()))

    def _last_named(self, text: str) -> str | None:
        found = self._ends.find_overlapping(text)
        return min(found[-1].labels) if found else None

    def _is_one_word(self, text: str) -> bool:
        return [(word.start, word.end) for word in self._ends.find(text)] == [(0, len(text))]

    def of(self, name: str, stated_type: str = "", caption: str = "") -> str:
        """The kind of a work, from its name, then the type beside it, then its table's caption.

        >>> kinds = work_kinds()
        >>> kinds.of("柳河倒虹吸"), kinds.of("柳河倒虹吸", caption="排水建筑物"), kinds.of("柳河倒虹吸出口节制闸")
        ('siphon', 'drainage_culvert', 'check_gate')
        """
        contexts = self._context.labels_in(f"{stated_type} {caption}")
        bare = _BRACKETED.sub("", name)
        stated = [text[1:-1] for text in _BRACKETED.findall(name) if self._is_one_word(text[1:-1])]
        named = [kind for text in (*stated, bare, stated_type) if (kind := self._last_named(text))]
        if "crossing" in contexts:
            # A pipeline's name may end in what it crosses: 输水管线穿越总干渠.
            words = [min(word.labels) for word in self._ends.find_overlapping(bare)[::-1]]
            utilities = sorted((k for k in words if self.family(k) in ("pipe", "line")), key="water_pipe".__eq__)
            named = utilities + [kind for kind in named if self.family(kind) != CANAL]
        kind = named[0] if named else self._last_named(_BRACKETED.sub("", caption)) or OTHER
        under = self._kinds[kind].get("under", {})
        own = self._context.labels_in(name)
        return next((under[context] for context in sorted(own) + sorted(contexts) if context in under), kind)

    def spoken_of(self, text: str) -> frozenset[str]:
        """The kinds that a measure table's caption or cell speaks of."""
        return self._called.labels_in(text)


_LISTS = ("ends", "called", "said")


@cache
def work_kinds() -> WorkKinds:
    return WorkKinds()


@lru_cache(maxsize=4096)
def kinds_spoken_of(text: str) -> frozenset[str]:
    return work_kinds().spoken_of(text)
