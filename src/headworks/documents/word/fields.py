"""Fields. Most store what they show. The rest are worked out here, or are gaps."""

import re
from dataclasses import dataclass

from headworks.documents import symbols
from headworks.documents.marks import mark
from headworks.documents.word.formulas import of_a_field
from headworks.documents.word.names import OFF, VAL, Element, T, W, new_text, text_of, value_of

# These show nothing, or nothing but a page's number or the date.
SILENT = re.compile(
    r"(?:XE|T[ACO][AC]?|RD|SET|ASK|ADVANCE|PRIVATE|ADDIN|HYPERLINK|PAGE(?:REF)?|NUMPAGES|SECTION(?:PAGES)?|FORMTEXT|SHAPE"
    r"|DATE|TIME|EMBED|INCLUDEPICTURE|SEQ|INDEX)\b|$",
    re.IGNORECASE,
)
_A_SIGN = re.compile(r'SYMBOL +(\d{1,5}|0x[\da-f]{1,4})\b(?:.*\\f *("[^"]*"|\w+))?', re.IGNORECASE)


@dataclass
class _Field:
    start: Element
    code: str = ""
    has_a_result: bool = False


def _of_a_form(start: Element) -> str | None:
    """Return the state of a box to tick, or the choice from a list."""
    if (box := start.find(f"*/{W}checkBox")) is not None:
        state = value_of(box, "checked")
        return "☐" if (value_of(box, "default") if state is None else state) in (None, *OFF) else "☑"
    if (choices := start.find(f"*/{W}ddList")) is not None:
        chosen = int(value_of(choices, "result") or value_of(choices, "default") or 0)
        return "".join(entry.get(VAL, "") for entry in choices.findall(f"{W}listEntry")[chosen : chosen + 1])
    return None


def _shown(field: _Field) -> str:
    code = field.code.strip()
    if (state := _of_a_form(field.start)) is not None:
        return state
    if code[:3].upper() in ("EQ ", "EQ\\"):
        return of_a_field(code[2:])
    if sign := _A_SIGN.match(code):
        number = int(sign[1], 16 if "x" in sign[1].lower() else 10)
        return symbols.as_drawn(chr(number), sign[2] or "") if 32 <= number < 0xD800 else mark("field", code)
    if button := re.match(r"MACROBUTTON +\S+(.*)", code, re.IGNORECASE):
        return button[1].strip()
    return "" if SILENT.match(code) else mark("field", code)


def write_fields(body: Element) -> None:
    for simple in list(body.iter(f"{W}fldSimple")):
        if not text_of(simple):
            simple.append(new_text(_shown(_Field(simple, simple.get(f"{W}instr", "")))))
    if body.find(f".//{W}fldChar") is None:
        return
    open_fields: list[_Field] = []
    ended: list[_Field] = []
    for element in body.iter(f"{W}fldChar", f"{W}instrText", T):
        step = element.get(f"{W}fldCharType") if element.tag != T else None
        if step == "begin":
            open_fields.append(_Field(element))
        elif not open_fields:
            continue
        elif step == "end":
            ended.append(open_fields.pop())
        elif element.tag == f"{W}instrText":
            open_fields[-1].code += element.text or ""
        elif element.text:
            open_fields[-1].has_a_result = True
    for field in (own for own in (*ended, *open_fields) if not own.has_a_result):
        field.start.addprevious(new_text(_shown(field)))
