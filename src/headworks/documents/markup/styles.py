"""Those of a web page's styles that change what its text says."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import cssselect
import tinycss2
from lxml import etree

_Element = etree._Element
Looks = dict[str, str]
_TELLING = ("display", "visibility", "opacity", "font-size", "font-family", "color", "vertical-align")
_TELLING_LINES = ("text-decoration", "text-decoration-line")
_BACKGROUNDS = ("background", "background-color", "background-image")
WHITE = ("white", "#fff", "#ffffff", "rgb(255,255,255)")
_BY_TAG = {"sup": {"vertical-align": "super"}, "sub": {"vertical-align": "sub"}}
_BY_TAG |= {tag: {"text-decoration": "line-through"} for tag in ("s", "del", "strike")}
_BY_ATTRIBUTE = {"face": "font-family", "color": "color", "bgcolor": "background"}
# Each is tried on the whole page.
_MOST_RULES = 500


def _looks(declarations: object) -> Looks:
    parsed = (own for own in tinycss2.parse_blocks_contents(declarations) if own.type == "declaration")
    wanted = (own for own in parsed if own.lower_name in (*_TELLING, *_TELLING_LINES, *_BACKGROUNDS))
    return {own.lower_name: "".join(tinycss2.serialize(own.value).lower().split()) for own in wanted}


def _rules(parsed: list[Any], *, is_nested: bool = False) -> Iterator[tuple[str, Looks]]:
    """Yield the rules for any screen. Those for print, or for one width of window, are passed over."""
    for rule in parsed:
        prelude = tinycss2.serialize(getattr(rule, "prelude", ())).strip()
        if rule.type == "qualified-rule":
            yield prelude, _looks(rule.content)
        elif (
            rule.type == "at-rule"
            and rule.content
            and not is_nested
            and re.fullmatch("(?:only )?(?:screen|all)", prelude)
        ):
            yield from _rules(tinycss2.parse_rule_list(rule.content), is_nested=True)


def _may_matter(looks: Looks) -> bool:
    """Most rules only set colours and sizes, and some of those have selectors that are slow."""
    is_unseen = looks.get("color") in WHITE or is_zero(looks.get("font-size")) or is_zero(looks.get("opacity"))
    return is_unseen or not looks.keys() <= {"color", "font-size", "opacity", *_BACKGROUNDS}


def is_zero(value: str | None) -> bool:
    return re.fullmatch(r"0(?:\.0+)?[a-z%]*", value or "") is not None


def is_shaded(looks: Looks) -> bool:
    return any(looks.get(name, "white") not in (*WHITE, "none", "transparent") for name in _BACKGROUNDS)


class Styles:
    """`of` has each element's own looks. Its own style wins, then the more specific rule, then the later one."""

    def __init__(self, root: _Element) -> None:
        sheets = (tinycss2.parse_stylesheet(own.text or "") for own in root.iter("style"))
        rules = [rule for sheet in sheets for rule in _rules(sheet)]
        self.has_outer_sheets = any("stylesheet" in own.get("rel", "").lower() for own in root.iter("link"))
        self.may_shade_anything = self.has_outer_sheets or any(is_shaded(looks) for _, looks in rules)
        rules = [rule for rule in rules if _may_matter(rule[1])]
        self.are_all_applied = len(rules) <= _MOST_RULES
        self.of: dict[_Element, Looks] = defaultdict(dict)
        self._apply_markup(root)
        self._apply_rules(root, rules)
        inline: dict[str, Looks] = {}
        for element in root.xpath("//*[@style]"):
            if (style := element.get("style")) not in inline:
                inline[style] = _looks(style)
            self.of[element] |= inline[style]
        self.of = dict(self.of)

    def _apply_markup(self, root: _Element) -> None:
        for element in root.iter(*_BY_TAG):
            self.of[element] |= _BY_TAG[str(element.tag)]
        for element in root.xpath("//*[@hidden or @face or @color or @bgcolor]"):
            own = {look: element.get(name).lower() for name, look in _BY_ATTRIBUTE.items() if element.get(name)}
            self.of[element] |= own if element.get("hidden") is None else own | {"display": "none"}

    def _apply_rules(self, root: _Element, rules: list[tuple[str, Looks]]) -> None:
        # A selector that cannot be parsed selects nothing, as in a browser.
        faults = cssselect.SelectorError, etree.XPathError, ValueError, RecursionError
        selectors = []
        for text, looks in islice(rules, _MOST_RULES):
            with suppress(*faults):
                selectors += [(own, looks) for own in cssselect.parse(text) if not own.pseudo_element]
        for selector, looks in sorted(selectors, key=lambda own: own[0].specificity()):
            with suppress(*faults):
                for element in root.xpath(cssselect.HTMLTranslator().selector_to_xpath(selector)):
                    self.of[element] |= looks
