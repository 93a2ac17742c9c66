"""The values in a report's prose. Engineers name a thing once, and then give its sizes one after another."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from headworks.compliance.coordination import coordinated
from headworks.compliance.report.labels import (
    BRINGS_IN,
    CHANGE,
    EVERY,
    FROM,
    bound_in,
    goes_on,
    in_words,
    merged,
    spelt,
    tail_words,
    things_of,
    topic_of,
)
from headworks.compliance.report.values import OF_THE_SITE, Remark, Value, head_of, is_deferred, is_given_up, role_in
from headworks.compliance.rules import ONE
from headworks.compliance.terms import Term, is_a_case, set_of, vocabulary, wording
from headworks.documents.model import Paragraph
from headworks.graph.model import Evidence
from headworks.reading.comparisons import BEFORE
from headworks.reading.numbers import WrittenQuantity, find_quantities
from headworks.text.folding import fold, plain_english
from headworks.text.quantities import NUMBER, in_unit, unit_called

# Cut after 800 characters, as the work on one sentence grows faster than its length.
_SENTENCE = re.compile(r"(?:[^。.\n]|\.(?! [a-z]|$| $)|(?<=\bel)\.){1,800}")
# A longer one is cut, since each of its numbers is weighed against all its words.
_CLAUSE = re.compile(r"(?:[^,;:]|(?<=\d),(?=\d{3}(?![\d.]))|(?<=\d):(?=\d)|(?<=\d[hv]):){1,600}")
# …以下3.5m处, …2.5m范围内
_ONLY_A_PLACE = re.compile(r" ?(?:处|范围|以[内外])")
# A size that changes along the work, and not from the old work to the new.
_TAPERS = re.compile("加密|渐[变薄厚]|[梁末前]端|前段|taper")
# 1级马道 and 100-year flood name something.
_IS_A_NAME = re.compile("马道|平台|洪水下")
_MULTIPLE_OF = re.compile(r"[为按取]([^\d为按取]{2,12})的$")
_RELATIVE = re.compile(
    r"(?P<way>高出|高于|超出|露出|低于)(?P<base>[^\d]{2,14})$|比(?P<than>[^\d]{2,14}?)(?P<adjective>[高低])出?$"
)
_ENGLISH_RELATIVE = re.compile(r" (?P<way>above|below) (?:the )?(?P<base>[a-z -]{3,40})")
_RESPECTIVELY = re.compile(r"分别|依次(?=为)|(?<=[相对]应)的|respectively")
# "stands at 42.10 m" and 做到212.60m are levels.
_AT_A_LEVEL = re.compile(
    r"(?:\b(?:stands?|is|are|set|held|lies?|be|now|top|crest) at"
    r"|\b(?:raised|carried|built|brought)(?: up)? to|(?:[填做砌修筑]|抬高)[至到]) ?$"
)
_MOST_ALIKE = 30
_LONGEST_LABEL = 80


def _is_about_the_old_works(sentence: str) -> bool:
    """老闸的毛病有三处：…；… and 现状坝顶…；下游坡…"""
    opening = sentence[:80].partition(":")[0] if ":" in sentence[:80] else sentence[:2]
    return role_in(opening) == "existing"


def _is_replaced(before: Value, label: str) -> bool:
    """Not if that was itself a change, nor if this is for another place or load: 浸水部分放缓到, "falling to"."""
    is_new = CHANGE.search(before.clause.partition(str(before.quantity)[:1])[0]) or " will " in before.clause
    is_elsewhere = len(wording(label).words - before.said.words) > 3 or re.search(r"\w+ing\b|[侧部段]", label)
    return not is_new and ("后" in label or before.head == "bearing" or not is_elsewhere)


def _side_before(value: Value, earlier: Value) -> str:
    """In 临海坡1:3，背海坡受限，培厚为1:2, the clause between has turned to the other side."""
    between = re.split("[,;]", value.lead_in.rstrip(",;"))[-1]
    said = wording(between if between != earlier.clause else "")
    return spelt(said, (term for term in said.terms if set_of(term.name) == "side"))


def _is_of_the_site(value: Value) -> bool:
    """What was found there, and the works will not change: the height of the river bed."""
    is_ground = value.head == "elevation" and value.said.things[-1:] in (("河道",), ("地面",), ("冲刷线",))
    return is_ground and not re.search("[原老旧]", value.clause)


@dataclass
class _Reader:
    """Reads one paragraph. `chain` is the things spoken of so far, the latest last; `cases` the load cases in force."""

    paragraph: Paragraph
    wider: str
    number: int
    chain: list[str]
    cases: dict[str, str] = field(default_factory=dict)
    values: list[Value] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)

    def _mention(self, things: Sequence[str]) -> None:
        # 池深 after 消力池 is that pool's.
        meant = [
            next(
                (
                    t
                    for t in reversed(self.chain)
                    if len(thing) == 1 and t.endswith(thing) and (thing not in "闸堤坝渠坡")
                ),
                thing,
            )
            for thing in things
        ]
        self.chain = [*(thing for thing in self.chain if thing not in meant), *meant][-6:]

    def _note_cases(self, text: str) -> None:
        said, found = wording(text), defaultdict[str, list[Term]](list)
        for term in said.terms:
            if term.kind == "numeral" or is_a_case(term) or term.name.startswith("mode:"):
                kind = set_of(term.name) if term.name.startswith(("combination:", "mode:", "section:")) else "situation"
                found["combination" if term.kind == "numeral" else kind].append(term)
        if "combination" in found:
            self.cases.pop("situation", None)
        self.cases |= {kind: spelt(said, terms) for kind, terms in found.items()}

    def read(self) -> None:
        folded, role = (
            fold(self.paragraph.text),
            role_in(self.wider) if not re.search("[与及和]| and ", self.wider) else None,
        )
        earlier = ""
        for n, sentence in enumerate(_SENTENCE.finditer(folded)):
            quote = Evidence(self.paragraph.locator, self.paragraph.text[sentence.start() : sentence.end()].strip())
            self.cases = {kind: text for kind, text in self.cases.items() if kind == "mode"}
            self.chain = [
                thing
                for thing in self.chain
                if vocabulary().classes.get(thing) != "temporary" or thing == self.chain[-1] == "围堰"
            ]
            base = Value(
                ONE, "existing" if role == "existing" else "design", "", (), "", "", self.wider, quote, (self.number, n)
            )
            self._sentence(in_words(plain_english(sentence[0])), replace(base, earlier=earlier))
            earlier = sentence[0][: 2 * _LONGEST_LABEL]

    def _sentence(self, text: str, base: Value) -> None:
        clauses, found, whole = list(_CLAUSE.finditer(text)), list[Value](), wording(text)
        waiting, role = "", base.role
        for n, clause in enumerate(clauses):
            if text[clause.start() - 1 : clause.start()] == ";" and (role == "quoted" or wording(clause[0]).things):
                # 老闸的毛病有三处：…；…
                role = "existing" if _is_about_the_old_works(text) and role != "design" else base.role
            lead_in = text[max(clause.start() - 2 * _LONGEST_LABEL, 0) : clause.start()]
            before = len(found)
            self._clause(
                clause[0],
                replace(base, role=role, lead_in=lead_in, clause=clause[0][: 4 * _LONGEST_LABEL]),
                found,
                waiting,
            )
            marked = role_in(clause[0])
            rest = " ".join(later[0] for later in clauses[n : n + 2] if later is clause or not wording(later[0]).things)
            self._note_cases(clause[0])
            if len(found) == before or not text.isascii():
                self._mention(topic_of(clause[0]))
            own = "deferred" if is_deferred(rest) else "rejected" if is_given_up(rest) else marked or role
            for at in range(before, len(found)):
                # A bound that is given while the value is left for later is the standard's.
                if own == "rejected" or (found[at].bound and is_deferred(text[clause.start() :])):
                    found[at] = replace(found[at], role="rejected" if own == "rejected" else "quoted")
            self.remarks.append(Remark(wording(clause[0]), own, tuple(self.chain), whole, base.evidence))
            if len(found) > before and (marked != "quoted" or not re.search("规范|规程|标准|criteri|code", clause[0])):
                # 河床现状高程 is said of that one value; 原坝体… of all that follow.
                is_its_own = found[-1].role == "existing" and re.search(r"..(?:现状|实测)(?:最.)?[高宽厚长]", clause[0])
                role = found[-1].role if found[-1].role in ("design", "existing") and not is_its_own else role
            elif not (marked == "quoted" and re.fullmatch(r" ?(?:根据|依据|按照?).*(?:》|规范|规程|要求)", clause[0])):
                # What follows 根据规范 is the design's own choice.
                role = marked or role
            waiting = "" if len(found) > before else clause[0] if wording(clause[0]).head else waiting
        # Under a heading such as 现状, the site and the grade are still the design's.
        is_lasting = base.role == "existing" and role_in(text) is None
        for value in found:
            lasts = (is_lasting and value.head.endswith(("_level", *OF_THE_SITE))) or _is_of_the_site(value)
            self.values.append(replace(value, role="design") if lasts and value.role == "existing" else value)

    def _clause(self, text: str, base: Value, found: list[Value], waiting: str) -> None:
        amounts = [amount for amount in find_quantities(text) if not _IS_A_NAME.match(text, amount.end)]
        amounts = [amount for amount in amounts if text[amount.start : amount.end] not in ("one", "half")]
        if (each := _RESPECTIVELY.search(text)) and self._respectively(text, each, amounts, base, found):
            return
        start = 0
        for n, amount in enumerate(amounts):
            label, is_last = text[start : amount.start][-_LONGEST_LABEL:], n + 1 == len(amounts)
            tail = text[amount.end : len(text) if is_last else amounts[n + 1].start]
            own, used = tail_words(amount.quantity, label, tail, is_last=is_last)
            start = amount.end + used
            if _ONLY_A_PLACE.match(tail):
                self._mention(things_of(wording(label)))
                continue
            # 直径1m、壁厚0.1m的[涵管]; C30F200[混凝土闸墩]
            rest = text[amount.end :]
            rest = (
                rest
                if not wording(own).things
                and ("的" in rest or not tail)
                and (BRINGS_IN.search(text, 0, amount.start) or not wording(label).things)
                else ""
            )
            rest = text[amount.end :].replace("的", "") if EVERY.search(label) else rest
            role = role_in(text[: amount.start]) or base.role
            if not is_last and FROM.search(label) and CHANGE.search(tail) and not _TAPERS.search(text):
                role = "existing"
            elif label.strip() == "(" and role == "design" and found and not wording(tail).terms:
                role = "quoted"
            value = self._named(replace(base, quantity=amount.quantity, role=role), label, own, rest, found, waiting)
            # 提高到110kPa makes the 80kPa before it a thing of the past.
            if (
                found
                and CHANGE.search(label)
                and not any(map(is_a_case, wording(label).terms))
                and not things_of(wording(label))[: value.head != "bearing"]
                and (found[-1].head, found[-1].role) == (value.head, "design")
                and not _TAPERS.search(base.lead_in + text)
                and _is_replaced(found[-1], label)
            ):
                found[-1] = replace(found[-1], role="existing")
            found += self._for_each_owner(value, label, found)

    def _named(self, value: Value, label: str, tail: str, rest: str, earlier: Sequence[Value], waiting: str) -> Value:
        """Give a value its label and owners, from its own words or else from those before it."""
        bound, base, amount = bound_in(label), "", value.quantity
        if amount.dimension == "length" and (relative := _RELATIVE.search(label) or _ENGLISH_RELATIVE.match(tail)):
            is_below = (relative["way"] or relative["adjective"]) in ("低于", "低", "below")
            base, bound = relative["base"] or relative["than"], bound if label.isascii() else None
            label, tail = (
                label[: relative.start()] if relative.re is _RELATIVE else label,
                "level" if label.isascii() else "高程",
            )
            amount = amount.times(Fraction(-1 if is_below else 1))
        elif (
            (multiple := _MULTIPLE_OF.search(label))
            and (amount.dimension == "times" or amount.unit in ("%", "/"))
            and wording(multiple[1]).head
        ):
            base, label, tail = multiple[1], label[: multiple.start()], ""
        elif (
            bound and earlier and not wording(BEFORE.sub("", label)).head and not wording(label).things and not waiting
        ):
            # 1.32，大于1.25
            value = replace(value, role="quoted")
        if amount.unit == "年一遇" and re.match("(?:洪水)?设计", tail):
            tail = "设计洪水"
        own = f"{BEFORE.sub('', label) if bound else label}{' 间距' * bool(EVERY.search(label))} {tail}".strip()
        after = rest if EVERY.search(label) else tail or rest.rpartition("的")[2]
        things = [*things_of(wording(label)), *things_of(wording(after))]
        self._note_cases(own)
        said, around = wording(own), " ".join((*self.cases.values(), own))
        alike = next((v for v in reversed(earlier) if v.quantity.dimension == amount.dimension), None)
        if not head_of(said, amount) and waiting and amount.dimension in ("length", NUMBER, "pressure", "speed"):
            subject = re.split("[与经按根]|以(?![上下])", waiting)[0]
            subject = subject if wording(subject).head else waiting
            own, things = merged(own, subject), things or things_of(wording(subject))
        elif alike and goes_on(said, alike, amount, label):
            own, things = (
                merged(_side_before(value, alike) + own, alike.label),
                things or list(alike.owners[-1:] if alike is earlier[-1] else ()),
            )
            value = (
                replace(value, role="quoted")
                if alike.role == "quoted" and not said.terms and not role_in(label)
                else value
            )
        if (
            amount.dimension == NUMBER
            and not amount.unit
            and "mode" in self.cases
            and "mode" not in wording(own).choices
        ):
            head = wording(own).head
            is_a_factor = head.name == "safety_factor" if head else any(map(is_a_case, said.terms))
            own = f"{self.cases['mode']} {own}" if is_a_factor else own
        self._mention(things)
        if amount.dimension == "length" and not base and _AT_A_LEVEL.search(label) and not wording(label).head:
            own = (
                f"{label} {tail} {'level' if label.isascii() else '高程'}"
                if not head_of(wording(own), amount).endswith(("elevation", "_level"))
                else own
            )
        if amount.dimension == NUMBER and (head := wording(label).head) and head.name.endswith(("elevation", "_level")):
            amount = in_unit(amount, unit_called("m"))
        if (
            amount.value < 0
            and not amount.high
            and head_of(wording(own), amount).startswith(("settlement", "deflection"))
        ):
            amount = amount.times(Fraction(-1))
        return replace(
            value, quantity=amount, label=own, around=around, owners=tuple(self.chain), bound=bound, base=base
        )

    @staticmethod
    def _for_each_owner(value: Value, label: str, earlier: Sequence[Value]) -> list[Value]:
        """底板、闸墩均采用C30; and 均采用C30 after the sizes of each."""
        listed = coordinated(label) if re.search("[、和及]| and ", label) else [label]
        owners = list(dict.fromkeys(things[-1] for piece in listed if (things := things_of(wording(piece)))))
        if re.match(r" ?[均都]", label) and not owners:
            owners = list(dict.fromkeys(v.owners[-1] for v in earlier if v.owners))
        if not label and earlier:
            # The F200 of C30F200
            owners = list(
                dict.fromkeys(
                    v.owners[-1]
                    for v in earlier[-_MOST_ALIKE:]
                    if v.owners and v.quantity == earlier[-1].quantity and v.label == earlier[-1].label
                )
            )
        others = [thing for thing in value.owners if thing not in owners]
        return [replace(value, owners=(*others, owner)) for owner in owners] if len(owners) > 1 else [value]

    def _respectively(
        self, text: str, each: re.Match[str], amounts: Sequence[WrittenQuantity], base: Value, found: list[Value]
    ) -> bool:
        """底板、闸墩的保护层分别为4cm和5cm. False if the names and the numbers do not pair off."""
        listed = [amount for amount in amounts if (amount.start > each.start()) != text.isascii()]
        groups: list[list[WrittenQuantity]] = []
        for amount in listed:
            if groups and groups[-1][-1].end == amount.start:
                groups[-1].append(amount)
            else:
                groups.append([amount])
        label = text[: listed[0].start] if listed else ""
        names, earlier = coordinated(re.sub("分别.*|依次.*", "", label)), list(found)
        alike = [
            value
            for value in (*self.values[-4:], *found)
            if listed and value.quantity.dimension == listed[-1].quantity.dimension
        ]
        if len(names) != len(groups) and len(alike) >= len(groups):
            # 两者分别为…, 相应的爬高为…: in the order of the values before.
            last = [value.said for value in alike[-len(groups) :]]
            cases = [spelt(said, filter(is_a_case, said.terms)) for said in last]
            label += " " + self.cases.get("combination", "") * ("combination" not in wording(label).choices)
            names = (
                [f"{case}时 {label}" for case in cases if case]
                if wording(label).head
                else [merged(label, said.text) for said in last]
            )
        if len(names) != len(groups) or len(groups) < 2:
            return False
        unit, tail, chain = unit_called(listed[-1].quantity.unit), text[listed[-1].end :], list(self.chain)
        for name, group in zip(names, groups, strict=True):
            for amount in group:
                self.chain = list(chain)
                value = replace(
                    base, quantity=in_unit(amount.quantity, unit), role=role_in(text[: listed[0].start]) or base.role
                )
                found.append(
                    self._named(
                        value,
                        name,
                        tail.removeprefix("的") * (not text.isascii()),
                        "",
                        earlier if not wording(name + tail).head else (),
                        "",
                    )
                )
        return True


def read_paragraph(paragraph: Paragraph, headings: str, number: int) -> tuple[list[Value], list[Remark]]:
    reader = _Reader(
        paragraph,
        headings,
        number,
        things_of(wording(headings.rpartition("\n")[2]))[:1] * (len(wording(headings.rpartition("\n")[2]).things) == 1),
    )
    reader.read()
    return reader.values, reader.remarks
