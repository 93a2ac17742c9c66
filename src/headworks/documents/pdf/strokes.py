"""Level lines that belong to the words and not to a table: those that strike words out, and the bars of fractions."""

from bisect import bisect
from collections.abc import Sequence

from headworks.documents.pdf.lines import lines_of
from headworks.documents.pdf.page import Glyph, Page, Rule
from headworks.text import formulas

_TOUCHING, _TALLEST, _LONGEST_BAR = 1.5, 40, 60
# More than this is a drawing.
_MOST_RULES = 5000


def _is_of_a_table(rule: Rule, uprights: Sequence[Rule]) -> bool:
    near = (own for own in uprights if own.start - _TOUCHING <= rule.at <= own.end + _TOUCHING)
    return any(min(abs(own.at - rule.start), abs(own.at - rule.end)) <= _TOUCHING for own in near)


def _is_along(glyph: Glyph, rule: Rule) -> bool:
    return rule.start < (glyph.left + glyph.right) / 2 < rule.end


def _crossed(rule: Rule, near: Sequence[Glyph]) -> list[Glyph]:
    crossed = [own for own in near if 0.15 < (own.base - rule.at) / own.size < 0.55 and _is_along(own, rule)]
    reach = max((own.right for own in crossed), default=0) - min((own.left for own in crossed), default=0)
    return crossed if reach >= 0.6 * (rule.end - rule.start) else []


def _stacked(rule: Rule, near: Sequence[Glyph]) -> tuple[list[Glyph], list[Glyph]] | None:
    """Return what stands just over a bar and just under it. Underlined words have neighbours on their lines."""
    beside = [own for own in near if rule.start - own.size < own.left < rule.end + own.size / 2 and own.text.strip()]
    above = [own for own in beside if 0.2 < (rule.at - own.base) / own.size < 0.7]
    below = [own for own in beside if 0.65 < (own.base - rule.at) / own.size < 1.4]
    is_alone = all(_is_along(own, rule) for own in (*above, *below))
    return (above, below) if above and below and is_alone else None


def _text(glyphs: Sequence[Glyph]) -> str:
    return "".join(line.text for line in lines_of(glyphs, 0))


def apply_strokes(page: Page) -> None:
    """Leave out what is struck, and put each fraction on its line."""
    glyphs = sorted(page.glyphs, key=lambda own: own.base)
    bases, gone, added, kept = [own.base for own in glyphs], set[Glyph](), list[Glyph](), list[Rule]()
    for rule in page.levels[:_MOST_RULES]:
        near = glyphs[bisect(bases, rule.at - _TALLEST / 2) : bisect(bases, rule.at + _TALLEST)]
        crossed = _crossed(rule, near)
        stacked = None if crossed or rule.end - rule.start >= _LONGEST_BAR else _stacked(rule, near)
        if not (crossed or stacked) or _is_of_a_table(rule, page.uprights):
            kept.append(rule)
        elif stacked and gone.isdisjoint(stacked[0]):
            size = max(own.size for own in stacked[1])
            text = formulas.fraction(*map(_text, stacked))
            added.append(Glyph(text, rule.start, rule.end, rule.at + 0.3 * size, size))
            gone.update(*stacked)
        elif gone.isdisjoint(crossed):
            page.notices.append(("struck", _text(crossed)))
            gone.update(crossed)
    page.levels[:_MOST_RULES] = kept
    page.glyphs = [own for own in page.glyphs if own not in gone] + added
