"""The answers of a checklist, put into words: 无 under 渗水 is 无渗水."""

import re
from functools import cache
from typing import Literal

from headworks.emergency.lexicon import lexicon
from headworks.text import knowledge
from headworks.text.folding import fold, is_chinese, name_key

Answer = Literal["yes", "no", "fine", "tick", "cross", "blank"]
_QUESTION = re.compile("是否(?:存在|有|发现|出现)?|有无|有没有")
# ☐有 ☑无, or 有☐ 无☑
_BOXES = "☐□☑☒■✓√"
_CHOSEN_AFTER, _CHOSEN_BEFORE = re.compile(rf"[☑☒■✓√] ?([^{_BOXES}]+)"), re.compile(rf"([^{_BOXES}]+)[☑☒■✓√]")
# The s of "cracks" is not in the lexicon's word.
_LETTERS_AFTER_A_NAME = 1
_A_DENIAL = re.compile(r"无|未|没有|\bno\b")
_A_FIELD = re.compile(r"(?:[^,;。.:\t|]|\.\d)+")


@cache
def _answers() -> dict[str, Answer]:
    listed = knowledge.load("headworks.emergency", "headers")["answers"]
    return {name_key(word): answer for answer, words in listed.items() for word in words}


def answer_of(text: str) -> Answer | None:
    return _answers().get(name_key(text).rstrip("。."))


def chosen(text: str) -> str:
    """Return the options that are ticked, in a cell that offers several. Any other cell is returned as it is.

    >>> chosen("☐有 ☑无"), chosen("正常☐ 异常☑"), chosen("☐有 ☐无")
    ('无', '异常', '☐有 ☐无')
    """
    if not re.search("[☐□]", text) or (text[0] in _BOXES) == (text[-1] in _BOXES):
        return text
    pattern = _CHOSEN_AFTER if text[0] in _BOXES else _CHOSEN_BEFORE
    return "，".join(option.strip() for option in pattern.findall(text)) or text


def _denied(subject: str) -> str:
    if not is_chinese(subject):
        return f"no {subject}"
    if question := _QUESTION.search(subject):
        return subject.replace(
            question[0], "不" if question[0] == "是否" and not lexicon().signs_in(subject) else "无", 1
        )
    return f"无{subject}"


def in_words(subject: str, value: str) -> str:
    """Return what a value says of its subject. Trouble that is affirmed keeps its answer, which bars an all-clear.

    So does a tick, which may mean either "found" or "checked".

    >>> [in_words(*own) for own in (("渗水", "有"), ("是否管涌", "否"), ("闸门是否完好", "否"), ("裂缝", "√"))]
    ['渗水：有', '无管涌', '闸门不完好', '裂缝：√']
    """
    answer, bare = answer_of(value), re.sub(r"[?？]|[(（][^()（）]*[)）]|情况$|现象$|迹象$", "", subject).strip()
    named, is_a_question = _QUESTION.sub("", bare), _QUESTION.search(bare) is not None
    signs = lexicon().signs_in(named)
    if answer == "blank":
        return ""
    if signs and _A_DENIAL.search(fold(named[: signs[-1].start])):
        # Under 无渗水, it is "yes" that denies.
        if answer in ("yes", "tick", "fine"):
            return named
        value = "否" if answer else value
    elif signs and signs[-1].end < len(named) - _LETTERS_AFTER_A_NAME:
        # 无 under 渗水处理 does not deny the seepage.
        value = "否" if answer == "no" else value
    elif (signs and answer in ("no", "fine")) or (answer == "no" and (is_a_question or value[0] in "无没未")):
        return _denied(bare)
    elif signs and answer == "yes":
        subject, value = named, "有" if is_chinese(bare) else "yes"
    elif answer in ("yes", "tick") and answer_of(named) == "fine":
        return named
    elif answer == "yes" and is_a_question:
        return _QUESTION.sub(lambda own: "" if own[0] == "是否" else "有", bare)
    elif not signs and value[0].isdecimal():
        return f"{subject}{value}" if is_chinese(subject) and not subject[-1].isdecimal() else f"{subject} {value}"
    return f"{subject}：{value}" if is_chinese(subject) else f"{subject}: {value}"


def bare_answers(note: str) -> list[tuple[int, int]]:
    """Return where a note has a box, or an answer such as 有 or √ that was not put into words."""
    fields = list(_A_FIELD.finditer(fold(note)))
    answers = (
        own for own in fields if answer_of(own[0]) in ("yes", "tick", "cross") or name_key(own[0]) in ("否", "no")
    )
    return [own.span() for own in (*answers, *re.finditer(f"[{_BOXES}]", note))]
