"""How often the tagger gives whole rules rightly, on standards that it was not trained on.

uv run python -m benchmarks.rule_reading SHARED tuning|sealed [--sample SEED] [--weights FILE]
uv run python -m benchmarks.rule_reading SHARED agreement|speed

A rule is right if the written marks of its clause give the same rule. That measures the tagger, and not the code that
turns marks into rules; `--sample` prints 100 trusted rules for someone to read against their clauses.
"""

import argparse
import random
import re
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.measuring import HEADWORKS, measured
from headworks.compliance.likeness import gist
from headworks.compliance.standard import network
from headworks.compliance.standard.marks import DEMANDS, Marking
from headworks.compliance.standard.passages import passages
from headworks.compliance.standard.reading import rules_by_clause
from headworks.compliance.standard.table_layout import text_of
from headworks.compliance.terms import wording
from headworks.conditions.logic import Trait, leaves
from headworks.reading.student import SmallNetwork
from training.clauses import corpus
from training.clauses.notation import key_of, printed
from training.clauses.sheets import standard_in

# A word of obligation and a comparison, then a number or a table before the next comma. Apart from the product's own.
STATES_A_LIMIT = re.compile(
    r"(?:不[应宜得]?[大小多少低高]于|不[应宜得]超过|[应宜](?:为|取|在|不?大于|不?小于|采用(?=\d)|(?:符合|按)(?=表)))"
    r"(?![^,;]*第\d)[^,;]*?(?:\d|[一两三四五六][根层倍半片个])"
)
SAMPLE, CHARACTERS = 100, 100_000


class Written:
    """A tagger that gives the written marks."""

    def __init__(self, labels):
        self._labels = labels

    def has(self, clause):
        return all(key_of(printed(own.text)) in self._labels for own in passages(clause))

    def markings(self, text, lead_in=""):
        return [self._labels.get(key_of(printed(text)), Marking("design"))]


class Varied:
    """The tagger with only its best marking, or with links by position in place of its link head."""

    def __init__(self, tagger, *, only_the_best=False, by_position=False):
        self._tagger, self._count, self._by_position = tagger, 1 if only_the_best else None, by_position

    def markings(self, text, lead_in=""):
        found = self._tagger.markings(text, lead_in)[: self._count]
        return [replace(own, links=links_by_position(own)) for own in found] if self._by_position else found


def links_by_position(marking):
    """As in the paper's trees, a demand takes the last run of each role before it."""
    links, latest, previous = {}, {}, None
    for n, span in enumerate(marking.spans):
        if span.role in DEMANDS:
            links |= {(n, other): 1.0 for run in latest.values() for other in run}
            latest.pop("Robj", None)
        else:
            latest[span.role] = [*(latest[span.role] if span.role == previous else ()), n]
        previous = span.role
    return links


def are_the_same(one, other):
    """Words that tell nothing, such as 的, may differ, and one rule may name its subject more fully."""
    names = [wording(own.measure()).letters for own in (one, other)]
    traits = [
        wording(" ".join(leaf.name for leaf in leaves(own.when) if isinstance(leaf, Trait))).letters
        for own in (one, other)
    ]
    is_named_alike = names[0] <= names[1] or names[1] <= names[0]
    return gist(one) == gist(other) and is_named_alike and traits[0] == traits[1] and one.severity == other.severity


def trusted(read):
    return [own for own in read.rules if not own.doubts and own.rule.type() != "manual" and read.sort == "design"]


def whole_rules(standards, tagger, written):
    """Return precision and recall for limits in words, and for features. A table's cells owe little to the tagger."""
    counts = {kind: [0, 0, 0, 0] for kind in ("limits", "features")}
    for standard in standards:
        for ours, theirs in zip(rules_by_clause(standard, tagger), rules_by_clause(standard, written), strict=True):
            for kind, own in counts.items() if written.has(ours.clause) else ():
                given, wanted = (
                    [c.rule for c in trusted(read) if not c.cell and bool(c.rule.limits) == (kind == "limits")]
                    for read in (ours, theirs)
                )
                own[0] += sum(any(are_the_same(rule, other) for other in wanted) for rule in given)
                own[1] += len(given)
                own[2] += sum(any(are_the_same(rule, other) for other in given) for rule in wanted)
                own[3] += len(wanted)
    return {
        kind: f"{a}/{b} = {a / max(b, 1):.3f} right, {c}/{d} = {c / max(d, 1):.3f} found"
        for kind, (a, b, c, d) in counts.items()
    }


def span_f1(pairs):
    shared = sum(len(set(one.spans) & set(other.spans)) for one, other in pairs)
    return round(2 * shared / sum(len(one.spans) + len(other.spans) for one, other in pairs), 3)


def numeric_clauses(standards, tagger):
    read = [own for standard in standards for own in rules_by_clause(standard, tagger)]
    numeric = [own for own in read if any(STATES_A_LIMIT.search(passage.text) for passage in passages(own.clause))]
    some = [own for own in numeric if any(cited.rule.limits for cited in trusted(own))]
    whole = [own for own in some if not any(cited.doubts for cited in own.rules)]
    return f"{len(numeric)} clauses state a limit: {len(some)} have a trusted limit, and {len(whole)} of those no draft"


def print_a_sample(standards, tagger, seed):
    rules = [
        (standard, read.clause, own)
        for standard in standards
        for read in rules_by_clause(standard, tagger)
        for own in trusted(read)
    ]
    print(f"{len(rules)} trusted rules")
    for n, (standard, clause, cited) in enumerate(random.Random(seed).sample(rules, SAMPLE), 1):
        print(f"\n## {n}. {standard.number} {clause.number}", *(line.quote for line in clause.lines), sep="\n")
        for table in (
            own for own in standard.tables_of(clause) if cited.cell and own.locator.table == cited.cell.locator.table
        ):
            print(table.caption, *(" | ".join(map(text_of, row.values())) for row in table.grid.values()), sep="\n")
            break
        print(f"SENTENCE: {cited.sentence}\nRULE ({cited.rule.severity}): {cited.rule.sentence('zh')}")


def agreement(shared):
    first, second = corpus.labels(), corpus.labels("second")
    pairs = [(first[key], own) for key, own in second.items() if key in first]
    print(f"{len(pairs)} sentences; the same class: {sum(a.sort == b.sort for a, b in pairs) / len(pairs):.3f}")
    print(f"span F1: {span_f1(pairs)}; the very same marks: {sum(a == b for a, b in pairs) / len(pairs):.3f}")
    standards = map(standard_in, corpus.real_standards(shared, ("SL274", "JTG-3362-2018", "GB50010", "GB50011")))
    print(
        "whole rules:",
        whole_rules(standards, Written(first), Written({key: second[key] for key in second if key in first})),
    )


def speed(shared):
    """Time a standard's first 100,000 characters of clauses, beside the bare reading of its file."""
    (path,) = corpus.real_standards(shared, ("GB50011",))
    lines, count = [], 0
    for clause in standard_in(path).clauses:
        if count < CHARACTERS:
            lines += [f"{clause.number} {clause.lines[0].quote}", *(line.quote for line in clause.lines[1:])]
            count += sum(len(line.quote) for line in clause.lines)
    with tempfile.TemporaryDirectory() as folder:
        (part := Path(folder, "part.md")).write_text("\n\n".join(lines), encoding="utf-8")
        for own in (part, path):
            start = time.perf_counter()
            standard_in(own)
            bare = time.perf_counter() - start
            seconds, memory = measured(*HEADWORKS, "--store", Path(folder, own.stem), "ingest", own, "--as", "standard")
            size = len(own.read_text(encoding="utf-8"))
            print(f"{size} characters: {seconds:.1f} s, {memory:.0f} MB, {seconds / bare:.0f} times the bare reading")


def main(shared, job, sample, weights):
    if job in ("agreement", "speed"):
        return agreement(shared) if job == "agreement" else speed(shared)
    paths = corpus.real_standards(shared, corpus.SEALED if job == "sealed" else corpus.TUNING)
    standards, written = list(map(standard_in, paths)), Written(corpus.labels())
    tagger = network.network_in(SmallNetwork(weights.open("rb"))) if weights else network.shipped()
    if sample:
        return print_a_sample(standards, tagger, sample)
    marked = [own for own in corpus.sentences_of(paths) if own.marking]
    print(
        len(marked),
        "sentences, span F1:",
        span_f1([(tagger.markings(own.text, own.lead_in)[0], own.marking) for own in marked]),
    )
    print("as it ships:", whole_rules(standards, tagger, written))
    print("only the best marking:", whole_rules(standards, Varied(tagger, only_the_best=True), written))
    print("links by position:", whole_rules(standards, Varied(tagger, by_position=True), written))
    return print(numeric_clauses(standards, tagger))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("job", choices=("tuning", "sealed", "agreement", "speed"))
    parser.add_argument("--sample", type=int, metavar="SEED")
    parser.add_argument("--weights", type=Path)
    main(**vars(parser.parse_args()))
