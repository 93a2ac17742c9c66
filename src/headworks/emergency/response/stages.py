"""A plan's actions in the paper's four stages, whatever its headings call them; and its deadlines for reporting."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from headworks.emergency.response.levels import Level, levels_in, levels_of
from headworks.emergency.response.vocabulary import data
from headworks.graph.model import Evidence
from headworks.reading.numbers import find_quantities
from headworks.reading.outline import Line
from headworks.text.folding import fold

Stage = Literal["warning", "response", "handling", "recovery"]
STAGES: tuple[Stage, ...] = ("warning", "response", "handling", "recovery")
_BODY_ENDS = (
    "部门|单位|机构|政府|指挥部办公室|指挥部|办公室|委员会|联席会议|防指|防总|防办|中心|总队|指挥长|总指挥|主任|工作组|领导|成员"
    "|大队|支队|[厅局部委办司]"
)
_BODY = re.compile(
    r"(?:^|[，,由：])(?!由|报(?!社)|督[促导]|指导|协调)((?:(?![，,。；;：:当根按在对向将与要应须时])[^\s\d]|应急){0,28}?"
    rf"(?:{_BODY_ENDS})(?:[（(][^）)]{{0,20}}[）)])?)"
    r"(?=[要应须按在负组加立做派启密视根指协开发会向对每提签统将迅继进严落牵决批参]|及时|主[持动]|宣布)"
    r"|^((?:The )?[A-Z][\w' -]{2,50}?) (?:shall|must|will|should)\b"
)
# The words around a time that make it a deadline for reporting: [30分钟]内报告, 上报不得晚于[1小时]
_AFTER_A_DEADLINE = re.compile(r"之?内[^,;。]{0,24}?(?:(?<!预)报|反馈)")
_BEFORE_A_DEADLINE = re.compile(
    r"(?<!预)报[^;。]{0,30}?不[得能]?(?:超过|晚于|迟于)[^,;。\d]{0,8}$|(?:report|inform|notify)[^.]{0,60}within $"
)
_SHORTEST_ACTION = 8


class Written(NamedTuple):
    """`levels` is empty for an action of every level."""

    stage: Stage
    levels: tuple[Level, ...]
    text: str
    body: str
    line: Line


def _named(title: str) -> str:
    patterns = data()["stages"].items()
    return next((stage for stage, pattern in patterns if re.search(pattern, title)), "")


def stage_of(line: Line, *, has_a_level: bool) -> Stage | None:
    """A chapter such as 组织体系 is of no stage, whatever its sections are called. Else the nearest heading decides."""
    named = [stage for title in line.titles if (stage := _named(title))]
    if not named or named[0] == "none" or named[-1] == "none":
        return None
    if named[0] in ("warning", "recovery") and "response" not in named[1:2]:
        return named[0]  # type: ignore[return-value]
    return "response" if has_a_level else named[-1]  # type: ignore[return-value]


def body_of(text: str) -> str:
    found = _BODY.search(text)
    return (found[1] or found[2]) if found and found.start() < 40 else ""


def bodies_in(text: str) -> list[tuple[int, int]]:
    """The start and end of each."""
    return [found.span(found.lastindex or 0) for found in _BODY.finditer(text)]


def may_name_a_body(text: str) -> bool:
    return bool(re.search(rf"{_BODY_ENDS}|shall|must|responsible", text))


def read_actions(lines: Sequence[Line], grades: dict[str, Level], criteria: set[str]) -> Iterator[Written]:
    """`criteria` are the sentences that state one, and are no actions."""
    for line in lines:
        sentences = [
            s for s in line.sentences() if s not in criteria and not re.search("(?:情[况形]|条件)之一|following", s)
        ]
        if not sentences or len("".join(sentences)) < _SHORTEST_ACTION:
            continue
        start = line.text.index(sentences[0])
        text = line.text[start : line.text.rindex(sentences[-1]) + len(sentences[-1])]
        # With no heading to say, a line is of the one level that it begins with.
        leads = [levels_in(above.text[:40]) for above in (line, *reversed(line.above))]
        levels = levels_of(line, grades) or next(
            (own for own in leads if len(own) == 1 and "响应" in line.evidence.quote + "".join(line.titles)), []
        )
        if stage := stage_of(line, has_a_level=bool(levels)):
            yield Written(stage, tuple(levels) * (stage == "response"), text, body_of(text), line)


def read_deadlines(lines: Sequence[Line]) -> Iterator[tuple[int, Evidence]]:
    """Each in minutes, with its sentence."""
    for line in lines:
        for sentence in line.sentences() if re.search("小时|分钟|within", fold(line.text)) else ():
            text = fold(sentence)
            for start, end, time in find_quantities(text):
                is_a_deadline = _AFTER_A_DEADLINE.match(text, end) or _BEFORE_A_DEADLINE.search(text, 0, start)
                if is_a_deadline and time.dimension == "time":
                    yield round(time.value / 60), Evidence(line.evidence.locator, sentence)
                    break
