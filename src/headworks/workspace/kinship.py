"""Whether two documents of one kind are editions of one, and which of them is in force.

Setting a document aside wrongly is the worst mistake, since offices copy one another's templates. So it takes the same
title or number, shared text, no change of subject and a plain order. Anything less is a question for a person.
"""

from datetime import date
from typing import Literal

from headworks.graph.names import Named, bar
from headworks.reading.imprints import Dating, Imprint, names_in, number_key
from headworks.text.similarity import name_similarity
from headworks.workspace.profiles import Profile, shared_text

Kinship = Literal["unrelated", "unsure", "later", "earlier"]
# Shares of the shorter document's text that the longer has too.
_SOME_TEXT, _ENOUGH_TEXT, _MOST_TEXT = 0.15, 0.3, 0.6
_LIKE_TITLES, _MOST_TOPICS = 0.6, 0.5
_SHORTEST_TELLING_KEY = 6
# An extract is much shorter than its whole, and is no edition of it.
_LEAST_SHARE_OF_THE_LENGTH = 0.4


def _compared(new: tuple[int, ...], old: tuple[int, ...]) -> int:
    """Return 1 if the first is the later, and -1 if the second is. They are compared as far as both go."""
    return next((1 if one > other else -1 for one, other in zip(new, old, strict=False) if one != other), 0)


def _signs(new: Dating, old: Dating) -> set[int]:
    versions = [(*own.version, 0, 0) if own.version else () for own in (new, old)]
    return {_compared(new.date, old.date), _compared(new.serial, old.serial), _compared(*versions)} - {0}


def _favoured(is_new: bool, is_old: bool) -> set[int]:
    if is_new == is_old:
        return set()
    return {1 if is_new else -1}


def _says_it_replaces(own: Imprint, other: Imprint) -> bool:
    """Each edition may say that it replaces one of its own title, so only another title or number counts."""
    if not own.replaces:
        return False
    keys = {number_key(other.number), other.key} - {number_key(own.number), own.key}
    return any(said.endswith(key) for said in own.replaces for key in keys if len(key) >= _SHORTEST_TELLING_KEY)


def order(new: Imprint, old: Imprint) -> int:
    """Return 1 if the new document is plainly the one in force, -1 if the old one is, and otherwise 0."""
    datings = [(own.printed, own.filed) for own in (new, old)]
    drafts = [any(own.is_draft for own in pair) for pair in datings]
    voids = [any(own.is_void for own in pair) for pair in datings]
    signs = _signs(new.printed, old.printed) | _signs(new.filed, old.filed)
    signs |= _favoured(_says_it_replaces(new, old), _says_it_replaces(old, new))
    signs |= _favoured(not voids[0], not voids[1]) | _favoured(not drafts[0], not drafts[1])
    # A revision of 2015 is not later than an undated edition, so the word counts only where neither has a date.
    if not signs and not any(own.date for pair in datings for own in pair):
        signs = _favoured(*(any(own.is_revised for own in pair) for pair in datings))
    if len(signs) != 1:
        return 0
    (sign,) = signs
    is_yet_to_come = _compared((new if sign > 0 else old).printed.date, date.today().timetuple()[:3]) > 0
    return 0 if is_yet_to_come else sign


def _swapped_names(first: Profile, second: Profile) -> set[str]:
    """Return each kind of place or work of which each document dwells on one that the other never names."""
    pairs = (first, second), (second, first)
    one, other = ({kind for name, kind in own.leading if name not in rival.names} for own, rival in pairs)
    return one & other


def _are_apart(first: frozenset[str], second: frozenset[str]) -> bool:
    return bool(first and second) and first.isdisjoint(second)


def _has_the_same_works(new: Profile, old: Profile, kind: str) -> bool:
    """An office may be renamed and its manual retitled, but its works and its material points stay."""
    return kind in ("manual", "table") and len(new.topics & old.topics) > _MOST_TOPICS * len(new.topics | old.topics)


def is_another_subject(new: Profile, old: Profile, kind: str) -> bool:
    """Whether they are for different offices, places, works or hazards."""
    one, other = new.imprint, old.imprint
    if one.series and one.series == other.series:
        return False
    # A scheme's method may be what its new edition changes.
    if _are_apart(new.topics, old.topics) and (kind != "scheme" or one.key != other.key):
        return True
    if _are_apart(new.stock, old.stock):
        return True
    if _are_apart(new.owners, old.owners) and not (one.key == other.key and _has_the_same_works(new, old, kind)):
        return True
    if not (one.title and other.title) or (one.key, one.series) == (other.key, other.series):
        return False
    # 1号闸 and 2号闸, or 左岸 and 右岸
    is_a_sibling = name_similarity(one.key, other.key) >= _LIKE_TITLES and bar(
        *(Named("", "", own.key) for own in (one, other))
    )
    # What looks like a name in the text may be none, so the titles have the last word.
    is_for_one_place = set(names_in(one.title)) == set(names_in(other.title)) != set()
    return bool(is_a_sibling or (_swapped_names(new, old) and not is_for_one_place))


def _have_other_entries(first: Imprint, second: Imprint) -> bool:
    """Whether their covers, or their files' names, say that they are for different things."""
    one, other = (dict(entry.split(":", 1) for entry in own.entries) for own in (first, second))
    return any(one[label] not in other[label] and other[label] not in one[label] for label in one.keys() & other.keys())


def _may_be_renamed(new: Profile, old: Profile) -> bool:
    """A renamed office stays where it is. It keeps the start of its name, or has its manual issued anew."""
    keeps_its_start = new.imprint.key[:2] == old.imprint.key[:2]
    return len(_swapped_names(new, old)) < 2 and (keeps_its_start or order(new.imprint, old.imprint) != 0)


def _by_order(new: Imprint, old: Imprint) -> Kinship:
    sign = order(new, old)
    return "unsure" if not sign else "later" if sign > 0 else "earlier"


def _of_one_title(new: Profile, old: Profile, shared: float) -> Kinship:
    is_numbered = bool(new.imprint.series) and new.imprint.series == old.imprint.series
    is_whole = min(new.size, old.size) >= _LEAST_SHARE_OF_THE_LENGTH * max(new.size, old.size)
    is_alike = shared >= _ENOUGH_TEXT and not _are_apart(new.topics, old.topics) and not _swapped_names(new, old)
    is_alike = is_alike and not _have_other_entries(new.imprint, old.imprint)
    # A standard may be rewritten from end to end, and still has its number and its title.
    is_reissued = is_numbered and (shared >= _SOME_TEXT or new.imprint.key == old.imprint.key)
    if is_whole and (is_reissued or is_alike):
        return _by_order(new.imprint, old.imprint)
    # Two files that share only a name, such as 附件1, are no more alike than any others.
    is_titled = bool(new.imprint.title and old.imprint.title)
    return "unsure" if is_numbered or is_titled or shared >= _SOME_TEXT or new.topics & old.topics else "unrelated"


def kinship(new: Profile, old: Profile, kind: str) -> Kinship:
    """Return what the new document is to the old one."""
    one, other = new.imprint, old.imprint
    is_another, has_the_same_works = is_another_subject(new, old, kind), _has_the_same_works(new, old, kind)
    is_replacement = _says_it_replaces(one, other) or _says_it_replaces(other, one)
    if is_another and not (has_the_same_works or is_replacement):
        return "unrelated"
    shared = shared_text(new, old)
    if is_replacement:
        # A standard may withdraw only some clauses of another, and then shares little of its text.
        is_whole = shared >= _ENOUGH_TEXT and not _are_apart(new.topics, old.topics)
        return _by_order(one, other) if is_whole and (one.series or not is_another) else "unsure"
    if is_another:
        return "unsure" if shared >= _SOME_TEXT and _may_be_renamed(new, old) else "unrelated"
    if new.digest == old.digest:
        return "earlier" if order(one, other) < 0 else "later"
    if one.series and other.series and one.series != other.series:
        return "unsure" if one.key == other.key and shared >= _MOST_TEXT else "unrelated"
    if one.key == other.key or (one.series and one.series == other.series):
        return _of_one_title(new, old, shared)
    is_alike = name_similarity(one.key, other.key) >= _LIKE_TITLES and shared >= _SOME_TEXT
    is_for_the_same = bool(new.owners & old.owners and new.topics & old.topics) and shared >= _ENOUGH_TEXT
    return "unsure" if is_alike or has_the_same_works or is_for_the_same or shared >= _MOST_TEXT else "unrelated"
