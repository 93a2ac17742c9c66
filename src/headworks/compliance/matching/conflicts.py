"""What rules a value out, however many words it shares with the thing sought."""

from headworks.compliance.matching.sought import Sought
from headworks.compliance.report.values import OF_THE_SITE, SLOPES, Value
from headworks.compliance.terms import is_a, vocabulary, wording

_SIZES = ("width", "thickness", "diameter")
_EXCLUSIVE = ("end", "mode", "side", "opening", "direction", "face", "extent", "pier", "sway")
# Things that are named beside the one that a value is of: the 板 of a lining, the 钢筋 of a cover.
_SEE_THROUGH = ("板", "墙", "槽", "筋", "坡", "地面", "水面")


def _is_of_another_choice(sought: Sought, value: Value) -> bool:
    """抗滑 for 抗浮, 上游 for 下游. An underside must be called one."""
    title = value.wider.rpartition("\n")[2]
    for name, wanted in sought.said.choices.items():
        texts = (value.label, value.around, value.lead_in, title) if name == "mode" else (value.label,)
        own = next(filter(None, (wording(text).choices.get(name) for text in texts)), None)
        if own and own.isdisjoint(wanted) and (name in _EXCLUSIVE or (name == "extreme" and sought.head == "stress")):
            return True
    total = wording("总").choices["extent"]
    if (
        sought.head == "width"
        and "孔" in sought.phrase
        and value.said.choices.get("extent") == total != sought.said.choices.get("extent")
    ):
        return True
    is_an_underside = sought.head == "elevation" and sought.said.choices.get("end") == wording("底").choices["end"]
    near = value.label, value.clause, value.lead_in[-16:] * (not value.said.things)
    return is_an_underside and not any("end" in wording(text).choices for text in near)


def _is_of_another_thing(sought: Sought, value: Value, whole: frozenset[str]) -> bool:
    """The 找平层 of 底板下浇C15混凝土找平. Only listed things are known to differ."""
    known = vocabulary()
    wanted = [thing for thing in sought.things if thing not in whole and thing not in _SEE_THROUGH]
    if sought.things and not wanted and sought.head in ("elevation", "width") and set(sought.things) <= whole:
        # 闸底板顶高程 is not the 闸顶高程.
        own = (thing for thing in value.said.things[-1:] if thing not in (*_SEE_THROUGH, *sought.things))
        return any(known.classes.get(thing) == "parts" for thing in own)
    if not wanted or wanted[-1] not in known.classes or sought.head.endswith(("_level", *OF_THE_SITE)):
        return False
    owner = next((thing for thing in reversed(value.owners) if thing not in _SEE_THROUGH), None)
    if (
        owner is None
        or owner in whole
        or owner not in known.classes
        or owner not in wording(value.lead_in + value.clause).things
    ):
        return False
    # A row names several things at once; and the 管 of a 泄水孔 is that itself.
    is_vague = value.evidence.locator.table or len(owner) == 1
    if is_vague and any(is_a(thing, wanted[-1]) for thing in value.owners[-2:]):
        return False
    is_a_part_of_it = known.classes[wanted[-1]] == "structures" and known.classes[owner] == "parts" and owner != "垫层"
    return not is_a_part_of_it and not any(is_a(owner, thing) or is_a(thing, owner) for thing in sought.things)


def _is_of_another_structure(sought: Sought, value: Value, whole: frozenset[str]) -> bool:
    """Every structure has a 底板: that of a 消力池 must have been spoken of with it."""
    classes = vocabulary().classes
    outer = [thing for thing in sought.things[:-1] if classes.get(thing) == "structures" and thing not in whole]
    if not outer or classes.get(sought.things[-1]) != "parts" or len(sought.things[-1]) > 2:
        return False
    return outer[-1] not in (*value.owners, *wording(value.wider).things, *wording(value.earlier).things, *value.near)


def conflicts(sought: Sought, value: Value, whole: frozenset[str]) -> bool:
    known = vocabulary()
    if sought.like and sought.like.unit == ":" and not value.quantity.unit:
        return True
    if value.quantity.unit == ":" and sought.head in known.known and sought.head not in SLOPES:
        return True
    if value.is_temporary and all(known.classes.get(thing) != "temporary" for thing in sought.things):
        return True
    is_akin = value.head == sought.head or value.head in known.akin.get(sought.head, ())
    are_listed = {value.head, sought.head} <= known.known and value.head in wording(value.clause).features
    # "Level" and 距 stand in the names of many other properties, but not in those of plain sizes.
    is_loose = {value.head, sought.head} & {
        "elevation",
        "water_level",
        "distance",
        "count",
    } and value.head not in _SIZES
    if not is_akin and are_listed and not is_loose:
        return True
    is_another_s = _is_of_another_thing(sought, value, whole) or _is_of_another_structure(sought, value, whole)
    return _is_of_another_choice(sought, value) or (sought.head in known.general and is_another_s)
