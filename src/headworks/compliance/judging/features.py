"""The verdict of a rule that something must be there, or must not. Silence is "missing", never a pass."""

import re
from collections.abc import Iterator

from headworks.compliance.judging.applicability import Applicability
from headworks.compliance.judging.mentions import mentions, remarks_on, says
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.report.statements import Statements
from headworks.compliance.report.values import Remark
from headworks.compliance.review import Verdict
from headworks.compliance.rules import Rule
from headworks.compliance.terms import Wording, distinct, is_a, vocabulary, wording
from headworks.messages import Message

# What is done with a thing that is not used.
_GOT_RID_OF = re.compile(
    r"清除|挖除|剔除|弃|运[往出走至]|外运|不[得上用予]|严禁|禁[止用]|换填|拆除|砍|伐"
    r"|\b(?:demolish\w*|grubbed|removed|carted|stripped|disposed|spoil|off site|excavated"
    r"|dug out|replaced|felled|cleared|excluded|prohibited)\b"
)
_FILLING = re.compile(r"填|筑|土料|料场|加培|\b(?:\w*fill\w*)\b")
# Words that say what something is made of.
_MADE_OF = re.compile(r"采用|选用|利用|取自|使用|[为用填,]|\b(?:with|of|from|is|are|be)\b")
_A_MATERIAL = re.compile(r"[土石砂沙渣砾]|橡胶|[铜钢]|混凝土|式|clay|gravel|sand|stone|rock|concrete|steel|pvc|hdpe")
# What a feature is for, or where: 供检修用的[通道], "[standby power] for its gates"
_BESIDE_THE_POINT = re.compile(r"^.*的(?=..)|^成|^[跨梁](?=端)| (?:for|at|on|in|to) .*")
_ONLY = re.compile(r"[只仅]限?(?:用|设|布置)?[于在]|\bonly (?:in|for|at|on)\b")
_A_METHOD = re.compile("人工|[挖钻灌浇焊]|张拉|爆破|搭接")
_GRADE = re.compile(r"[a-z]\d?级")
_ENOUGH, _ENOUGH_TO_BLAME = 0.6, 0.75


def _outcome(verdict: Verdict, remark: Remark) -> Outcome:
    return Outcome(verdict, found=remark.said.text.strip(" ,"), evidence=(remark.evidence,), failed=verdict == "fail")


def _what_follows(remark: Remark) -> str:
    """A clause, and the start of the next."""
    return remark.sentence.text[max(remark.sentence.text.find(remark.said.text), 0) :][: len(remark.said.text) + 14]


def _is_temporary(remark: Remark) -> bool:
    return any(
        vocabulary().classes.get(owner) == "temporary" for owner in remark.owners[-2:] if owner not in ("基坑", "导流")
    )


def _is_of_the_kind(rule: Rule, remark: Remark) -> bool:
    """Any wall has 钢筋 and any beam 箍筋: those are not yet 温度钢筋 or 附加箍筋. Nor is B1级 A级."""

    def fits(said: Wording) -> bool:
        is_a_bar = any(thing.endswith("筋") for thing in said.things)
        telling = said.pairs - {pair for pair in said.pairs if "筋" in pair or "钢" in pair}
        is_that_bar = not telling.isdisjoint(remark.sentence.pairs) if telling else said.text in remark.said.text
        is_that_grade = all(grade in _GRADE.findall(remark.said.text) for grade in _GRADE.findall(said.text))
        is_any_bar = set(said.things) == said.features <= remark.said.features
        return is_that_grade and (not is_a_bar or is_that_bar or is_any_bar)

    return any(fits(wording(_BESIDE_THE_POINT.sub("", feature))) for feature in rule.features)


def _says_all_of_one(rule: Rule, remark: Remark) -> bool:
    """反滤层 is no 反滤试验, and 不透水 is no 透水料: a feature's own words must be there, and not denied."""

    def is_said(feature: str) -> bool:
        wanted = wording(_BESIDE_THE_POINT.sub("", feature))
        if f"不{wanted.text[:2]}" in remark.said.text and f"不{wanted.text[:2]}" not in wanted.text:
            return False
        lacking = wanted.words - remark.sentence.letters
        if any(name in wanted.text for name in vocabulary().kinds_of) or wanted.text.isascii():
            return True
        return len(lacking) < 2 and says(wanted, remark.said, enough=_ENOUGH) is True

    return any(map(is_said, rule.features))


def _is_only_elsewhere(rule: Rule, remark: Remark) -> bool:
    """普通水泥只用于启闭机房."""
    return bool(_ONLY.search(remark.said.text)) and wording(rule.subject).pairs.isdisjoint(remark.said.pairs)


class FeatureJudge:
    def __init__(self, report: Statements, applicability: Applicability, whole: frozenset[str]) -> None:
        self._report, self._applies, self._whole = report, applicability, whole

    def _is_there(self, rule: Rule, remark: Remark) -> bool:
        """Whether a clause speaks of the rule's subject."""
        subject = wording(rule.subject)
        things = [t for t in distinct(subject.things) if t not in self._whole and t not in ("backfill", "墙")]
        if (side := subject.choices.get("side")) and remark.said.choices.get("side", side).isdisjoint(side):
            return False
        spoken_of = (*remark.owners, *remark.sentence.things)
        is_named = any(is_a(a, b) or is_a(b, a) or a[-1] == b[-1] == "坡" for a in things for b in spoken_of)
        return (not things or is_named) and (
            not _FILLING.search(rule.subject) or bool(_FILLING.search(remark.sentence.text))
        )

    def _mentions(self, rule: Rule, enough: float) -> Iterator[tuple[Remark, bool]]:
        for feature in rule.features:
            wanted = wording(feature if rule.forbids else _BESIDE_THE_POINT.sub("", feature))
            # A 排水沟 is 排水, but it is no 排水孔.
            is_listed = any(len(thing) > 2 and thing in vocabulary().classes for thing in wanted.things)
            named = [name for name in vocabulary().kinds_of if name in wanted.text and not is_listed]
            kinds = [kind for name in named for kind in vocabulary().kinds_of[name]]
            for phrase in (wanted, *map(wording, kinds)):
                remarks = [remark for remark in remarks_on(self._report, phrase) if not _is_temporary(remark)]
                # 淤泥质土 is not any soil: a name that is only a choice, or one of the listed kinds, must be spelt out.
                if phrase is not wanted or (rule.forbids and not phrase.things and not phrase.text.isascii()):
                    remarks = [
                        r
                        for r in remarks
                        if phrase.text in r.said.text or (enough == _ENOUGH and rule.forbids and phrase.words)
                    ]
                yield from mentions(remarks, phrase, enough=enough)

    def _silent(self, rule: Rule, remarks: list[Remark]) -> Outcome:
        name = (rule.subject if rule.forbids else "") or "、".join(rule.features)
        reason = Message.of("review.silent", name=name)
        return self._applies.absent(rule) or Outcome("missing", reason, evidence=tuple(r.evidence for r in remarks[:1]))

    def _required(self, rule: Rule) -> Outcome:
        found = [
            (r, truth) for r, truth in self._mentions(rule, _ENOUGH) if r.role in ("design", "deferred", "rejected")
        ]
        # A 垫层 may lie under anything; a 真空破坏阀 is the one that is meant, wherever it is mentioned.
        is_common = any(
            vocabulary().classes.get(t) == "parts" and len(said.terms) == 1
            for said in map(wording, rule.features)
            for t in said.things
        )
        here = [pair for pair in found if self._is_there(rule, pair[0])] or ([] if is_common else found)
        there = [r for r, truth in here if truth and r.role == "design" and _is_of_the_kind(rule, r)]
        there = [remark for remark in there if _says_all_of_one(rule, remark)]
        exact = {remark for remark, _ in self._mentions(rule, _ENOUGH_TO_BLAME)}
        lacking = [
            r for r, truth in here if r in exact and (r.role == "rejected" or (r.role == "design" and not truth))
        ]
        if lacking and (not there or (len(rule.features) == 1 and lacking[0].role == "design")):
            return _outcome("fail", lacking[0])
        return _outcome("pass", there[0]) if there else self._silent(rule, [remark for remark, _ in here])

    def _forbidden(self, rule: Rule) -> Outcome:
        found = list(self._mentions(rule, _ENOUGH_TO_BLAME))
        is_filling = _FILLING.search(rule.subject)
        named = [remark for remark, truth in found if truth and remark.role == "design"]
        gone = [remark for remark in named if _GOT_RID_OF.search(_what_follows(remark))]
        used = [r for r in named if r not in gone and self._is_there(rule, r) and not _is_only_elsewhere(rule, r)]
        used = [r for r in used if not re.search(r"以外|户外|室外|\b(?:outside|beyond|outdoors?)\b", _what_follows(r))]
        if used := [r for r in used if not is_filling or not re.search("[地闸坝堤]基|持力层", r.said.text)]:
            return _outcome("fail", used[0])
        said = list(self._mentions(rule, _ENOUGH))
        ruled_out = [r for r, truth in said if r.role == "rejected" or (r.role == "design" and not truth)]
        ruled_out += [remark for remark in named if _is_only_elsewhere(rule, remark)]
        clearing = ruled_out or list(self._what_is_used(rule)) or ([] if is_filling else gone)
        if not clearing and (other := self._applies.made_otherwise(rule)):
            return Outcome("pass", found=other.quote, evidence=(other,))
        return _outcome("pass", clearing[0]) if clearing else self._silent(rule, [])

    def _what_is_used(self, rule: Rule) -> Iterator[Remark]:
        """Clauses that say what is used in the place where something is forbidden."""
        is_filling, last = _FILLING.search(rule.subject), rule.features[-1]
        nouns: tuple[str, ...] = (
            *wording(rule.subject).things[-1:] * bool(re.search("作[^闸]", rule.subject)),
            last.rpartition(" ")[2] if last.isascii() else last[-2:],
            *wording(last).things[-1:],
        )
        # What a pile stands in does not say how it was dug.
        nouns = nouns if last.isascii() or not _A_METHOD.search(last) else nouns[:0]
        kinds: list[Wording] = [wording(w) for w in (("回填", "填", "筑", "土料", "fill") if is_filling else nouns)]
        for kind in kinds:
            for remark in remarks_on(self._report, kind):
                rest = _what_follows(remark)
                is_named = _A_MATERIAL.search(re.sub("土[料方]|填土|料场", "", rest)) and _MADE_OF.search(rest)
                is_used = (
                    remark.role == "design" and not _GOT_RID_OF.search(remark.said.text) and not _is_temporary(remark)
                )
                is_about_it = kind.features <= remark.said.features and self._is_there(rule, remark)
                is_about_it &= bool(is_filling) or kind.text in remark.said.text or bool(kind.things)
                if is_named and is_used and is_about_it and not re.search("工程量|土方", remark.sentence.text):
                    yield remark

    def outcome(self, rule: Rule) -> Outcome:
        return self._forbidden(rule) if rule.forbids else self._required(rule)
