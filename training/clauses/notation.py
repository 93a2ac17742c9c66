"""The marking guide's notation, and the offsets that are kept in its place."""

import re
from hashlib import sha256

from headworks.compliance.standard.marks import DEMANDS, ROLES, SORTS, Marking, Span

ROLE_OF = dict(zip("vfjxlmposcr", ROLES, strict=True))
SORT_OF = dict(zip("DBMTC", SORTS, strict=True))
_LETTERS = {name: letter for letter, name in (ROLE_OF | SORT_OF).items()}
_MARK = re.compile(r"\{([^{}|]+)\|([a-z])([\d,]*)\}")


def printed(text):
    """Return a sentence without the signs that the notation uses."""
    return text.translate(str.maketrans("{}|", "()/"))


def key_of(text):
    return sha256(text.encode()).hexdigest()[:12]


def _marking(sort, found):
    """`found` has each span with the numbers of its requirements."""
    spans = tuple(span for span, _ in found)
    demands = [n for n, span in enumerate(spans) if span.role in DEMANDS]
    number_of = {}
    for order, n in enumerate(demands, 1):
        numbers = found[n][1] or [order]
        if len(numbers) > 1 or numbers[0] in number_of:
            raise ValueError("each v, f, j, x or l needs one number of its own")
        number_of[numbers[0]] = n
    links = set()
    for n, (_, numbers) in enumerate(found):
        if unknown := set(numbers) - set(number_of):
            raise ValueError(f"there is no requirement {min(unknown)}")
        if n not in demands:
            links |= {(number_of[number], n) for number in numbers or number_of}
    return Marking(SORT_OF[sort], spans, dict.fromkeys(links, 1.0))


def _numbers(text):
    return [int(number) for number in re.findall(r"\d+", text)]


def parse(line):
    """Return the sentence of a line such as `D {池深|p}{不应小于|m}{1m|v}`, and its marking."""
    sort, _, marked = line.strip().partition(" ")
    if sort not in SORT_OF:
        raise ValueError(f"{sort!r} is no class")
    text, found, at, marked = "", [], 0, marked.strip()
    for mark in _MARK.finditer(marked):
        if mark[2] not in ROLE_OF:
            raise ValueError(f"{mark[2]!r} is no label")
        text += marked[at : mark.start()]
        found.append((Span(len(text), len(text) + len(mark[1]), ROLE_OF[mark[2]]), _numbers(mark[3])))
        text, at = text + mark[1], mark.end()
    text += marked[at:]
    if re.search("[{}|]", text):
        raise ValueError("a mark is broken")
    return text, _marking(sort, found)


def _labels(marking):
    demands = marking.demands()
    for n, span in enumerate(marking.spans):
        own = [order for order, demand in enumerate(demands, 1) if demand == n or marking.is_linked(demand, n)]
        yield span, _LETTERS[span.role] + ("" if len(own) == len(demands) else ",".join(map(str, own)))


def written(text, marking):
    pieces, at = [f"{_LETTERS[marking.sort]} "], 0
    for span, label in _labels(marking):
        pieces += [text[at : span.start], f"{{{text[span.start : span.end]}|{label}}}"]
        at = span.end
    return "".join(pieces) + text[at:]


def as_offsets(marking):
    """Return a marking without its words: `D 0-2p 2-6m 6-8v`."""
    return " ".join([_LETTERS[marking.sort], *(f"{span.start}-{span.end}{label}" for span, label in _labels(marking))])


def from_offsets(line):
    sort, *marks = line.split()
    parts = (re.fullmatch(r"(\d+)-(\d+)([a-z])([\d,]*)", mark) for mark in marks)
    return _marking(sort, [(Span(int(own[1]), int(own[2]), ROLE_OF[own[3]]), _numbers(own[4])) for own in parts])
