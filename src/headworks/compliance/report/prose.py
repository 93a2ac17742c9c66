"""The values in a report's prose. Engineers name a thing once, and then give its sizes one after another."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from headworks.compliance.coordination import coordinated
from headworks.compliance.report.values import OF_THE_SITE, Remark, Value, head_of, is_deferred, is_given_up, role_in
from headworks.compliance.rules import ONE
from headworks.compliance.terms import Term, Wording, is_a_case, is_a_measure_of, role_of, set_of, vocabulary, wording
from headworks.conditions.logic import Operator
from headworks.conditions.wording import BEFORE, operator_of
from headworks.documents.model import Paragraph
from headworks.graph.model import Evidence
from headworks.text.folding import fold
from headworks.text.quantities import NUMBER, Quantity, WrittenQuantity, find_quantities, in_unit, unit_called

_SENTENCE = re.compile(r"(?:[^。.\n]|\.(?! [a-z]|$| $)|(?<=\bel)\.)+")
_CLAUSE = re.compile(r"(?:[^,;:]|(?<=\d),(?=\d{3}(?![\d.]))|(?<=\d):(?=\d)|(?<=\d[hv]):)+")
# After one of these, a new thing is brought in, and what follows is about it.
_BRINGS_IN = re.compile(r"设(?![计施备防])|[接建做配铺埋]|布置|增加|采用|选用|\b(?:with|has|have|on an?|by an?)\b")
# A thing after one of these is only a point of reference: 与[翼墙]间的沉降差
_REFERS = re.compile(
    r"(?:[与距较比离]|(?<![流河横纵方])向|穿过|靠近?|自|[高低][出于]|\b(?:from|to|above|below|than|along|between|beside|through|across) (?:the |each )?)[^,]{0,2}$"
)
# …以下3.5m处, …2.5m范围内
_ONLY_A_PLACE = re.compile(r" ?(?:处|范围|以[内外])")
_SIZE_AFTER = re.compile(
    r" ?(?:[厚长宽高深](?![度程出于])|(?:thick|wide|long|high|deep|tall|across|apart|cent(?:re|er)s|in diameter|diameter)\b)"
)
_EVERY = re.compile(r"(?:每隔?|every)\s*$")
_FROM, _CHANGE = re.compile(r"(?:[由从].{0,5}|\bfrom) ?$"), re.compile(r"(?:[至到]|[整降增改]为|\bto) ?$")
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
_BAR = re.compile(r"[φΦ](\d{1,2})(?: ?@ ?(\d{2,3}))?(?![\d.]|\s?[mc])")
# "stands at 42.10 m" and 做到212.60m are levels.
_AT_A_LEVEL = re.compile(
    r"(?:\b(?:stands?|is|are|set|held|lies?|be|now|top|crest) at|\b(?:raised|carried|built|brought)(?: up)? to|(?:[填做砌修筑]|抬高)[至到]) ?$"
)
# "from 7 m to 16 m" is a change, and no range.
_A_CHANGE = re.compile(
    r"\b((?:increas|widen|rais|reduc|extend|lengthen|lower|enlarg|thicken|flatten)[^,]{0,60}? from \S+(?: [a-z/]+)?) to "
)
_LONGEST_LABEL = 80


def _is_a_place(said: Wording, term: Term) -> bool:
    """在[底板]内排成一排; [堤顶]以下3m处."""
    return (
        said.text.endswith("在", 0, term.start)
        and re.match("[顶底]?(?:[内中]|以[上下])", said.text[term.end :]) is not None
    )


def _things(said: Wording) -> list[str]:
    """Those that a phrase is about, in the order in which they own each other."""
    things = (term for term in said.terms if term.kind == "thing" and not term.denied)
    kept = {t.name for t in things if not _REFERS.search(said.text[: t.start]) and not _is_a_place(said, t)}
    return [thing for thing in said.things if thing in kept]


def _topic(text: str) -> list[str]:
    """The things that the next clauses will go on about: its subject, unless the clause brings in another."""
    said = wording(text)
    things = [term for term in said.terms if term.kind == "thing" and term.name in _things(said)]
    verb = re.search(r"[为用在]|\b(?:is|are|will)\b", said.text)
    brought_in = (
        things
        and (found := _BRINGS_IN.search(said.text, things[0].end))
        and found.end() <= things[-1].start
        and "在" not in said.text[found.end() :][:1]
    )
    if things and verb and things[0].start < verb.start() and not brought_in:
        return _things(wording(said.text[: verb.start()]))
    return _things(said)


def _spelt(said: Wording, terms: Iterable[Term]) -> str:
    """Some terms of a phrase as a phrase, in which words that stood together still do."""
    spans = sorted({(term.start, term.end) for term in terms})
    return "".join(
        " " * (n > 0 and start > spans[n - 1][1]) + said.text[start:end] for n, (start, end) in enumerate(spans)
    )


def _merged(own: str, earlier: str) -> str:
    """下游长 after 上游河道直线段长: the earlier label's property and what qualifies it, less what is said anew."""
    mine, theirs = wording(own), wording(earlier)
    has_a_case, head = any(map(is_a_case, mine.terms)), theirs.head
    anew = {t[2:4] for t in theirs.terms if t.kind == "choice" and set_of(t.name) in mine.choices}

    def carries_over(term: Term) -> bool:
        if term == head or term[2:4] in anew or (is_a_case(term) and has_a_case):
            return term == head
        if term.kind == "word":
            return head is not None and 0 <= head.start - term.end <= 4 and not mine.things and len(mine.words) < 2
        return term.kind == "choice" or (term.kind == "thing" and not mine.things)

    cases = _spelt(mine, filter(is_a_case, mine.terms))
    inherited = _spelt(theirs, filter(carries_over, theirs.terms))
    # The property comes last, where it is looked for.
    return f"{inherited} {own}" if mine.head and not cases else f"{own} {inherited}"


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
        self.cases |= {kind: _spelt(said, terms) for kind, terms in found.items()}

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
            self._sentence(_A_CHANGE.sub(r"\1 then to ", _BAR.sub(_bar, sentence[0])), replace(base, earlier=earlier))
            earlier = sentence[0][: 2 * _LONGEST_LABEL]

    def _sentence(self, text: str, base: Value) -> None:
        clauses, found, whole = list(_CLAUSE.finditer(text)), list[Value](), wording(text)
        waiting, role = "", base.role
        for n, clause in enumerate(clauses):
            if text[clause.start() - 1 : clause.start()] == ";" and (role == "quoted" or wording(clause[0]).things):
                # 老闸的毛病有三处：…；…
                role = (
                    "existing" if role_in(text[:80].partition(":")[0] * (":" in text[:80])) == "existing" else base.role
                )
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
                self._mention(_topic(clause[0]))
            own = "deferred" if is_deferred(rest) else "rejected" if is_given_up(rest) else marked or role
            for at in range(before, len(found)):
                # A bound that is given while the value is left for later is the standard's.
                if own == "rejected" or (found[at].bound and is_deferred(text[clause.start() :])):
                    found[at] = replace(found[at], role="rejected" if own == "rejected" else "quoted")
            self.remarks.append(Remark(wording(clause[0]), own, tuple(self.chain), whole, base.evidence))
            if len(found) > before and (marked != "quoted" or not re.search("规范|规程|标准|criteri|code", clause[0])):
                # 河床现状高程 is said of that one value; 原坝体… of all that follow.
                is_its_own = found[-1].role == "existing" and re.search(r"..(?:现状|实测)[高宽厚长]", clause[0])
                role = found[-1].role if found[-1].role in ("design", "existing") and not is_its_own else role
            else:
                role = marked or role
            waiting = "" if len(found) > before else clause[0] if wording(clause[0]).head else waiting
        # Under a heading such as 现状, the site and the grade are still the design's.
        is_lasting = base.role == "existing" and role_in(text) is None
        self.values += [replace(v, role="design") if is_lasting and v.head in OF_THE_SITE else v for v in found]

    def _clause(self, text: str, base: Value, found: list[Value], waiting: str) -> None:
        amounts = [amount for amount in find_quantities(text) if not _IS_A_NAME.match(text, amount.end)]
        if (each := _RESPECTIVELY.search(text)) and self._respectively(text, each, amounts, base, found):
            return
        start = 0
        for n, amount in enumerate(amounts):
            label, is_last = text[start : amount.start][-_LONGEST_LABEL:], n + 1 == len(amounts)
            tail = text[amount.end : len(text) if is_last else amounts[n + 1].start]
            own, used = _tail_words(amount.quantity, label, tail, is_last=is_last)
            start = amount.end + used
            if _ONLY_A_PLACE.match(tail):
                self._mention(_things(wording(label)))
                continue
            # 直径1m、壁厚0.1m的[涵管]; C30F200[混凝土闸墩]
            rest = text[amount.end :]
            rest = (
                rest
                if not wording(own).things
                and ("的" in rest or not tail)
                and (_BRINGS_IN.search(text, 0, amount.start) or not wording(label).things)
                else ""
            )
            rest = text[amount.end :].replace("的", "") if _EVERY.search(label) else rest
            role = role_in(text[: amount.start]) or base.role
            if not is_last and _FROM.search(label) and _CHANGE.search(tail) and not _TAPERS.search(text):
                role = "existing"
            elif label.strip() == "(" and role == "design" and found and not wording(tail).terms:
                role = "quoted"
            value = self._named(replace(base, quantity=amount.quantity, role=role), label, own, rest, found, waiting)
            # 提高到110kPa makes the 80kPa before it a thing of the past.
            if (
                found
                and _CHANGE.search(label)
                and not any(map(is_a_case, wording(label).terms))
                and not _things(wording(label))[: value.head != "bearing"]
                and (found[-1].head, found[-1].role) == (value.head, "design")
                and not _TAPERS.search(base.lead_in + text)
            ):
                found[-1] = replace(found[-1], role="existing")
            found += self._for_each_owner(value, label, found)

    def _named(self, value: Value, label: str, tail: str, rest: str, earlier: Sequence[Value], waiting: str) -> Value:
        """Give a value its label and owners, from its own words or else from those before it."""
        bound, base, amount = _bound(label), "", value.quantity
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
        own = f"{BEFORE.sub('', label) if bound else label}{' 间距' * bool(_EVERY.search(label))} {tail}".strip()
        after = rest if _EVERY.search(label) else tail or rest.rpartition("的")[2]
        things = [*_things(wording(label)), *_things(wording(after))]
        self._note_cases(own)
        said, around = wording(own), " ".join((*self.cases.values(), own))
        alike = next((v for v in reversed(earlier) if v.quantity.dimension == amount.dimension), None)
        if not head_of(said, amount) and waiting and amount.dimension in ("length", NUMBER, "pressure", "speed"):
            subject = re.split("[与经按根]|以(?![上下])", waiting)[0]
            subject = subject if wording(subject).head else waiting
            own, things = _merged(own, subject), things or _things(wording(subject))
        elif alike and _goes_on(said, alike, amount, label):
            own, things = _merged(own, alike.label), things or list(alike.owners[-1:] if alike is earlier[-1] else ())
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
            is_a_factor = (
                wording(own).head.name == "safety_factor" if wording(own).head else any(map(is_a_case, said.terms))
            )  # type: ignore[union-attr]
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
        return replace(
            value, quantity=amount, label=own, around=around, owners=tuple(self.chain), bound=bound, base=base
        )

    @staticmethod
    def _for_each_owner(value: Value, label: str, earlier: Sequence[Value]) -> list[Value]:
        """底板、闸墩均采用C30; and 均采用C30 after the sizes of each."""
        listed = coordinated(label) if re.search("[、和及]| and ", label) else [label]
        owners = list(dict.fromkeys(things[-1] for piece in listed if (things := _things(wording(piece)))))
        if re.match(r" ?[均都]", label) and not owners:
            owners = list(dict.fromkeys(v.owners[-1] for v in earlier if v.owners))
        if not label and earlier:
            # The F200 of C30F200
            owners = list(
                dict.fromkeys(
                    v.owners[-1]
                    for v in earlier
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
            cases = [_spelt(said, filter(is_a_case, said.terms)) for said in last]
            label += " " + self.cases.get("combination", "")
            names = (
                [f"{case}时 {label}" for case in cases if case]
                if wording(label).head
                else [_merged(label, said.text) for said in last]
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


def _bar(match: re.Match[str]) -> str:
    """φ12@150 in words."""
    return f"直径{match[1]}mm" + (f"间距{match[2]}mm" if match[2] else "")


def _bound(label: str) -> Operator | None:
    found = [
        match
        for match in BEFORE.finditer(label)
        if len(label) - match.end() < 2 and match[0] not in ("达到", "over", "under", "within")
    ]
    return operator_of(found[-1]) if found else None


def _tail_words(amount: Quantity, label: str, tail: str, *, is_last: bool) -> tuple[str, int]:
    """The words after a number that belong to it (10cm[厚碎石垫层], C30[混凝土]), and how many characters they take."""
    if tail.isascii() and re.search("[a-z]", label + tail):
        own = (
            re.split(r"\b(?:and|will|is|are|which|over|with|then|but|carries|runs?)\b", tail)[0]
            if is_last or " and " in tail or " to " not in tail
            else tail.partition(" to ")[0]
        )
        if size := _SIZE_AFTER.match(tail):
            # In "6 m wide at mid-height", the first word is the one that says what is measured.
            return f"{size[0]} {'' if wording(own[size.end() :]).head else own[size.end() :]}", len(own)
        return (own, len(own)) if is_last or own != tail or _SIZE_AFTER.match(tail) else ("", 0)
    own = re.split("[、和及并]|后(?!的)", tail)[0]
    says_itself = head_of(wording(""), amount) not in ("", "slope")
    if _CHANGE.search(tail) and not is_last:
        return "", 0
    belongs = (
        _SIZE_AFTER.match(tail)
        or own.startswith("的")
        or _EVERY.search(label)
        or says_itself
        or (is_last and not wording(label).head and amount.unit != ":")
    )
    is_the_next_one_s = not is_last and own == tail and wording(own).head and not _SIZE_AFTER.match(tail)
    if is_the_next_one_s and says_itself:
        things = [term for term in wording(own).terms if term.kind == "thing"]
        return (wording(own).text[: things[0].end], 0) if things else ("", 0)
    return (own, len(own)) if belongs and not is_the_next_one_s else ("", 0)


def _goes_on(said: Wording, earlier: Value, amount: Quantity, label: str) -> bool:
    """Whether a label is short for the one before it: 闸墩取4.5cm, 下游长310m, 梁底26.60m."""
    if (
        said.head is None
        or not is_a_measure_of(said.head.name, amount)
        or (is_a_case(said.head) and not earlier.head.endswith("_level") and amount.dimension != "length")
    ):
        most = 3 if said.text.isascii() or amount.dimension == "length" else 6
        is_brief = len(said.words) <= most or _CHANGE.search(label)
        return bool(is_brief) and (amount.unit == ":") == (earlier.quantity.unit == ":") and amount.dimension != "count"
    is_another_side = any(
        role_of(min(chosen)) != "project" and name in earlier.said.choices for name, chosen in said.choices.items()
    )
    return said.head.name == earlier.head and is_another_side and not said.things and not said.words


def read_paragraph(paragraph: Paragraph, headings: str, number: int) -> tuple[list[Value], list[Remark]]:
    reader = _Reader(
        paragraph,
        headings,
        number,
        _things(wording(headings.rpartition("\n")[2]))[:1] * (len(wording(headings.rpartition("\n")[2]).things) == 1),
    )
    reader.read()
    return reader.values, reader.remarks
