"""What a report states, as immutable values."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from headworks.compliance.terms import Wording, is_a_measure_of, vocabulary, wording
from headworks.conditions.logic import Operator
from headworks.graph.model import Evidence
from headworks.text.quantities import Quantity

Role = Literal["design", "existing", "quoted", "deferred", "rejected"]
"""Of the design; of the works before it; a limit or a need that is only quoted; left for later; or dropped."""

_EXISTING = re.compile(
    r"(?<![平高草还复病按除将与接开持])原(?![因则料理址状地孔断样位土水])|现状|现有|现在|既有|已有|已建|对岸|相接的|(?:加固|改造|改建|治理|处理|除险|整治)前|天然地基(?=[允容]许|承载)(?=.*(?:处理|复合))|(?<![除将与接开在新])[老旧](?![化鹰虎])|实测|推定|可研阶段|工可|方案阶段|送审稿|(?:初步设计|初设)(?:时|的|中)|曾(?![家庄村])|上一?阶段|灌前|天然(?=透水)"
    r"|\b(?:existing|old|original|currently|current(?! design)|(?:at|the) present|today|now at|instead of|outline design|feasibility|former|(?:the )?19\d\d|superseded|previous|earlier|inspection found)\b"
)
_DESIGN = re.compile(
    r"本次|(?:加固|改造|改建|治理|处理|除险|整治|加培|拆除|加高|重建|培厚)后|新[建做桥闸堤增设]|重建|本阶段|灌后|设计(?![洪流水高])|改[为用建]|现[改将]|拟|(?<!已)(?:[高厚宽长深大增扩升降减改缓做修整]|由.*)[至到](?=$|[\dcfw])|[整降增高升定]为|后因|更换|最终|改做|挖除|凿除"
    r"|\b(?:will|new|proposed|rebuilt|replace\w*|adopted|design(?! flood)|upgraded|raised|widened|give way)\b"
)
_QUOTED = re.compile(
    r"规范|规程|规定|导则|须(?=不|大|小)|(?<![洪防筑流设载])标准(?:规定|要求|值为|限)|按标准|[允容]许(?!承载|[比坡]降|渗透|越浪|水力)|限值|所需|需要的|需要?(?=[高宽厚长])|\[|[加减]$|若不|如不|要求(?:值|的?[不为高宽厚])|不[应宜得]|(?<![相对反适效感供响])应(?![力急变用])"
    r"|计算(?:[堤坝闸渠墙]?顶)?高程|\b(?:criteri\w+|code|allowable(?! bearing)|permissible|required|requires?|limits?|shall|must|minimum of|target|asks? for|calls? for|manual|standard(?! proctor))\b"
)
_DEFERRED = re.compile(
    r"另行|另作|见.{0,6}专[册篇]|招标阶段|现场(?:试验)?确定|另见|待(?![遇机])|下一?阶段|施工图|专题|尚[未待无]|暂[未不]|未[作做进列]|不[在列]|未指定|未定|后[再补确]"
    r"|\b(?:to be (?:determined|confirmed|decided|selected|specified)|not yet|later|next stage|detailed design|once|separately|pending|deferred|awaits?|awaiting|tbc|tbd|to follow|at tender|will be (?:agreed|computed|confirmed|determined))\b"
)
_ORDER: tuple[tuple[Role, re.Pattern[str]], ...] = (("existing", _EXISTING), ("design", _DESIGN), ("quoted", _QUOTED))


def role_in(text: str) -> Role | None:
    """The role that the last marker in a folded text gives to what follows it."""
    marks = [
        (match.end() if role == "design" else match.start(), role)
        for role, pattern in _ORDER
        for match in pattern.finditer(text)
    ]
    if any(role == "quoted" for _, role in marks) and not re.search(
        "设计(?:取|采用)|实[取际]|本工程|取(?:用|值)?$", text
    ):
        return "quoted"
    # In 原设计 and "the original design", the second word changes nothing.
    marks = [
        (at, role) for at, role in marks if role != "quoted" and not text.endswith(("原设计", "original design"), 0, at)
    ]
    return max(marks)[1] if marks else None


def is_given_up(text: str) -> bool:
    """Whether something is spoken of only as what was weighed and dropped."""
    return (
        re.search(
            r"放弃|否定|比[选较]过|舍弃|[未不]予?(?:采[用纳]|推荐)$|方案相比|\b(?:considered but|omitted|rejected|dropped|ruled out)\b",
            text,
        )
        is not None
    )


def is_deferred(text: str) -> bool:
    return _DEFERRED.search(text) is not None


@dataclass(frozen=True, eq=False)
class Value:
    """A number of the report, and what it is of.

    `label` is the words that name it, and `owners` the things that it belongs to, the nearest last. `around` is its
    own phrase or row with the load cases in force, `lead_in` its sentence so far, and `wider` its caption or heading.
    `clause` is the words between the commas around it, and `earlier` the sentence before its own.
    `case` is its row's keys, for a person to read, and `gaps` the cells in line with it that are left for later.
    `group` is shared by the values of one sentence or row. `bound` is set where the design gives a least or a most, and `base` where it gives a height above another.
    """

    quantity: Quantity
    role: Role
    label: str
    owners: tuple[str, ...]
    around: str
    lead_in: str
    wider: str
    evidence: Evidence
    group: tuple[int, int]
    bound: Operator | None = None
    base: str = ""
    clause: str = ""
    earlier: str = ""
    case: str = ""
    gaps: tuple[Evidence, ...] = ()

    def is_of_the_same_reach(self, other: "Value") -> bool:
        """Whether two rows, or two columns, bear one name: 甲段, "Reach 2"."""
        mine, theirs = (
            wording(value.case).words - wording(value.label.rpartition(" ")[2]).words for value in (self, other)
        )
        is_one_column = self.evidence.locator._replace(row=0) == other.evidence.locator._replace(row=0)
        return bool(self.case and other.case) and (is_one_column or (bool(mine) and mine == theirs))

    @cached_property
    def said(self) -> Wording:
        return wording(self.label)

    @cached_property
    def head(self) -> str:
        return head_of(self.said, self.quantity)

    @cached_property
    def near(self) -> frozenset[str]:
        return self.said.features | wording(self.around).features | wording(self.lead_in).features

    @cached_property
    def is_temporary(self) -> bool:
        things = self.said.things if self.head in OF_THE_SITE else (*self.owners[-2:], *self.said.things)
        return any(vocabulary().classes.get(thing) == "temporary" for thing in things)


_OF_A_DIMENSION = {
    "C": "strength_class",
    "F": "frost_class",
    "W": "seepage_class",
    "P": "seepage_class",
    "M": "strength_class",
}
_OF_A_DIMENSION |= {"级": "grade", "等": "等", "类": "类", "count": "count"}
_USUALLY = {"power": "power", "voltage": "voltage", "flow": "flow", "speed": "velocity"}
OF_THE_SITE = ("grade", "等", "intensity", "frost_depth", "temperature", "bearing")
SLOPES = ("slope", "bed_slope", "cross_slope")


def head_of(said: Wording, amount: Quantity) -> str:
    """The property that an amount is of. Some amounts say it themselves: C30, 1:2.5, 50年一遇."""
    fitting = [name for name in said.names("property") if is_a_measure_of(name, amount)]
    named = said.head.name if said.head and said.head.name in fitting else fitting[-1] if fitting else ""
    if amount.unit == ":":
        return named if named in SLOPES else "slope"
    if amount.unit == "年一遇":
        return "return_period"
    if not named and amount.dimension == "number" and not amount.unit and "mode" in said.choices:
        return "safety_factor"
    if not named and amount.dimension == "length" and "end" in said.choices:
        return "elevation"
    return _OF_A_DIMENSION.get(amount.dimension, named) or _USUALLY.get(amount.dimension, "")


@dataclass(frozen=True, eq=False)
class Remark:
    """A clause of the report's prose, or a row of a table, for what it says is there or is not."""

    said: Wording
    role: Role
    owners: tuple[str, ...]
    sentence: Wording
    evidence: Evidence
    is_title: bool = False
